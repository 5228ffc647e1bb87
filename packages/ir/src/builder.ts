import { draft } from './allocate.js';
import { findOverload, type BuiltinName } from './builtins/table.js';
import { filled, foldInstruction } from './constants.js';
import {
  canBePrecise,
  type Atomic,
  type AtomicOperation,
  type Block,
  type Instruction,
  type Jump,
  type Measure,
  type Origin,
  type Parameter,
  type Signature,
  type TextureRead,
  type Value,
} from './instructions.js';
import { extentType, texelType, type Memory } from './memory.js';
import type { Variable } from './resources.js';
import { textureSignature } from './textures.js';
import {
  BOOL,
  componentCount,
  partCount,
  partType,
  scalarOf,
  times,
  U32,
  vectorType,
  VOID,
  type Scalar,
  type Type,
} from './types.js';

const CONVERSIONS = { f32: 'toF32', i32: 'toI32', u32: 'toU32' } as const;

/** The type that a path of indices leads to. */
export function typeAtPath(root: Type, path: readonly Value[]): Type {
  let type = root;
  for (const index of path) type = partType(type, index.op === 'constant' ? index.components[0]! : 0);
  return type;
}

/** Appends instructions to a block and infers their types. It trusts its caller, and `validate` checks the result. */
export class Builder {
  /** The origins that each new instruction gets. */
  origins: readonly Origin[] = [];
  relaxed = false;
  precise = false;
  instructions: Instruction[] = [];

  emit<T extends Instruction>(instruction: T): T {
    this.instructions.push(instruction);
    return instruction;
  }

  /** Emits a value, unless it folds to a constant. */
  compute(instruction: Instruction): Value {
    return foldInstruction(instruction) ?? this.emit(instruction);
  }

  /** Names a value that has just been emitted, and that nothing else holds yet. */
  name(value: Value, name: string | undefined): void {
    if (name !== undefined && value === this.instructions.at(-1)) (value as { name?: string }).name = name;
  }

  /** Collects what `build` emits into a block of its own. */
  nested(build: () => void): Instruction[] {
    const { instructions, origins, relaxed, precise } = this;
    const block: Instruction[] = (this.instructions = []);
    build();
    this.instructions = instructions;
    this.origins = origins;
    this.relaxed = relaxed;
    this.precise = precise;
    return block;
  }

  apply(builtin: BuiltinName, ...operands: Value[]): Value {
    const overload = findOverload(builtin, operands);
    if (!overload) throw new Error(`${builtin} does not take (${operands.map(({ type }) => type.name).join(', ')}).`);
    const instruction = draft('apply', overload.result, operands, this.origins);
    instruction.builtin = builtin;
    instruction.relaxed = this.relaxed;
    if (this.precise && canBePrecise(instruction)) instruction.precise = true;
    return this.compute(instruction);
  }

  construct(type: Type, operands: readonly Value[]): Value {
    return this.compute(draft('construct', type, operands, this.origins));
  }

  /** Constructs a value from each of its components, columns, elements or members, which are made in order. */
  compose(type: Type, partAt: (index: number) => Value): Value {
    return this.construct(type, times(partCount(type), partAt));
  }

  /** One test may choose between values of any type. A vector of tests chooses each component. */
  select(test: Value, ifTrue: Value, ifFalse: Value): Value {
    const { type } = ifTrue;
    if (type.kind === 'vector')
      return this.apply('select', test.type === BOOL ? this.splat(test, type.size) : test, ifTrue, ifFalse);
    const partAt = (index: number): Value =>
      this.select(test, this.extract(ifTrue, index), this.extract(ifFalse, index));
    return this.construct(type, times(partCount(type), partAt));
  }

  /** Converts each component of a scalar or vector. True is 1, and whatever is not 0 is true. */
  convert(value: Value, scalar: Scalar): Value {
    if (scalarOf(value.type) === scalar) return value;
    if (scalar === 'bool') return this.apply('ne', value, filled(value.type, 0));
    if (scalarOf(value.type) !== 'bool') return this.apply(CONVERSIONS[scalar], value);
    const type = vectorType(scalar, componentCount(value.type));
    return this.apply('select', value, filled(type, 1), filled(type, 0));
  }

  /** Repeats a scalar to the given size. */
  splat(scalar: Value, size: number): Value {
    const copies = times(size, () => scalar);
    return size === 1 ? scalar : this.construct(vectorType(scalarOf(scalar.type), size), copies);
  }

  extract(whole: Value, index: number): Value {
    const type = partType(whole.type, index);
    const instruction = draft('extract', type, [whole], this.origins);
    instruction.index = index;
    return this.compute(instruction);
  }

  /** Every component, column, element or member. */
  parts(whole: Value): Value[] {
    return times(partCount(whole.type), (index) => this.extract(whole, index));
  }

  swizzle(vector: Value, components: readonly number[]): Value {
    if (components.length === 1) return this.extract(vector, components[0]!);
    const type = vectorType(scalarOf(vector.type), components.length);
    const instruction = draft('swizzle', type, [vector], this.origins);
    instruction.components = components;
    return this.compute(instruction);
  }

  pick(vector: Value, index: Value): Value {
    const type = partType(vector.type, 0);
    return this.compute(draft('pick', type, [vector, index], this.origins));
  }

  load(variable: Variable, path: readonly Value[] = []): Value {
    const type = typeAtPath(variable.type, path);
    const instruction = draft('load', type, path, this.origins);
    instruction.variable = variable;
    return this.emit(instruction);
  }

  store(variable: Variable, value: Value, path: readonly Value[] = []): void {
    const instruction = draft('store', VOID, [...path, value], this.origins);
    instruction.variable = variable;
    this.emit(instruction);
  }

  readTexture(
    { mode, texture, sampler, offset }: Pick<TextureRead, 'mode' | 'texture' | 'sampler' | 'offset'>,
    operands: readonly Value[],
  ): Value {
    const type = textureSignature(texture, mode).result;
    const instruction = draft('texture', type, operands, this.origins);
    instruction.mode = mode;
    instruction.texture = texture;
    instruction.sampler = sampler;
    instruction.offset = offset;
    return this.emit(instruction);
  }

  read(memory: Memory, path: readonly Value[]): Value {
    const type = memory.space === 'image' ? texelType(memory) : typeAtPath(memory.type, path);
    const instruction = draft('read', type, path, this.origins);
    instruction.memory = memory;
    return this.emit(instruction);
  }

  write(memory: Memory, value: Value, path: readonly Value[]): void {
    const instruction = draft('write', VOID, [...path, value], this.origins);
    instruction.memory = memory;
    this.emit(instruction);
  }

  atomic(
    operation: AtomicOperation,
    memory: Atomic['memory'],
    path: readonly Value[],
    values: readonly Value[],
  ): Value {
    const type = operation === 'store' ? VOID : typeAtPath(memory.type, path);
    const instruction = draft('atomic', type, [...path, ...values], this.origins);
    instruction.operation = operation;
    instruction.memory = memory;
    return this.emit(instruction);
  }

  extent(memory: Measure['memory']): Value {
    const instruction = draft('extent', memory.space === 'image' ? extentType(memory) : U32, [], this.origins);
    instruction.memory = memory;
    return this.emit(instruction);
  }

  barrier(): void {
    this.emit(draft('barrier', VOID, [], this.origins));
  }

  call(callee: Signature, operands: readonly Value[]): Value {
    const instruction = draft('call', callee.result, operands, this.origins);
    instruction.callee = callee;
    return this.emit(instruction);
  }

  branch(test: Value, ifTrue: Block, ifFalse: Block = [], uniform = false): void {
    const instruction = draft('if', VOID, [test], this.origins);
    instruction.uniform = uniform;
    instruction.blocks = [ifTrue, ifFalse];
    this.emit(instruction);
  }

  /** A branch with one arm, which `build` emits. */
  when(test: Value, build: () => void): void {
    this.branch(test, this.nested(build));
  }

  loop(count: Value, index: Parameter, body: Block): void {
    const instruction = draft('loop', VOID, [count], this.origins);
    instruction.index = index;
    instruction.blocks = [body];
    this.emit(instruction);
  }

  jump(op: Jump['op'], ...operands: Value[]): void {
    this.emit(draft(op, VOID, operands, this.origins));
  }
}

import { findOverload, type BuiltinName } from './builtins/table.js';
import { foldInstruction } from './constants.js';
import type { Block, Instruction, Jump, Origin, Parameter, Signature, TextureRead, Value } from './instructions.js';
import type { Variable } from './resources.js';
import { textureSignature } from './textures.js';
import { partCount, partType, scalarOf, times, vectorType, VOID, type Type } from './types.js';

/** The type that a path of indices leads to. */
export function typeAtPath(root: Type, path: readonly Value[]): Type {
  let type = root;
  for (const index of path) type = partType(type, index.op === 'constant' ? index.components[0]! : 0);
  return type;
}

/** Appends instructions to a block, working out their types. It trusts its caller: `validate` is the check. */
export class Builder {
  /** Given to each new instruction. */
  origins: readonly Origin[] = [];
  instructions: Instruction[] = [];

  emit<T extends Instruction>(instruction: T): T {
    this.instructions.push(instruction);
    return instruction;
  }

  /** Emits a value, unless it folds to a constant. */
  compute(instruction: Instruction): Value {
    return foldInstruction(instruction) ?? this.emit(instruction);
  }

  /** Collects what `build` emits into a block of its own. */
  nested(build: () => void): Instruction[] {
    const { instructions, origins } = this;
    const block: Instruction[] = (this.instructions = []);
    build();
    this.instructions = instructions;
    this.origins = origins;
    return block;
  }

  apply(builtin: BuiltinName, ...operands: Value[]): Value {
    const overload = findOverload(builtin, operands);
    if (!overload) throw new Error(`${builtin} does not take (${operands.map(({ type }) => type.name).join(', ')}).`);
    return this.compute({
      op: 'apply',
      type: overload.result,
      operands,
      origins: this.origins,
      name: undefined,
      builtin,
    });
  }

  construct(type: Type, operands: readonly Value[]): Value {
    return this.compute({ op: 'construct', type, operands, origins: this.origins, name: undefined });
  }

  /** Repeats a scalar to the given size. */
  splat(scalar: Value, size: number): Value {
    return size === 1
      ? scalar
      : this.construct(
          vectorType(scalarOf(scalar.type), size),
          times(size, () => scalar),
        );
  }

  extract(whole: Value, index: number): Value {
    const type = partType(whole.type, index);
    return this.compute({ op: 'extract', type, operands: [whole], origins: this.origins, name: undefined, index });
  }

  /** Every component, column, element or member. */
  parts(whole: Value): Value[] {
    return times(partCount(whole.type), (index) => this.extract(whole, index));
  }

  swizzle(vector: Value, components: readonly number[]): Value {
    if (components.length === 1) return this.extract(vector, components[0]!);
    const type = vectorType(scalarOf(vector.type), components.length);
    return this.compute({
      op: 'swizzle',
      type,
      operands: [vector],
      origins: this.origins,
      name: undefined,
      components,
    });
  }

  pick(vector: Value, index: Value): Value {
    const type = partType(vector.type, 0);
    return this.compute({ op: 'pick', type, operands: [vector, index], origins: this.origins, name: undefined });
  }

  load(variable: Variable, path: readonly Value[] = []): Value {
    const type = typeAtPath(variable.type, path);
    return this.emit({ op: 'load', type, operands: path, origins: this.origins, name: undefined, variable });
  }

  store(variable: Variable, value: Value, path: readonly Value[] = []): void {
    this.emit({
      op: 'store',
      type: VOID,
      operands: [...path, value],
      origins: this.origins,
      name: undefined,
      variable,
    });
  }

  readTexture(
    { mode, texture, sampler, offset }: Pick<TextureRead, 'mode' | 'texture' | 'sampler' | 'offset'>,
    operands: readonly Value[],
  ): Value {
    const type = textureSignature(texture, mode).result;
    return this.emit({
      op: 'texture',
      type,
      operands,
      origins: this.origins,
      name: undefined,
      mode,
      texture,
      sampler,
      offset,
    });
  }

  call(callee: Signature, operands: readonly Value[]): Value {
    return this.emit({ op: 'call', type: callee.result, operands, origins: this.origins, name: undefined, callee });
  }

  branch(test: Value, ifTrue: Block, ifFalse: Block = [], uniform = false): void {
    this.emit({
      op: 'if',
      type: VOID,
      operands: [test],
      origins: this.origins,
      name: undefined,
      uniform,
      blocks: [ifTrue, ifFalse],
    });
  }

  loop(count: Value, index: Parameter, body: Block): void {
    this.emit({
      op: 'loop',
      type: VOID,
      operands: [count],
      origins: this.origins,
      name: undefined,
      index,
      blocks: [body],
    });
  }

  jump(op: Jump['op'], ...operands: Value[]): void {
    this.emit({ op, type: VOID, operands, origins: this.origins, name: undefined });
  }
}

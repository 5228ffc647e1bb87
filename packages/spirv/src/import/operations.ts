/** Reads the instructions inside a block, as any compiler writes them. The input is not trusted. */

import { floatToBits } from '@mordant/format';
import {
  componentCount,
  constant,
  filled,
  indexConstant,
  isFilledWith,
  isScalar,
  partCount,
  partOfConstant,
  scalarOf,
  times,
  U32,
  vectorType,
  VOID,
  type Constant,
  type FlowBuilder,
  type LocalVariable,
  type StorageTexture,
  type TextureMode,
  type TextureOperands,
  type Type,
  type Value,
} from '@mordant/ir';
import { Extended, Op, Semantics, WORKGROUP_SCOPE } from '../grammar.js';
import { isAtomic } from '../read/atomics.js';
import type { Declarations, Handle } from '../read/declarations.js';
import { HARMLESS_MEMORY_OPERANDS, nameOfOperation } from '../read/features.js';
import { readsImage, withSign } from '../read/images.js';
import { OperationReader } from '../read/operations.js';
import type { Pointer } from '../read/pointers.js';
import { IdTable, refuse, unsupported, type RawInstruction } from '../read/stream.js';
import { EXTENDED, extended } from '../spellings.js';
import { isKnownOperation, operate, splitWhole } from './arithmetic.js';
import { Bits } from './bits.js';
import type { Globals } from './globals.js';
import { accessChosen, elementOf, sampleOne, withGradients, withSampler } from './handles.js';
import { changesWidth, operateOnNarrow, WORD_BITS, wrap } from './narrow.js';
import { computedPointer, Location, withPart } from './pointers.js';

/** The deepest nesting of branches, loops and calls, before `else if` chains are shortened. */
export const MAX_FOREIGN_NESTING = 256;

const UNDEFINED_COMPONENT = 0xffffffff;

/** The opcodes that have no result type to check, or no meaning here. */
const STRUCTURAL = new Set<number>([
  Op.Load,
  Op.Store,
  Op.Variable,
  Op.AccessChain,
  Op.CompositeConstruct,
  Op.CompositeExtract,
  Op.CompositeInsert,
  Op.VectorShuffle,
  Op.VectorExtractDynamic,
  Op.ExtInst,
  Op.CopyObject,
  Op.CopyLogical,
  Op.Undef,
  Op.ArrayLength,
  Op.ImageWrite,
]);

export interface Surroundings {
  readonly globals: Globals;
  /** The id of GLSL.std.450, and those of the sets that only annotate. */
  readonly sets: { readonly standard: number | undefined; readonly ignored: ReadonlySet<number | undefined> };
  /** Whether neighbouring pixels may choose different elements of an array of textures. */
  readonly hasDivergentIndices: boolean;
  /** The id of each value's type. It is empty unless the module has numbers of less than 32 bits. */
  readonly typeOfValue: ReadonlyMap<number | undefined, number>;
  /** naga adds a counter to each loop so that it cannot run for ever. That counter is no part of the shader. */
  readonly isFromNaga: boolean;
  /** For compilers whose decoration of `Fma` does not say what the author wrote. */
  readonly isFmaPrecise: boolean | undefined;
  call(instruction: RawInstruction): Value | undefined;
}

const MEMORY_OPERAND_AT: Readonly<Record<number, number>> = { [Op.Load]: 3, [Op.Store]: 2, [Op.CopyMemory]: 2 };

function checkMemoryAccess({ opcode, operands }: RawInstruction): void {
  const others =
    opcode in MEMORY_OPERAND_AT ? (operands[MEMORY_OPERAND_AT[opcode]!] ?? 0) & ~HARMLESS_MEMORY_OPERANDS : 0;
  if (others !== 0) unsupported(others & 1 ? '`volatile`' : `memory operand ${others}`);
}

export class ForeignOperations extends OperationReader {
  private readonly phis = new IdTable<LocalVariable>('a phi');
  private depth = 0;
  /** A memory barrier that orders buffers or images for the whole device, if there is one. */
  deviceFence: RawInstruction | undefined;

  constructor(
    declarations: Declarations,
    builder: FlowBuilder,
    private readonly surroundings: Surroundings,
  ) {
    super(declarations, builder);
  }

  deeper<T>(read: () => T): T {
    if (++this.depth > MAX_FOREIGN_NESTING)
      unsupported(`branches, loops and calls that nest more than ${MAX_FOREIGN_NESTING} deep`);
    const result = read();
    this.depth--;
    return result;
  }

  declarePhi({ operands: [type, id] }: RawInstruction): void {
    this.phis.set(id, {
      space: 'local',
      name: this.declarations.annotations.names.find(id) ?? 'merged',
      type: this.type(type),
    });
  }

  setPhi(id: number, value: Value): void {
    new Location(this.phis.get(id)).store(this.builder, value);
  }

  /** Only an edge into a phi's block writes it, so it can be loaded wherever it is used. */
  override value(id: number | undefined): Value {
    const phi = this.phis.find(id);
    const value = phi ? this.builder.load(phi) : super.value(id);
    return value.op === 'constant' ? this.finite(value) : value;
  }

  override pointer(id: number | undefined): Pointer {
    const { pointers, globals } = this.declarations;
    if (!pointers.find(id) && globals.has(id)) pointers.set(id, this.surroundings.globals.open(globals.get(id)!));
    return pointers.get(id);
  }

  override sample(handle: Handle, mode: TextureMode, operands: TextureOperands, offset?: readonly number[]): Value {
    if (handle.index && this.surroundings.hasDivergentIndices && (mode === 'implicit' || mode === 'bias'))
      return this.sample(handle, 'gradient', withGradients(this.builder, operands), offset);
    return accessChosen(this.builder, handle, (one) => sampleOne(this.builder, one, mode, operands, offset))!;
  }

  override onStorage(handle: Handle, access: (storage: StorageTexture) => Value | void): Value | void {
    return accessChosen(this.builder, handle, ({ storage }) => access(storage!));
  }

  override findHandle(id: number | undefined): Handle | undefined {
    const global = this.declarations.globals.get(id);
    const type = global && this.declarations.types.handles.find(global.pointee);
    return global && type ? this.surroundings.globals.handle(global) : super.findHandle(id);
  }

  override read(instruction: RawInstruction): void {
    const { opcode, operands, origins } = instruction;
    const { handles, pointers, types, faults } = this.declarations;
    const [type, id, first] = operands;
    this.builder.origins = origins;
    checkMemoryAccess(instruction);
    // Compilers declare variables and load textures at the top of a function, so the line to blame is that of the use.
    const held = opcode === Op.Variable ? (types.pointers.find(type)?.pointee ?? type) : type;
    const fault = opcode === Op.Variable || opcode === Op.Load ? faults.get(held) : undefined;
    if (fault) return void faults.set(id, fault);
    switch (opcode) {
      case Op.Nop:
      case Op.Phi:
        return undefined;
      case Op.DemoteToHelperInvocation:
        return this.builder.jump('discard');
      // A barrier of the IR orders memory too. Without one, or an atomic operation, no invocation can rely on the order.
      case Op.MemoryBarrier:
        this.noteFence(instruction, operands);
        return this.surroundings.globals.requireKernel('a barrier');
      case Op.ControlBarrier:
        this.surroundings.globals.requireKernel('a barrier');
        this.noteFence(instruction, operands.slice(1));
        return isFilledWith(this.value(operands[0]), WORKGROUP_SCOPE)
          ? this.builder.barrier()
          : unsupported('subgroup operations');
      case Op.CopyMemory:
        return this.store(this.pointer(operands[0]), this.pointer(operands[1]).load(this.builder));
      case Op.Image:
        return handles.set(id, handles.get(first));
      case Op.SampledImage:
        return handles.set(id, withSampler(handles.get(first), handles.get(operands[3])));
      case Op.CompositeExtract:
        if (!handles.find(first)) return super.read(instruction);
        return handles.set(id, operands.slice(3).map(indexConstant).reduce(elementOf, handles.get(first)));
      case Op.FunctionCall: {
        const result = this.surroundings.call(instruction);
        return result && this.defineAs(type, id, result);
      }
      case Op.AccessChain:
      case Op.InBoundsAccessChain:
        if (this.findHandle(first))
          return handles.set(id, this.values(operands, 3).reduce(elementOf, this.findHandle(first)!));
        return super.read({ ...instruction, opcode: Op.AccessChain });
      case Op.CopyObject:
        if (this.findHandle(first)) return handles.set(id, this.findHandle(first)!);
        return types.pointers.find(type) ? pointers.set(id, this.pointer(first)) : super.read(instruction);
      case Op.ExtInst:
        if (this.surroundings.sets.ignored.has(first)) return undefined;
        return first === this.surroundings.sets.standard
          ? super.read(instruction)
          : unsupported("a vendor's instruction set");
      default:
        if (
          STRUCTURAL.has(opcode) ||
          readsImage(opcode) ||
          isAtomic(opcode) ||
          isKnownOperation(opcode) ||
          changesWidth(opcode)
        )
          return super.read(instruction);
        // The operand's own error may name the unsupported feature more exactly.
        this.throwFaultOf(first);
        return unsupported(nameOfOperation(opcode));
    }
  }

  /** An id has an error if it cannot be declared, or has a decoration that cannot be ignored. */
  throwFaultOf(id: number | undefined): void {
    const fault = this.declarations.faults.get(id);
    if (fault) throw fault;
  }

  protected override define(id: number | undefined, value: Value): void {
    this.throwFaultOf(id);
    super.define(id, value);
  }

  protected override declare(id: number | undefined, local: LocalVariable, initialiser: number | undefined): void {
    this.throwFaultOf(id);
    const start = initialiser === undefined ? undefined : this.value(initialiser);
    const isLoopGuard =
      this.surroundings.isFromNaga &&
      local.name === 'loop_bound' &&
      start?.type === vectorType('u32', 2) &&
      isFilledWith(start, 0xffffffff);
    const unspent = computedPointer(
      local.type,
      () => refuse('a loop guard is indexed'),
      () => filled(local.type, 1),
    );
    const pointer = isLoopGuard ? { ...unspent, store() {} } : new Location(local);
    if (local.type === VOID) refuse('a variable holds nothing');
    this.declarations.pointers.set(id, pointer);
    if (start) pointer.store(this.builder, start);
  }

  protected override compute(opcode: number, operands: readonly number[]): Value {
    const value = this.computeUnchecked(opcode, operands);
    return value.type === this.type(operands[0]) && value.type !== VOID
      ? value
      : refuse(`%${operands[1]} has the wrong type`);
  }

  protected override operate(operation: number, result: Type, operands: readonly number[], first: number): Value {
    if (!isKnownOperation(operation) && !changesWidth(operation)) unsupported(nameOfOperation(operation));
    if (operation === extended('Fma')) this.builder.precise = this.surroundings.isFmaPrecise ?? this.builder.precise;
    const values = this.values(operands, first);
    const bits = this.declarations.types.bitsOf(operands[0]);
    const sized = values.map((value, index) => ({ value, bits: this.bitsOfValue(operands[first + index]) }));
    if (bits === WORD_BITS && sized.every((operand) => operand.bits === WORD_BITS))
      return operate(this.builder, operation, result, values);
    this.builder.relaxed ||= bits < WORD_BITS && scalarOf(result) === 'f32';
    return operateOnNarrow(this.builder, operation, result, bits, sized);
  }

  private defineAs(type: number | undefined, id: number | undefined, value: Value): void {
    this.define(id, value.type === this.type(type) ? value : refuse(`%${id} has the wrong type`));
  }

  private computeUnchecked(opcode: number, operands: readonly number[]): Value {
    const { builder } = this;
    const [type, , first, second] = operands;
    switch (opcode) {
      case Op.Undef:
        return filled(this.type(type), 0);
      case Op.Load: {
        // An attribute's format may hold more than its variable can.
        const isInput = this.pointer(first).variable?.space === 'input';
        return wrap(
          builder,
          super.compute(opcode, operands),
          isInput ? this.declarations.types.bitsOf(type) : WORD_BITS,
        );
      }
      case Op.ImageRead: {
        const handle = this.declarations.handles.get(first);
        return handle.texture?.subpass ? this.readSubpassInput(handle) : super.compute(opcode, operands);
      }
      case Op.CopyObject:
      case Op.CopyLogical:
        return this.convert(this.value(first), this.type(type));
      case Op.CompositeConstruct:
        return this.construct(this.type(type), this.values(operands, 2));
      case Op.CompositeExtract:
        return operands.slice(3).reduce((whole, index) => this.extract(whole, index), this.value(first));
      case Op.CompositeInsert:
        return this.insert(this.value(second), operands.slice(4), this.value(first));
      case Op.VectorShuffle:
        return this.shuffle(this.type(type), [this.value(first), this.value(second)], operands.slice(4));
      case Op.ExtInst: {
        if (second !== Extended.Modf && second !== Extended.Frexp)
          return this.operate(EXTENDED + (second ?? 0), this.type(type), operands, 4);
        const [value, pointer] = [this.value(operands[4]), this.pointer(operands[5])];
        const [result, rest] =
          second === Extended.Modf ? splitWhole(builder, value) : new Bits(builder).splitExponent(value);
        pointer.store(builder, pointer.type.kind === 'vector' ? withSign(builder, rest, pointer.type.scalar) : rest);
        return result;
      }
      default:
        return super.compute(opcode, operands);
    }
  }

  /** Constants fold before the validator could see them, so they are checked here. */
  private construct(type: Type, parts: readonly Value[]): Value {
    const count = parts.reduce((sum, part) => sum + componentCount(part.type), 0);
    if (count !== componentCount(type) || isScalar(type)) refuse(`${type.name} is made from the wrong parts`);
    return parts.length === 1 && parts[0]!.type === type ? parts[0]! : this.builder.construct(type, parts);
  }

  private extract(whole: Value, index: number): Value {
    return index < partCount(whole.type)
      ? this.builder.extract(whole, index)
      : refuse(`an index is outside ${whole.type.name}`);
  }

  private insert(whole: Value, [index, ...path]: readonly number[], part: Value): Value {
    if (index === undefined) return part.type === whole.type ? part : refuse('a part of the wrong type is inserted');
    return withPart(this.builder, whole, index, this.insert(this.extract(whole, index), path, part));
  }

  /** Runs of components from one vector become swizzles of it. */
  private shuffle(type: Type, vectors: readonly [Value, Value], components: readonly number[]): Value {
    const firstSize = componentCount(vectors[0].type);
    const runs: { vector: Value; indices: number[] }[] = [];
    for (const component of components.map((given) => (given === UNDEFINED_COMPONENT ? 0 : given))) {
      const [vector, index] = component < firstSize ? [vectors[0], component] : [vectors[1], component - firstSize];
      if (vector.type.kind !== 'vector' || index >= partCount(vector.type) || components.length > 4)
        refuse('a shuffle is out of range');
      if (runs.at(-1)?.vector !== vector) runs.push({ vector, indices: [] });
      runs.at(-1)!.indices.push(index);
    }
    return this.construct(
      type,
      runs.map(({ vector, indices }) => this.builder.swizzle(vector, indices)),
    );
  }

  /** Converts between structs that differ only in their names. */
  private convert(value: Value, type: Type): Value {
    if (value.type === type || (type.kind !== 'struct' && type.kind !== 'array')) return value;
    const parts = times(partCount(type), (index) =>
      this.convert(this.extract(value, index), type.kind === 'struct' ? type.members[index]!.type : type.element),
    );
    return this.construct(type, parts);
  }

  /** The coordinates of such a read are always zero, and count from the fragment's own pixel. */
  private readSubpassInput(handle: Handle): Value {
    const { builder } = this;
    const position = builder.load(this.surroundings.globals.stageInterface.fragCoord);
    const coordinates = builder.apply('toI32', builder.swizzle(position, [0, 1]));
    return this.sample(handle, 'fetch', { coordinates, level: indexConstant(0) });
  }

  private noteFence(barrier: RawInstruction, [scope, semantics]: readonly number[]): void {
    const mask = this.value(semantics);
    const ordersStorage =
      mask.op !== 'constant' || mask.components[0]! & (Semantics.UniformMemory | Semantics.ImageMemory);
    if (ordersStorage && !isFilledWith(this.value(scope), WORKGROUP_SCOPE)) this.deviceFence ??= barrier;
  }

  private bitsOfValue(id: number | undefined): number {
    return this.declarations.types.bitsOf(this.surroundings.typeOfValue.get(id));
  }

  /** A constant of the IR is finite, so an infinity or a NaN is made from its bits. */
  private finite(value: Constant): Value {
    if (value.components.every(Number.isFinite)) return value;
    if (isScalar(value.type))
      return this.builder.apply('uintBitsToFloat', constant(U32, [floatToBits(value.components[0]!) >>> 0]));
    return this.builder.compose(value.type, (index) => this.finite(partOfConstant(value, index)));
  }
}

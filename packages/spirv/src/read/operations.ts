/** The instructions inside a SPIR-V block that our writer uses, apart from those that end it. */

import {
  isInstruction,
  isScalar,
  type FlowBuilder,
  type LocalVariable,
  type Signature,
  type StorageTexture,
  type TextureMode,
  type TextureOperands,
  type Type,
  type Value,
} from '@mordant/ir';
import { FLIP_Y } from '../binary.js';
import { Op } from '../grammar.js';
import { EXTENDED, meaningsOf } from '../spellings.js';
import { isAtomic, readAtomic } from './atomics.js';
import type { Declarations, Handle } from './declarations.js';
import { nameOfOperation } from './features.js';
import { readImage, readsImage, spellRead, writeImage } from './images.js';
import { Place, type Pointer } from './pointers.js';
import { IdTable, refuse, unsupported, type RawInstruction } from './stream.js';

export class OperationReader {
  readonly signatures = new IdTable<Signature>('a function that is defined before its use');
  /** Values that were only a part of how another instruction was written, and may now be unused. */
  readonly absorbed = new Set<Value>();

  constructor(
    readonly declarations: Declarations,
    readonly builder: FlowBuilder,
  ) {}

  read({ opcode, operands, origins }: RawInstruction): void {
    const { pointers, handles, annotations } = this.declarations;
    const [type, id, first, second] = operands;
    this.builder.origins = origins;
    this.builder.relaxed = this.builder.precise = false;
    if (opcode === Op.Store) return this.store(this.pointer(operands[0]), this.value(operands[1]));
    if (opcode === Op.ControlBarrier) return this.builder.barrier();
    if (opcode === Op.ImageWrite) return writeImage(this, operands);
    if (opcode === Op.AtomicStore) return void readAtomic(this, opcode, operands);
    if (opcode === Op.Variable) {
      const name = annotations.names.find(id) ?? 'local';
      return this.declare(id, { space: 'local', name, type: this.declarations.types.pointeeOf(type) }, second);
    }
    if (opcode === Op.AccessChain) {
      const follow = (whole: Pointer, index: Value): Pointer => whole.part(this.builder, index);
      return pointers.set(id, this.values(operands, 3).reduce(follow, this.pointer(first)));
    }
    if (opcode === Op.SampledImage)
      return handles.set(id, { ...handles.get(first), sampler: handles.get(second).sampler });
    const handle = opcode === Op.Load ? this.findHandle(first) : undefined;
    if (handle) return handles.set(id, handle);

    this.builder.relaxed = annotations.isRelaxed(id);
    this.builder.precise = annotations.isPrecise(id);
    return this.define(id, this.compute(opcode, operands));
  }

  value(id: number | undefined): Value {
    return this.declarations.values.get(id);
  }

  values(operands: readonly number[], first: number): Value[] {
    const values: Value[] = [];
    for (let index = first; index < operands.length; index++) values.push(this.value(operands[index]));
    return values;
  }

  type(id: number | undefined): Type {
    return this.declarations.types.values.get(id);
  }

  /** Gives the operands of a value that need not stand by itself. */
  absorb(value: Value): readonly Value[] {
    this.absorbed.add(value);
    return isInstruction(value) ? value.operands : [];
  }

  sample(handle: Handle, mode: TextureMode, operands: TextureOperands, offset?: readonly number[]): Value {
    const [access, values] = spellRead(this.builder, handle, mode, operands);
    return this.builder.readTexture({ ...access, offset }, values);
  }

  onStorage(handle: Handle, access: (storage: StorageTexture) => Value | void): Value | void {
    return access(handle.storage!);
  }

  pointer(id: number | undefined): Pointer {
    return this.declarations.pointers.get(id);
  }

  protected findHandle(id: number | undefined): Handle | undefined {
    return this.declarations.handles.find(id);
  }

  protected declare(id: number | undefined, local: LocalVariable, _initialiser: number | undefined): void {
    this.declarations.pointers.set(id, new Place(local));
  }

  protected define(id: number | undefined, value: Value): void {
    this.builder.name(value, this.declarations.annotations.names.find(id));
    this.declarations.values.set(id, value);
  }

  protected store(pointer: Pointer, value: Value): void {
    const { variable } = pointer;
    const isPosition = variable?.space === 'output' && variable.slot === 'position';
    pointer.store(this.builder, isPosition ? this.flipY(value) : value);
  }

  protected compute(opcode: number, operands: readonly number[]): Value {
    const { builder } = this;
    const [type, , first, second] = operands;
    switch (opcode) {
      case Op.Load:
        return this.pointer(first).load(builder);
      case Op.CompositeConstruct:
        return builder.construct(this.type(type), this.values(operands, 2));
      case Op.CompositeExtract:
        // A read of a depth has already given its one number.
        return isScalar(this.value(first).type) ? this.value(first) : builder.extract(this.value(first), second!);
      case Op.VectorShuffle:
        return builder.swizzle(this.value(first), operands.slice(4));
      case Op.VectorExtractDynamic:
        return builder.pick(this.value(first), this.value(second));
      case Op.FunctionCall:
        return builder.call(this.signatures.get(first), this.values(operands, 3));
      case Op.ArrayLength:
        return this.pointer(first).length?.(builder) ?? refuse(`%${first} is not a storage buffer`);
      case Op.ExtInst:
        return this.operate(EXTENDED + (second ?? 0), this.type(type), operands, 4);
      default:
        if (isAtomic(opcode)) return readAtomic(this, opcode, operands.slice(2), this.type(type));
        return readsImage(opcode)
          ? readImage(this, opcode, operands)
          : this.operate(opcode, this.type(type), operands, 2);
    }
  }

  protected operate(operation: number, result: Type, operands: readonly number[], first: number): Value {
    if (meaningsOf(operation).length === 0) unsupported(nameOfOperation(operation));
    const values = this.values(operands, first);
    const meaning = meaningsOf(operation).find(
      (candidate) =>
        candidate.result === result && candidate.parameters.every((type, index) => type === values[index]?.type),
    );
    return this.builder.apply(meaning?.name ?? refuse(`${nameOfOperation(operation)} has the wrong types`), ...values);
  }

  private flipY(position: Value): Value {
    const factor = position.op === 'apply' && position.builtin === 'mul' ? position.operands[1] : undefined;
    const isFlipped =
      factor?.op === 'constant' && FLIP_Y.components.every((sign, index) => sign === factor.components[index]);
    return isFlipped ? this.absorb(position)[0]! : this.builder.apply('mul', position, FLIP_Y);
  }
}

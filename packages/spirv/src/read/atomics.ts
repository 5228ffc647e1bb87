/** Atomic operations on integers. */

import { filled, I32, scalarOf, U32, type AtomicOperation, type FlowBuilder, type Type, type Value } from '@mordant/ir';
import { ATOMIC_OPCODES, Op } from '../grammar.js';
import { withSign } from './images.js';
import type { Pointer } from './pointers.js';
import { keyOf, refuse, unsupported } from './stream.js';

/** What this file needs of the reader that calls it. */
interface PointerReader {
  readonly builder: FlowBuilder;
  pointer(id: number | undefined): Pointer;
  value(id: number | undefined): Value;
}

export const isAtomic = (opcode: number): boolean => opcode >= Op.AtomicLoad && opcode <= Op.AtomicXor;

/** Only other compilers write these. The last two take no value, and step by one. */
const SHORT_FORMS: Readonly<Record<number, AtomicOperation>> = {
  [Op.AtomicCompareExchangeWeak]: 'compareExchange',
  [Op.AtomicIIncrement]: 'add',
  [Op.AtomicIDecrement]: 'sub',
};

/** The bits of the memory semantics for acquiring, releasing, both, and sequential consistency. */
const ORDERING = 0x1e;

/** `operands` start at the pointer. A store has no `result`. */
export function readAtomic(reader: PointerReader, opcode: number, operands: readonly number[], result?: Type): Value {
  const { builder } = reader;
  const operation = SHORT_FORMS[opcode] ?? keyOf(ATOMIC_OPCODES, (opcodes) => opcodes.includes(opcode))!;
  const pointer = reader.pointer(operands[0]);
  if (pointer.type !== I32 && pointer.type !== U32) unsupported('an atomic operation on a float');
  const semantics = reader.value(operands[2]);
  if (semantics.op !== 'constant' || semantics.components[0]! & ORDERING)
    unsupported('an atomic operation that acquires or releases');

  const [signed, unsigned] = ATOMIC_OPCODES[operation];
  const type = unsigned === undefined ? pointer.type : opcode === signed ? I32 : U32;
  const given = operands.slice(operation === 'compareExchange' ? 4 : 3).toReversed();
  const values =
    opcode === Op.AtomicIIncrement || opcode === Op.AtomicIDecrement
      ? [filled(type, 1)]
      : given.map((id) => withSign(builder, reader.value(id), scalarOf(type)));
  const old = pointer.atomic?.(builder, operation, type, values) ?? refuse('an atomic operation is on private memory');
  return result ? withSign(builder, old, scalarOf(result)) : old;
}

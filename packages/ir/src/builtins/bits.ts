/** GLSL ES 3.00 cannot count or find bits, so front ends expand those operations. All of these work on `u32`. */

import type { Builder } from '../builder.js';
import { filled } from '../constants.js';
import type { Value } from '../instructions.js';
import type { BuiltinName } from './table.js';

/** Applies a built-in. Each literal takes the type of the first value operand, not counting a `select`'s test. */
export type Arithmetic = (name: BuiltinName, ...operands: (Value | number)[]) => Value;

export const arithmeticOf =
  (builder: Builder): Arithmetic =>
  (name, ...operands) => {
    const { type } = operands.slice(name === 'select' ? 1 : 0).find((operand) => typeof operand !== 'number')!;
    return builder.apply(
      name,
      ...operands.map((operand) => (typeof operand === 'number' ? filled(type, operand) : operand)),
    );
  };

/** Masks of alternate runs of 1, 2, 4, 8 and 16 bits. */
const RUNS = [0x55_55_55_55, 0x33_33_33_33, 0x0f_0f_0f_0f, 0x00_ff_00_ff, 0x00_00_ff_ff];

/** Joins neighbouring runs of bits, from single ones up to halves of the word. */
const inRuns = (apply: Arithmetic, bits: Value, join: (low: Value, high: Value, width: number) => Value): Value =>
  RUNS.reduce(
    (word, mask, level) =>
      join(apply('bitAnd', word, mask), apply('bitAnd', apply('shiftRight', word, 2 ** level), mask), 2 ** level),
    bits,
  );

export const countBits = (apply: Arithmetic, word: Value): Value =>
  inRuns(apply, word, (low, high) => apply('add', low, high));

export const reverseBits = (apply: Arithmetic, word: Value): Value =>
  inRuns(apply, word, (low, high, width) => apply('bitOr', apply('shiftLeft', low, width), high));

/** With no bit set, the result wraps to all ones, as it should. */
export function highestBit(apply: Arithmetic, word: Value): Value {
  const smeared = [1, 2, 4, 8, 16].reduce(
    (bits, shift) => apply('bitOr', bits, apply('shiftRight', bits, shift)),
    word,
  );
  return apply('sub', countBits(apply, smeared), 1);
}

/** The highest bit that differs from the sign bit. */
export const highestSignedBit = (apply: Arithmetic, word: Value): Value =>
  highestBit(apply, apply('bitXor', word, apply('sub', 0, apply('shiftRight', word, 31))));

export const lowestBit = (apply: Arithmetic, word: Value): Value =>
  highestBit(apply, apply('bitAnd', word, apply('sub', 0, word)));

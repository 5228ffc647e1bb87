/** Two floats in one 32-bit word, the first in the low half (GLSL ES 3.00, section 8.4). */

import { U32, VEC2 } from '../types.js';
import type { Builtin, ScalarMath } from './definition.js';

type Codec = <T>(math: ScalarMath<T>, value: T) => T;

const packer = (encode: Codec): Builtin => ({
  overloads: [{ parameters: [VEC2], result: U32 }],
  cost: 'compound',
  define(math, [pair]) {
    const low = math.apply('bitAnd', 'u32', encode(math, pair![0]!), math.constant('u32', 0xffff));
    const high = math.apply('shiftLeft', 'u32', encode(math, pair![1]!), math.constant('u32', 16));
    return [math.apply('bitOr', 'u32', low, high)];
  },
});

const unpacker = (decode: Codec): Builtin => ({
  overloads: [{ parameters: [U32], result: VEC2 }],
  cost: 'compound',
  define: (math, [word]) => [
    decode(math, math.apply('bitAnd', 'u32', word![0]!, math.constant('u32', 0xffff))),
    decode(math, math.apply('shiftRight', 'u32', word![0]!, math.constant('u32', 16))),
  ],
});

function quantize<T>(math: ScalarMath<T>, value: T, lowest: number, steps: number): T {
  const clamped = math.apply('clamp', 'f32', value, math.constant('f32', lowest), math.constant('f32', 1));
  const rounded = math.apply('roundEven', 'f32', math.apply('mul', 'f32', clamped, math.constant('f32', steps)));
  return math.apply('toU32', 'i32', math.apply('toI32', 'f32', rounded));
}

function decodeSigned<T>(math: ScalarMath<T>, bits: T): T {
  const sixteen = math.constant('i32', 16);
  const raised = math.apply('shiftLeft', 'i32', math.apply('toI32', 'u32', bits), sixteen);
  const signed = math.apply('toF32', 'i32', math.apply('shiftRight', 'i32', raised, sixteen));
  return math.apply(
    'max',
    'f32',
    math.apply('div', 'f32', signed, math.constant('f32', 32767)),
    math.constant('f32', -1),
  );
}

export const PACKING = {
  packSnorm2x16: packer((math, value) => quantize(math, value, -1, 32767)),
  packUnorm2x16: packer((math, value) => quantize(math, value, 0, 65535)),
  packHalf2x16: packer((math, value) => math.toHalfBits(value)),
  unpackSnorm2x16: unpacker(decodeSigned),
  unpackUnorm2x16: unpacker((math, bits) =>
    math.apply('div', 'f32', math.apply('toF32', 'u32', bits), math.constant('f32', 65535)),
  ),
  unpackHalf2x16: unpacker((math, bits) => math.fromHalfBits(bits)),
} satisfies Record<string, Builtin>;

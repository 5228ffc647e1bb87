/** Functions for include files: every kind of signature, and names that each language refuses. */

import {
  arrayOf,
  bool,
  bvec2,
  dot,
  f32,
  fn,
  half,
  i32,
  inverse,
  ivec2,
  loop,
  mat2,
  mat3x2,
  select,
  struct,
  texture2d,
  u32,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { hlsl } from 'mordant/import';
import { hsvToRgb } from 'mordant/materials';

export { hash, hsvToRgb } from 'mordant/materials';

const Lamp = struct('Lamp', { color: vec3, isOn: bool, turn: mat2 });
const Lit = struct('Lit', { color: vec3, count: i32 });

export const shade = fn('shade', {
  params: { lamp: Lamp, at: vec2, unused: f32 },
  returns: Lit,
  body: ({ lamp, at }) =>
    Lit({
      color: select(lamp.isOn, hsvToRgb({ hsv: lamp.color }), vec3(0)).mul(lamp.turn.mul(at).x),
      count: i32(at.y),
    }),
});

export const project = fn('project', {
  params: { frame: mat3x2, position: vec3 },
  returns: vec2,
  body: ({ frame, position }) => frame.mul(position),
});

export const undo = fn('undo', { params: { turn: mat2 }, returns: mat2, body: ({ turn }) => inverse(turn) });

export const wrapped = fn('wrapped', {
  params: { cell: ivec2, bits: u32, flips: bvec2 },
  returns: ivec2,
  body: ({ cell, bits, flips }) => select(flips, cell.neg(), cell.mod(i32(bits.shiftRight(1)))),
});

export const soft = fn('soft', {
  params: { color: vec3, amount: f32 },
  returns: vec3,
  body: ({ color, amount }) => half(() => select(amount.gt(0.25), color.mul(color).add(amount), color)),
});

export const sums = fn('sums', {
  params: { weights: arrayOf(f32, 3), count: i32, doubles: bool },
  returns: arrayOf(f32, 2),
  body({ weights, count, doubles }) {
    const sum = variable(f32(0));
    loop(3, (index) => void (sum.value = sum.value.add(select(index.lt(count), weights.at(index), 0))));
    uniformIf(doubles, () => void (sum.value = sum.value.mul(2)));
    return arrayOf(f32, 2)([sum.value, weights.at(0)]);
  },
});

const Odd = struct('struct', { float: f32, größe: f32 });

export const awkward = fn('switch', {
  params: { in: Odd, 'a */ b\n#error': f32, dot: vec2, result: f32, real: f32 },
  returns: f32,
  body: (args) =>
    dot(args.dot, vec2(args.in.float, args.in.größe)).add(args['a */ b\n#error']).sub(args.result).mul(args.real),
});

export const isBright = fn('isBright', {
  params: { color: vec3 },
  returns: bool,
  body: ({ color }) => color.y.gt(0.5),
});

export const Split = hlsl`
  float Split(float2x3 m, float3 v, out float2 product) { product = mul(m, v); return m[0][2]; }
`.fn('Split', { params: { m: mat3x2, v: vec3 }, outputs: { product: vec2 }, returns: f32 });

const cloth = texture2d('cloth', { filter: 'nearest' });

export const tinted = fn('tinted', {
  params: { uv: vec2, tint: vec4 },
  returns: vec4,
  body: ({ uv, tint }) => cloth.sample(uv).mul(tint),
});

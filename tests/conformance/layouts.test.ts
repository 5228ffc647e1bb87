/** Uniform blocks whose bytes are the floats 0, 1, 2, …, so that each value read gives its own offset. */

import {
  array,
  arrayOf,
  f32,
  fullscreen,
  i32,
  intBitsToFloat,
  ivec3,
  mat2,
  mat2x3,
  mat3,
  mat3x2,
  mat4,
  mat4x2,
  param,
  struct,
  u32,
  uintBitsToFloat,
  uniformBlock,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';

const COUNTING = new Uint8Array(Float32Array.from({ length: 256 }, (_, index) => index).buffer);

const showing = (values, fragCoord) => array(values.map((value) => vec4(value))).at(i32(fragCoord.x));

/** `read(block, one)` lists scalars and `offsets` says, in floats, where std140 puts each. */
function layout(name, fields, read, offsets, stated = {}) {
  const block = uniformBlock('Data', { group: 0, binding: 0, fields, offsets: stated });
  const shader = fullscreen('layout', {
    fragment: ({ fragCoord }) => showing(read(block, i32(fragCoord.y.mul(2))), fragCoord),
  });
  return {
    name,
    scene: sceneOf(shader, offsets.length, 1, { blocks: { Data: COUNTING } }),
    expected: (x) => Array(4).fill(offsets[x]),
  };
}

const Small = struct('Small', { a: f32 });
const Mixed = struct('Mixed', { direction: vec3, range: f32, turn: mat2, weights: arrayOf(f32, 2), last: vec2 });

const parameters = fullscreen('parameters', {
  params: {
    scalar: param.float(0),
    direction: param.vec3([0, 0, 0]),
    pair: param.vec2([0, 0]),
    whole: param.int(0),
    large: param.uint(0),
    on: param.toggle(false),
    basis: param.mat3(),
    weights: param.list(param.float(0), { max: 3 }),
    tint: param.colorWithAlpha([0, 0, 0, 0]),
    lights: param.list(
      param.group({
        on: param.toggle(false),
        at: param.vec3([0, 0, 0]),
        cone: param.group({ angles: param.vec2([0, 0]) }),
      }),
      { max: 2 },
    ),
  },
  fragment({ params, fragCoord }) {
    const one = i32(fragCoord.y.mul(2));
    const light = params.lights.at(one);
    const { scalar, direction, pair, whole, large, on, basis, weights, tint, lights } = params;
    return showing(
      [
        scalar,
        direction.z,
        pair.y,
        whole,
        large.bitAnd(0xffff),
        on,
        basis.at(2).y,
        weights.at(one),
        weights.count,
        tint.g,
        tint.a,
        lights.count,
        light.on,
        light.at.y,
        light.cone.angles.y,
      ],
      fragCoord,
    );
  },
});

const VALUES = {
  scalar: 1,
  direction: [2, 3, 4],
  pair: [5, 6],
  whole: -7,
  large: 2 ** 32 - 3,
  on: true,
  basis: [9, 10, 11, 12, 13, 14, 15, 16, 17],
  weights: [18, 19],
  tint: [0, 0.5, 0, 0.5],
  lights: [{}, { on: true, at: [20, 21, 22], cone: { angles: [23, 24] } }],
};

testOnEveryRig([
  layout('a float after a vec3', { a: vec3, b: f32, c: vec2 }, ({ a, b, c }) => [a.x, a.z, b, c.x], [0, 2, 3, 4]),
  layout(
    'a vec3 after a float, and two in a row',
    { a: f32, b: vec3, c: vec3, d: f32 },
    ({ a, b, c, d }) => [a, b.x, c.z, d],
    [0, 4, 10, 11],
  ),
  layout(
    'an integer after an ivec3',
    { a: ivec3, b: u32 },
    ({ a, b }) => [intBitsToFloat(a.z), uintBitsToFloat(b)],
    [2, 3],
  ),
  layout(
    'an array of floats',
    { w: arrayOf(f32, 3), after: f32 },
    ({ w, after }, one) => [w.at(0), w.at(one), w.at(2), after],
    [0, 4, 8, 12],
  ),
  layout(
    'an array of integers',
    { before: f32, w: arrayOf(u32, 2) },
    ({ w }, one) => [uintBitsToFloat(w.at(0)), uintBitsToFloat(w.at(one))],
    [4, 8],
  ),
  layout(
    'an array of vec2',
    { w: arrayOf(vec2, 2), after: vec2 },
    ({ w, after }, one) => [w.at(0).y, w.at(one).y, after.x],
    [1, 5, 8],
  ),
  layout('an array of vec3', { w: arrayOf(vec3, 2), after: f32 }, ({ w, after }, one) => [w.at(one).z, after], [6, 8]),
  layout(
    'a mat2',
    { m: mat2, after: f32 },
    ({ m, after }, one) => [m.at(0).y, m.at(one).x, m.mul(vec2(0, 1)).y, after],
    [1, 4, 5, 8],
  ),
  layout(
    'other two-row matrices',
    { m: mat3x2, n: mat4x2, after: f32 },
    ({ m, n, after }) => [m.mul(vec3(0, 0, 1)).y, n.at(3).x, after],
    [9, 24, 28],
  ),
  layout(
    'three- and four-row matrices',
    { m: mat3, n: mat2x3, o: mat4, after: f32 },
    ({ m, n, o, after }, one) => [m.at(2).z, n.at(one).y, o.at(3).w, after],
    [10, 17, 35, 36],
  ),
  layout(
    'an array of mat2',
    { m: arrayOf(mat2, 2), after: f32 },
    ({ m, after }, one) => [m.at(one).at(one).y, m.at(one).mul(vec2(1, 0)).x, after],
    [13, 8, 16],
  ),
  layout('a small struct', { before: f32, s: Small, after: f32 }, ({ s, after }) => [s.a, after], [4, 8]),
  layout(
    'an array of small structs',
    { s: arrayOf(Small, 3), after: f32 },
    ({ s, after }, one) => [s.at(one).a, s.at(2).a, after],
    [4, 8, 12],
  ),
  layout(
    'an array of mixed structs',
    { s: arrayOf(Mixed, 2), after: f32 },
    ({ s, after }, one) => {
      const { direction, range, turn, weights, last } = s.at(one);
      return [direction.z, range, turn.at(1).y, weights.at(one), last.y, after];
    },
    [26, 27, 33, 40, 45, 48],
  ),
  layout(
    'stated offsets',
    { a: f32, b: vec3, c: f32, d: vec2, e: mat2 },
    ({ a, b, c, d, e }) => [a, b.y, c, d.x, e.at(1).x],
    [1, 17, 21, 38, 68],
    { a: 4, b: 64, c: 84, d: 152, e: 256 },
  ),
  {
    name: 'every kind of parameter, packed',
    scene: sceneOf(parameters, 15, 1, { params: VALUES }),
    expected: (x) => Array(4).fill([1, 4, 6, -7, 65_533, 1, 16, 19, 2, 0.214_041_14, 0.5, 2, 1, 21, 24][x]),
    tolerance: { error: 1e-7 },
  },
]);

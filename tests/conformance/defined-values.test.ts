/** What the targets leave undefined has one value on all of them. The operands come from a block, so nothing folds them. */

import * as dsl from 'mordant';
import { expect, test } from 'vitest';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { drawable, imported } from '../support/foreign.js';
import { codeOf, screen } from '../support/shaders.js';
import { drawShipped } from '../../tools/conformance/cpu.js';

const { arrayOf, atan, clamp, f32, half, i32, ivec2, ivec3, ivec4, normalize, param, pow, smoothstep } = dsl;
const { texture2d, texture2dArray, texture3d, u32, uniformBlock, uvec4, vec3, vec4 } = dsl;

const LEAST = -(2 ** 31);
const ARRAYS = new Map([
  [vec4, Float32Array],
  [ivec4, Int32Array],
  [uvec4, Uint32Array],
]);

/** Each row is up to four operands, and then the result. */
function caseOf(name, type, compute, rows, error = 1e-4) {
  const { values } = uniformBlock('Operands', { group: 0, binding: 0, fields: { values: arrayOf(type, rows.length) } });
  const operands = ARRAYS.get(type).from(rows.flatMap((row) => [...row.slice(0, -1), 0, 0, 0].slice(0, 4)));
  const shader = screen(({ fragCoord }) => vec4(f32(compute(values.at(i32(fragCoord.x))))), {});
  return {
    name,
    scene: sceneOf(shader, rows.length, 1, { blocks: { Operands: new Uint8Array(operands.buffer) } }),
    expected: (column) => Array(4).fill(rows[column].at(-1)),
    tolerance: { error },
  };
}

// prettier-ignore
const EDGES = [[1, 0, 0.25, 27 / 32], [1, 0, -1, 1], [1, 0, 2, 0], [0, 1, 0.25, 5 / 32], [2, 2, 1, 0], [2, 2, 2, 0], [2, 2, 3, 1]];

// prettier-ignore
const BUILT_INS = [
  caseOf('smoothstep falls, or is a step', vec4, ({ x, y, z }) => smoothstep(x, y, z), EDGES),
  caseOf('smoothstep in half precision', vec4, ({ x, y, z }) => half(() => smoothstep(x, y, z)), EDGES),
  caseOf('smoothstep with constant edges that fall', vec4, ({ x }) => smoothstep(1, 0, x), [[0.25, 27 / 32], [2, 0]]),
  caseOf('pow of a negative base, and of zero', vec4, ({ x, y }) => pow(x, y),
    [[-2, 2, 4], [-2, 3, -8], [-2, -1, -0.5], [-4, 0.5, 2], [-4, 1.5, 8], [-3, 0, 1], [0, 0, 1], [0, 2, 0], [2, 3, 8]]),
  caseOf('pow with a constant odd exponent', vec4, ({ x }) => pow(x, 3), [[-2, -8], [2, 8]]),
  caseOf('pow with the exponent of a root', vec4, ({ x }) => pow(x, 0.5), [[-4, 2]]),
  caseOf('normalize of zero', vec4, ({ xyz }) => normalize(xyz).x, [[0, 0, 0, 0], [3e-15, 4e-15, 0, 0.6], [-3, 0, 4, -0.6]]),
  caseOf('normalize in half precision', vec4, ({ xyz }) => half(() => normalize(xyz)).x, [[0, 0, 0, 0], [3e-5, 4e-5, 0, 0.6]]),
  caseOf('atan on the axis', vec4, ({ x, y }) => atan(x, y), [[0, 0, 0], [0, -1, Math.PI], [-0, -1, Math.PI], [0, 1, 0]]),
  caseOf('clamp with crossed bounds', vec4, ({ x, y, z }) => clamp(x, y, z), [[0, 3, 1, 1], [2, 3, 1, 1], [4, 3, 1, 1]]),
  caseOf('a signed quotient', ivec4, ({ x, y }) => x.div(y), [[7, 0, 7], [-7, 0, -7], [LEAST, -1, LEAST], [7, -1, -7]], 0),
  caseOf('a signed remainder', ivec4, ({ x, y }) => x.rem(y), [[7, 0, 0], [LEAST, -1, 0], [-7, 2, -1]], 0),
  caseOf('a floored remainder', ivec4, ({ x, y }) => x.mod(y), [[-7, 0, 0], [LEAST, -1, 0], [-7, 2, 1]], 0),
  caseOf('an unsigned quotient', uvec4, ({ x, y }) => x.div(y), [[7, 0, 7], [7, 2, 3]], 0),
  caseOf('an unsigned remainder', uvec4, ({ x, y }) => x.mod(y), [[7, 0, 0], [7, 2, 1]], 0),
  caseOf('a float that no i32 holds', vec4, ({ x }) => i32(x), [[3e9, 2 ** 31 - 128], [-3e9, LEAST], [-1.5, -1]], 0),
  caseOf('a float that no u32 holds', vec4, ({ x }) => u32(x), [[-1, 0], [-5e9, 0], [5e9, 2 ** 32 - 256]], 0),
];

/** Two texels a side, with its place in each. */
const image = (layers) => ({
  width: 2,
  height: 2,
  layers,
  levels: [
    Uint8Array.from({ length: 16 * layers }, (_, index) =>
      index % 4 === 3 || (index >> (2 + (index % 4))) & 1 ? 255 : 0,
    ),
  ],
});

const FETCHES = [
  ['flat', 1, (place) => texture2d('flat').fetch(place), () => 0],
  ['layers', 2, (place) => texture2dArray('layers').fetch(place, 1), () => 1],
  ['volume', 2, (place) => texture3d('volume').fetch(ivec3(place, place.x)), (column) => Number(column > 2)],
].map(([name, layers, fetch, depthAt]) => ({
  name: `a fetch outside \`${name}\` is clamped`,
  scene: sceneOf(
    screen(({ fragCoord }) => fetch(ivec2(fragCoord.xy).sub(2)), {}),
    6,
    6,
    { textures: { [name]: image(layers) } },
  ),
  expected: (column, row) => [Number(column > 2), Number(row > 2), depthAt(column), 1],
}));

testOnEveryRig([...BUILT_INS, ...FETCHES]);

const foreign = (body) =>
  drawable(
    imported(
      'edges.frag',
      `#version 300 es
precision highp float;
uniform sampler2D flat_;
out vec4 color;
void main() { ${body} }`,
    ),
  );

test("a foreign shader's falling smoothstep is written out", async () => {
  const shader = foreign('color = vec4(smoothstep(2.0, 0.0, gl_FragCoord.x));');
  expect(await codeOf(shader, 'msl')).not.toContain('smoothstep');
  expect([...(await drawShipped(sceneOf(shader)))]).toEqual(Array(4).fill(27 / 32));
});

test("a foreign shader's normalize stays the built-in, and keeps zero", async () => {
  const shader = foreign('color = normalize(vec4(gl_FragCoord.x - 0.5, 0.0, 0.0, 0.0));');
  expect(await codeOf(shader, 'msl')).toMatch(/select\(.*normalize\(|normalize\([^]*select\(/);
  expect([...(await drawShipped(sceneOf(shader, 2)))]).toEqual([0, 0, 0, 0, 1, 0, 0, 0]);
});

test("a foreign shader's fetch outside a texture gives zeros, as on WebGL", async () => {
  const shader = foreign('color = texelFetchOffset(flat_, ivec2(gl_FragCoord.x, 0), 0, ivec2(-1, 0));');
  const picture = await drawShipped(sceneOf(shader, 4, 1, { textures: { flat_: image(1) } }));
  expect([...picture]).toEqual([0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0]);
});

test('nothing is added where ranges show that it is not needed', async () => {
  const params = {
    low: param.float(0, { min: 0, max: 1 }),
    high: param.float(2, { min: 2, max: 3 }),
    n: param.int(1, { min: 1, max: 9 }),
  };
  const shader = screen(
    ({ params: { low, high, n }, fragCoord: { x, y } }) =>
      vec4(
        pow(dsl.saturate(dsl.sin(x)).oneMinus(), high),
        half(() => smoothstep(low, high, y)),
        normalize(vec3(x, y, 1)).x,
        i32(x).div(n),
      ),
    params,
  );
  const code = await codeOf(shader, 'glsl-es');
  expect(code).toMatch(/smoothstep\([^]*normalize\(|normalize\([^]*smoothstep\(/);
  expect(code).not.toMatch(/abs|max|==|2147483/);
});

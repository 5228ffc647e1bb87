/** Half precision stays where the author asked for it. Of the rigs, llvmpipe and clang really compute in 16 bits. */

import * as m from 'mordant';
import { expect, test } from 'vitest';
import { drawOnMesa } from '../../tools/conformance/egl/draw.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { screen } from '../support/shaders.js';

/** 300 twice, as halves. */
const BITS = 0x5cb05cb0;

/** The inputs come from the pixel, so that neither the host nor a driver can compute a result ahead. `h` is 300, in half. */
const sceneFor = (compute) =>
  sceneOf(
    screen(({ fragCoord: { x, y } }) => {
      const inputs = { h: m.half(() => x.mul(600)), yes: x.lt(1), no: y.gt(1), zero: m.i32(y) };
      return m.vec4(compute({ ...inputs, bits: m.u32(x).add(BITS) }));
    }),
  );

// prettier-ignore
const CASES = [
  ['the length of unpacked halves', ({ bits }) => m.length(m.unpackHalf2x16(bits)), 300 * Math.SQRT2],
  ['an unpacked half times a literal', ({ bits }) => m.unpackHalf2x16(bits).x.mul(1001), 300_300],
  ['an unpacked half times a half', ({ bits, h }) => m.unpackHalf2x16(bits).y.mul(h), 90_000],
  ['unpacked normalised numbers', ({ bits, h }) => m.unpackUnorm2x16(bits).x.add(m.unpackSnorm2x16(bits).y).mul(h), 300 * (0x5cb0 / 65_535 + 0x5cb0 / 32_767)],
  ['a half beside a large literal', ({ h }) => m.vec2(h, 1e5).mul(3).xyxy, [900, 3e5, 900, 3e5]],
  ['the same, written out as it is', ({ h }) => m.vec4(h, 1e5, h, 1e-6), [300, 1e5, 300, 1e-6]],
  ['a half beside a literal with many digits', ({ h }) => m.length(m.vec2(h, 1000.3)), Math.hypot(300, 1000.3)],
  ['halves in a vector, outside `half`', ({ h }) => m.length(m.vec3(h, h, 1)), Math.hypot(300, 300, 1)],
  ['halves in a matrix', ({ h }) => m.determinant(m.mat2(h, 1, 2, h)), 89_998],
  ['columns of halves', ({ h }) => m.determinant(m.mat2(m.half(() => m.vec2(h).mul(m.vec2(1, 0))), m.vec2(1, h))), 90_000],
  ['a half in an array', ({ h, zero }) => m.array([h, m.f32(100_001)]).at(zero.add(1)), 100_001],
  ['a choice of literals times a half', ({ h, yes }) => m.select(yes, 1001, 2).mul(h), 300_300],
  ['a bool as a number times a half', ({ h, yes }) => m.f32(yes).mul(1001).mul(h), 300_300],
  ['a choice of integers times a half', ({ h, yes }) => m.f32(m.select(yes, m.i32(100_001), m.i32(2))).add(h), 100_301],
  ['a component of literals times a half', ({ h, zero }) => m.vec2(1001, 2).at(zero).mul(h), 300_300],
  ['choices of literals that lead into `half`', ({ h, yes, no }) => {
    const ratio = m.select(yes, 2e5, 1).div(m.select(no, 1, 1e5));
    return m.half(() => ratio.mul(h));
  }, 600],
  ['a choice between a half and a literal', ({ h, no }) => m.select(no, h, 100_001), 100_001],
  ['a variable that holds a half or a literal', ({ h, no }) => {
    const held = m.variable(1000.3);
    m.loop(2, () => m.when(no, () => held.set(h)));
    return held.get();
  }, 1000.3],
  ['a half compared with a literal', ({ h }) => m.f32(h.lt(300.01)), 1],
];

testOnEveryRig(
  CASES.map(([name, compute, expected]) => ({
    name,
    scene: sceneFor(compute),
    expected: Array.isArray(expected) ? expected : Array(4).fill(expected),
    tolerance: { error: 1e-6 },
    onLlvmpipe: true,
  })),
);

test("llvmpipe's `mediump` overflows, or these cases would show nothing", async () => {
  const scene = sceneFor(({ h }) => m.half(() => h.mul(h)));
  expect([...(await drawOnMesa(scene))]).toEqual(Array(4).fill(Infinity));
});

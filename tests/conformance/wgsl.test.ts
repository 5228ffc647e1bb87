/** What WGSL refuses or misreads, though the languages of C's family take it. Both Tint and naga judge each case. */

import { MAX_NESTING } from '@mordant/ir';
import * as m from 'mordant';
import { cross } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { judge } from '../../tools/conformance/judges.js';
import { prepareRun } from '../../tools/conformance/kernels/run.js';
import { judgeWithNaga } from '../../tools/conformance/naga.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { imported } from '../support/foreign.js';
import { codeOf, screen } from '../support/shaders.js';

/** `one` is a 1 that no compiler can fold. */
const pixel = (name, expected, color) => ({
  name,
  scene: sceneOf(screen(({ fragCoord }) => color(fragCoord.x.mul(2), fragCoord.y))),
  expected,
});

/** The outermost levels are loops, which run once in every pixel of the quad. Each level adds 1, so no two can merge. */
function deepestNest(one, loops) {
  const total = m.variable(0);
  const nest = (depth) => {
    if (depth === MAX_NESTING) return;
    const inner = () => {
      nest(depth + 1);
      total.set(total.get().add(one));
    };
    if (depth < loops) m.loop(m.min(m.i32(one), 1), inner);
    else m.when(one.gt(depth + 2), () => total.set(-depth), inner);
  };
  nest(0);
  return m.vec4(total.get());
}

describe('on every rig', () => {
  const Tests = m.struct('Tests', { below: m.bool, above: m.bool });
  const both = m.fn('both', {
    params: { tests: Tests, a: m.bool, b: m.bool },
    returns: m.f32,
    body({ tests, a, b }) {
      const count = m.variable(0);
      m.loop(3, () => m.when(tests.below.and(tests.above).and(a).and(b), () => count.set(count.get().add(1))));
      return count.get();
    },
  });

  testOnEveryRig([
    // The time that vkd3d takes doubles with each loop around another.
    pixel('the deepest nest', Array(4).fill(MAX_NESTING), (one) => deepestNest(one, 8)),
    pixel('a `<` before a `>` in a list is no template', [1, 0, 1, 3], (one, half) => {
      const calling = (n) =>
        both({
          tests: Tests({ below: half.lt(one.mul(n)), above: one.ge(half.div(n)) }),
          a: one.lt(n),
          b: half.gt(-n),
        });
      return m.vec4(
        m.vec2(m.bvec2(half.lt(one), half.gt(one))),
        m.f32(m.select(one.gt(0.25), half.lt(0.75), half.lt(0.125))),
        calling(3).mul(calling(5)).div(3),
      );
    }),
    pixel('shifts by signed counts, of literals and of vectors', [8, -4, 24, 2], (one) => {
      const count = m.i32(one);
      const pair = m.ivec2(count.mul(-32), count.mul(96));
      const shifted = pair.shiftRight(2).shiftRight(m.ivec2(count, 0));
      return m.vec4(m.f32(m.i32(4).shiftLeft(count)), m.vec2(shifted), m.f32(m.u32(4).shiftRight(m.u32(one))));
    }),
    pixel('operators that WGSL will not mix without brackets', [7, 1, 1, 0], (one, half) => {
      const n = m.i32(one);
      const bits = n.add(2).shiftLeft(n).bitAnd(14).bitOr(n).bitXor(n.sub(1));
      const mixed = one.gt(0).and(half.gt(1)).or(half.lt(2));
      const vectors = m
        .vec2(one, half)
        .gt(0.75)
        .or(m.vec2(half, one).gt(2).and(m.vec2(one).gt(0)));
      return m.vec4(m.f32(bits), m.f32(mixed.eq(one.lt(2))), m.vec2(vectors));
    }),
    pixel('literals at the ends of their types', [1, 1, 1, 1], (one) => {
      const n = m.i32(one);
      return m.vec4(
        m.bvec4(
          m.select(one.gt(0), m.i32(-(2 ** 31)), 2 ** 31 - 1).lt(n.neg()),
          m.select(one.gt(0), m.u32(2 ** 32 - 1), 0).gt(m.u32(n)),
          m.min(one.mul(2 ** 127), 3.4028234663852886e38).gt(1e38),
          m
            .select(one.gt(0), m.i32(2 ** 31 - 1), 0)
            .add(n)
            .lt(0),
        ),
      );
    }),
  ]);
});

describe('Tint and naga accept', () => {
  const expectValid = async (code) => expect(await judge('a.wgsl', await code)).toBe('');
  const wgslOf = (fragment) => codeOf(screen(fragment), 'wgsl');
  const chain = (start, length) => Array.from({ length }).reduce((x) => m.sin(x).neg(), start);

  test('the deepest nest of loops', () => expectValid(wgslOf(({ uv }) => deepestNest(uv.x, MAX_NESTING))));

  test('a chain of thousands of operations', () => expectValid(wgslOf(({ uv }) => m.vec4(chain(uv.x, 2500)))));

  test.each([
    '1.0 / 0.0',
    'sqrt(-1.0)',
    'log(0.0)',
    'exp(100.0)',
    '3e38 * 10.0',
    'mod(1.0, 0.0)',
    'uintBitsToFloat(0x7fc00000u)',
    'unpackHalf2x16(0x7c00u).x',
    'inverse(mat2(0.0))[0].x',
    'float(int(x) / 0 + int(x) % 0)',
    'float(int(x) << 40)',
    'clamp(x, 1.0, 0.0)',
    'smoothstep(1.0, 1.0, x)',
    'x / 0.0 + mod(x, 0.0)',
    'texture(image, vec2(x), 100.0).x + texelFetch(image, ivec2(-1), 0).x',
  ])('`%s` from GLSL, whose constants leave it undefined', async (expression) => {
    const shader = imported(
      'a.frag',
      `#version 450
      layout(binding = 0) uniform sampler2D image;
      layout(location = 0) in float x;
      layout(location = 0) out vec4 color;
      void main() { color = vec4(${expression}); }`,
    );
    await expectValid((await cross(shader, 'wgsl')).code);
  });

  test("a barrier under a test of a buffer's length", async () => {
    const shader = imported(
      'a.comp',
      `#version 450
      layout(binding = 0) buffer Data { uint words[]; };
      layout(binding = 1, rgba8) writeonly uniform image2D image;
      void main() { words[0] = 1u; if (words.length() > imageSize(image).x) barrier(); words[1] = words[0]; }`,
    );
    await expectValid((await cross(shader, 'wgsl')).code);
  });

  test.each(
    'uniform storage workgroup read read_write write rgba8unorm texture_2d vec3u workgroupBarrier textureStore compute binding size global_invocation_id'.split(
      ' ',
    ),
  )("a kernel's memory by the name `%s`", (name) => {
    const [input, output] = [
      m.storageBuffer(name, { element: m.f32, length: 4 }),
      m.storageBuffer('output', { element: m.f32, length: 4, access: 'read-write' }),
    ];
    const image = m.storageTexture2d('image', { format: 'rgba8unorm' });
    const kernel = m.compute('names', {
      workgroupSize: [4],
      params: { scale: m.param.float(1) },
      workgroup: { [name]: m.f32 },
      main({ globalId, params, workgroup }) {
        output.set(globalId.x, input.get(globalId.x).mul(params.scale).add(workgroup[name].get()));
        image.store(m.ivec2(globalId.xy), m.texture2d('source').fetch(m.ivec2(0)));
      },
    });
    return expectValid(prepareRun({ shader: kernel }, 'wgsl').then(({ code }) => code));
  });
});

test('naga can say no', () => {
  expect(judgeWithNaga('fn f(a: i32, b: i32) { _ = vec2(a < b, b > a); }')).toContain('naga: ');
});

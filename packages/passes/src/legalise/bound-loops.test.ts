import { analyse, cross } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { drawShipped } from '../../../../tools/conformance/cpu.js';
import { sceneOf } from '../../../../tests/support/conformance.js';
import { drawable, imported } from '../../../../tests/support/foreign.js';

/** In the one pixel that is drawn, `far` is 100. */
const shaderOf = (loop, work) =>
  imported(
    'a.frag',
    `#version 300 es
    precision highp float; uniform sampler2D image; out vec4 color;
    void main() {
      vec2 far = gl_FragCoord.xy * 200.0; int i = 0; color = vec4(0);
      ${loop.replace('WORK', `color.x += ${work};`)}
      color.y = float(i);
    }`,
  );

test.each([
  ['for (; i < 4 && color.x < far.x; i++) WORK', 4, [4, 4]],
  ['for (; color.x < far.x && i < 4; i++) WORK', 4, [4, 4]],
  ['for (; ; i++) { if (i >= 4 || color.x > far.x - 99.0) break; WORK }', 4, [2, 2]],
  ['do { WORK i++; } while (i < 4);', 4, [4, 4]],
  ['for (i = 1; i < 16; i *= 2) WORK', 4, [4, 16]],
  ['for (float t = 0.0; t++ < 4.0; ) WORK', 4, [4, 0]],
  ['while (++i < 4) { if (far.x < 0.0) continue; WORK }', 4, [3, 4]],
  ['while (i < 4) { WORK if (color.x > far.x - 98.0) i++; }', null, [6, 4]],
  ['while (i < 4 || color.x < far.x) { WORK i++; }', null, [100, 100]],
  ['while (i < 4) { WORK if (color.x < far.x) continue; i++; }', null, [103, 4]],
])('%s takes at most %s samples', async (loop, max, result) => {
  const sampling = shaderOf(loop, 'textureLod(image, color.xx, 0.0).x');
  expect(analyse(sampling, {}).shaders[0].variants[0].samples.max).toBe(max);
  expect([...(await drawShipped(sceneOf(drawable(shaderOf(loop, '1.0')), 1, 1)))].slice(0, 2)).toEqual(result);
});

test('with a bound, a sample in a loop that pixels leave can be WGSL', async () => {
  const shader = shaderOf('for (; i < 4 && color.x < 1.0; i++) WORK', 'texture(image, color.xx).x');
  expect((await cross(shader, 'wgsl')).code).toContain('textureSample(');
});

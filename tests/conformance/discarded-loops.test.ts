/** A discarded pixel may run on to help its neighbours' derivatives. It must still leave a loop that has no end for it. */

import * as m from 'mordant';
import { cross } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { drawable, imported } from '../support/foreign.js';
import { screen } from '../support/shaders.js';

/** `x` is 0 in the left column, which no doubling takes anywhere, and 1 in the right one. */
const glsl = (main, functions = '') =>
  imported(
    'a.frag',
    `#version 450
    layout(location = 0) out vec4 color;
    ${functions}
    void main() { float x = floor(gl_FragCoord.x); ${main} }`,
  );

const DOUBLE = 'while (x < 8.0) x *= 2.0;';
const DISCARD = 'if (x == 0.0) discard;';
const [PLAIN, WITH_DERIVATIVE] = ['color = vec4(x);', 'color = vec4(x + dFdy(x));'];

const SHADERS = Object.entries({ 'no derivative': PLAIN, 'a derivative': WITH_DERIVATIVE }).flatMap(([after, end]) => [
  [`a discard in the loop, then ${after}`, glsl(`while (x < 8.0) { ${DISCARD} x *= 2.0; } ${end}`)],
  [`a discard before the loop, then ${after}`, glsl(`${DISCARD} ${DOUBLE} ${end}`)],
  [
    `a discard before a function's loop, then ${after}`,
    glsl(`${DISCARD} x = grown(x) + grown(2.0 * x) - 8.0; ${end}`, `float grown(float x) { ${DOUBLE} return x; }`),
  ],
]);

const inTheDsl = screen(({ fragCoord }) => {
  const x = m.variable(m.floor(fragCoord.x));
  m.loop(Infinity, (_, { exit }) => {
    m.when(x.get().ge(8), exit);
    m.when(x.get().eq(0), m.discard);
    x.set(x.get().mul(2));
  });
  return m.vec4(x.get().add(m.dFdy(x.get())));
});

describe('on every rig', () => {
  const expected = (column) => Array(4).fill(8 * column);
  testOnEveryRig([
    ...SHADERS.map(([name, shader]) => ({ name, scene: sceneOf(drawable(shader), 2, 2), expected })),
    { name: 'a loop of the DSL', scene: sceneOf(inTheDsl, 2, 2), expected },
    {
      name: 'a discarded pixel still finishes a short loop, for its neighbours',
      scene: sceneOf(drawable(glsl(`${DISCARD} x += 2.0; ${DOUBLE} color = vec4(2.0 * dFdx(x));`)), 2, 2),
      expected,
    },
  ]);
});

// A driver may stop a discarded pixel of its own accord, so a picture cannot show this.
test.each(['wgsl', 'hlsl', 'msl'])('in %s, the shader returns after a uniform discard', async (target) => {
  const shader = glsl(`x = start; ${DISCARD} ${DOUBLE} ${PLAIN}`, 'layout(binding = 0) uniform U { float start; };');
  expect((await cross(shader, target)).code).toMatch(/discard(_fragment\(\))?;\s+return out/);
});

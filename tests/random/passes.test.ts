/** A pass that never changes a program is not tested by the random properties, however often it runs. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS } from '@mordant/targets';
import * as fc from 'fast-check';
import { effect, material, program, vec2, vec4 } from 'mordant';
import { analyse } from 'mordant/compiler';
import { pbr, srgbToLinear } from 'mordant/materials';
import { expect, test } from 'vitest';
import { imported } from '../support/foreign.js';
import { ROOT } from '../support/project.js';
import * as rounding from './formulas.js';
import * as exact from './programs.js';

/** Read from the source, so that a new pass is watched without being listed here. */
const PASSES = new Set(
  ['pipelines.ts', 'optimise/fixpoint.ts', 'legalise/speculate.ts'].flatMap((file) => {
    const source = readFileSync(join(ROOT, 'packages/passes/src', file), 'utf8');
    return [...source.matchAll(/\b(?:pass|bodyPass|entryPass|modulePass|traced)\(\s*'([\w-]+)'/g)].map(
      ([, name]) => name,
    );
  }),
);

/** Only `cross --to ts` runs it. Its own tests pin what it does. */
PASSES.delete('inline-input-readers');

/** These end with another pass, which has shown their result by then. */
const COMPOSITE = ['simplify-to-fixpoint', 'speculate'];

/** Random programs have no varyings of their own. */
const withVaryings = program('varyings', {
  vertex: ({ vertexIndex }) => ({ position: vec4(vertexIndex), varyings: { uv: vec2(1, 2), detail: vec2(3, 4) } }),
  fragment: ({ varyings }) => vec4(varyings.uv, varyings.detail),
});

/** Only a foreign shader may sample like this, copy a table in a loop, or keep unrelated things in one vector. */
const MACHINE_MADE = `#version 300 es
precision mediump float;
uniform sampler2D map;
in vec2 uv;
out vec4 color;
const float WEIGHTS[4] = float[4](0.1, 0.2, 0.3, 0.5);
void main() {
  vec4 start = vec4(uv, uv);
  if (uv.x > 0.5) start.y = 0.0;
  color = start;
  for (int i = 0; i < 4 && color.a < 0.5; i++) color += texture(map, uv + color.xy) * WEIGHTS[i];
}`;

/** A discard is all that keeps some pixels out of a function's loop. */
const GUARDED_LOOP = `#version 300 es
precision highp float;
in vec2 uv;
out vec4 color;
float grown(float x) {
  while (x < 1.0) x *= 2.0;
  return x;
}
void main() {
  if (uv.x <= 0.0) discard;
  color = vec4(grown(uv.x));
}`;

const SUBPASS = `#version 450
layout(binding = 0, input_attachment_index = 0) uniform subpassInput below;
layout(location = 0) out vec4 color;
void main() { color = subpassLoad(below) * 0.5; }`;

/** Only an export turns a `finish` into emission, and looks through a function to do so. */
const EXPORTED = material('exported', {
  base: pbr(),
  effects: [effect('haze', { finish: ({ lit, view }) => void (lit.color += srgbToLinear({ color: view })) })],
});

test('every pass changes some program, and leaves it valid', () => {
  const cases = join(ROOT, 'tests/conformance/cases');
  const sample = (arbitrary) => fc.sample(arbitrary, { numRuns: 100, seed: 1 });
  const shaders = [
    ...sample(exact.programs).map((chosen) => exact.shaderOf(chosen, true)),
    ...sample(rounding.formulas).map((formula) => rounding.shaderOf(formula, true)),
    ...readdirSync(cases).map((file) => imported(file, readFileSync(join(cases, file), 'utf8'))),
    imported('machine-made.frag', MACHINE_MADE),
    imported('guarded-loop.frag', GUARDED_LOOP),
    withVaryings,
  ];
  const builds = [
    ...shaders.map((shader) => [shader, {}]),
    [imported('subpass.frag', SUBPASS), { targets: ['msl'] }],
    [EXPORTED.hostedBy(HOSTS.godot), {}],
  ];
  const changed = new Set();
  for (const [shader, options] of builds) {
    // A mere copy is no change, so the text must differ from all that this shader has shown.
    const seen = new Set();
    const dump = (title, text) => {
      const [, name] = title.split(', after ');
      if (!seen.has(text) || COMPOSITE.includes(name)) changed.add(name);
      seen.add(text);
    };
    const { diagnostics } = analyse(shader, { instrumented: true, dump, ...options });
    expect(diagnostics.filter(({ code }) => code === 'compiler-bug')).toEqual([]);
  }
  expect(PASSES.size).toBeGreaterThan(25);
  expect([...PASSES].filter((name) => !changed.has(name))).toEqual([]);
});

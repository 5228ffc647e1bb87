/**
 * A pass that never changes a program is not tested by the random properties, however often it runs. This watches all that
 * the optimiser's pipelines import and all that `passes/` exports, so a new pass is watched without being listed.
 */

import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { printModule } from '@mordant/ir';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../support/project.js';

const SOURCE = join(ROOT, 'packages/compiler/src');
const PIPELINES = ['optimise.ts', 'foreign/optimise.ts'].map((file) => join(SOURCE, file));

const importsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/from '(\..*)\.js'/g)].map(([, path]) => join(dirname(file), `${path}.ts`));

/** What a pipeline imports must run at least once. */
const isImported = (name) =>
  PIPELINES.some((file) => new RegExp(`import \\{[^}]*\\b${name}\\b`).test(readFileSync(file, 'utf8')));

const PASSES = readdirSync(join(SOURCE, 'passes'))
  .filter((file) => !file.endsWith('.test.ts'))
  .map((file) => join(SOURCE, 'passes', file));

/** The bodies in a block, a module, a program or a result that holds one. */
function bodiesIn(value) {
  if (Array.isArray(value)) return value.every((item) => item?.origins) ? [value] : undefined;
  if (value?.fragment) return [value.vertex, value.fragment].flatMap(bodiesIn);
  return value?.body && [value.body, ...(value.functions ?? []).map(({ body }) => body)];
}

const print = (bodies) => bodies.map((body) => printModule({ stage: 'fragment', functions: [], body }));

/** For each function that takes IR and gives IR, whether it has ever changed that. A mere copy is no change. */
const hasChanged = new Map();
const neverCalled = new Set();

function watched(name, original) {
  return function (...given) {
    const result = original.apply(this, given);
    neverCalled.delete(name);
    const [before, after] = [bodiesIn(given[0]), bodiesIn(result)];
    if (before && after && !hasChanged.get(name)) {
      const known = new Set(print(before));
      hasChanged.set(
        name,
        print(after).some((text) => !known.has(text)),
      );
    }
    return result;
  };
}

function watchExports(file, exported) {
  const entries = Object.entries(exported).map(([key, value]) => {
    const name = `${basename(file)}: ${key}`;
    if (typeof value !== 'function') return [key, value];
    if (!String(value).startsWith('class')) {
      if (isImported(key)) neverCalled.add(name);
      return [key, watched(name, value)];
    }
    for (const [method, { value: code }] of Object.entries(Object.getOwnPropertyDescriptors(value.prototype)))
      if (code && method !== 'constructor') value.prototype[method] = watched(`${name}.${method}`, code);
    return [key, value];
  });
  return Object.fromEntries(entries);
}

for (const file of new Set([...PASSES, ...PIPELINES.flatMap(importsOf)]))
  if (!PIPELINES.includes(file)) vi.doMock(file, async (importOriginal) => watchExports(file, await importOriginal()));

/** Random programs have no varyings of their own. */
const withVaryings = ({ program, vec2, vec4 }) =>
  program('varyings', {
    vertex: ({ vertexIndex }) => ({ position: vec4(vertexIndex), varyings: { uv: vec2(1, 2), detail: vec2(3, 4) } }),
    fragment: ({ varyings }) => vec4(varyings.uv, varyings.detail),
  });

/** Only a foreign shader may sample like this, or keep unrelated things in one vector. */
const MACHINE_MADE = `#version 300 es
precision highp float;
uniform sampler2D map;
in vec2 uv;
out vec4 color;
void main() {
  vec4 start = vec4(uv, uv);
  if (uv.x > 0.5) start.y = 0.0;
  color = start;
  for (int i = 0; i < 4 && color.a < 0.5; i++) color += texture(map, uv + color.xy);
}`;

test('every pass changes some program', async () => {
  // These come after the mocks, so that the compiler is made of them.
  const { analyse } = await import('mordant/compiler');
  const { imported } = await import('../support/foreign.js');
  const [exact, rounding] = [await import('./programs.js'), await import('./formulas.js')];
  for (const file of PASSES) await import(file);

  const cases = join(ROOT, 'tests/conformance/cases');
  const sample = (arbitrary) => fc.sample(arbitrary, { numRuns: 100, seed: 1 });
  const shaders = [
    ...sample(exact.programs).map((program) => exact.shaderOf(program, true)),
    ...sample(rounding.formulas).map((formula) => rounding.shaderOf(formula, true)),
    ...readdirSync(cases).map((file) => imported(file, readFileSync(join(cases, file), 'utf8'))),
    imported('machine-made.frag', MACHINE_MADE),
    withVaryings(await import('mordant')),
  ];
  for (const shader of shaders) analyse(shader, { guarded: true });

  expect([...neverCalled]).toEqual([]);
  expect([...hasChanged].flatMap(([name, changed]) => (changed ? [] : name))).toEqual([]);
  expect(hasChanged.size).toBeGreaterThan(PASSES.length / 2);
});

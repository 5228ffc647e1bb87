/**
 * Each case stands for a kind of fault that cross-compilers have had. It is drawn into one pixel, so
 * `gl_FragCoord.x * 2.0` is a 1 that no compiler can fold. Its block holds the floats 0, 1, 2, …
 */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cross } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { judge } from '../../tools/conformance/judges.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import {
  drawable,
  faultsOfWork,
  imported,
  optimised,
  spirvOf,
  throughTypeScript,
  throughWgsl,
} from '../support/foreign.js';

const FOLDER = join(import.meta.dirname, 'cases');

const COUNTING = new Uint8Array(Float32Array.from({ length: 256 }, (_, index) => index).buffer);
const blocks = new Proxy({}, { get: () => COUNTING });

const cases = [];
for (const name of readdirSync(FOLDER)) {
  const text = readFileSync(join(FOLDER, name), 'utf8');
  const expected = /expect: (.*)/.exec(text)[1].split(' ').map(Number);
  const forms = {
    source: imported(name, text),
    'spirv-opt -O': imported('case.spv', await optimised(await spirvOf(name, text))),
  };
  for (const [form, shader] of Object.entries(forms)) cases.push({ name: `${name}, ${form}`, shader, expected });
}

const pixelOf = async (shader) => [...(await drawShipped(sceneOf(shader, 1, 1, { blocks })))];

describe('on every rig', () => {
  testOnEveryRig(
    cases.map((item) => ({
      ...item,
      scene: sceneOf(drawable(item.shader), 1, 1, { blocks }),
      tolerance: { error: 1e-6 },
    })),
  );
});

test.each(cases)('$name is valid SPIR-V for Vulkan', async ({ shader }) => {
  expect(await judge('case.spv', (await cross(shader, 'spirv')).code)).toBe('');
});

test.each(cases)("$name comes back from WGSL, in naga's SPIR-V", async ({ shader, expected }) => {
  expect(await pixelOf(drawable(await throughWgsl(shader)))).toEqual(expected);
});

const [infinite, finite] = [true, false].map((wanted) =>
  cases.filter(({ name }) => name.startsWith('undefined-constants') === wanted),
);

test.each(finite)('$name builds back from TypeScript', async ({ shader, expected }) => {
  expect(await pixelOf(await throughTypeScript(shader))).toEqual(expected);
});

test.each(infinite)('$name is refused by name in TypeScript', async ({ shader }) => {
  expect(await faultsOfWork(() => throughTypeScript(shader))).toMatchObject([
    { message: expect.stringContaining('infinite or undefined') },
  ]);
});

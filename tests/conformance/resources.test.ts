/** Storage buffers in draws, gathers, cube arrays, integer textures, raw depths, draw bases and early tests. */

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { judge } from '../../tools/conformance/judges.js';
import { findDifference, isGpu, NATIVE_RIGS, RIG_NAMES, Rigs } from '../../tools/conformance/rigs.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { pictureOf } from '../support/conformance.js';
import { RESOURCE_CASES } from '../support/resource-cases.js';

const RIGS = [...RIG_NAMES, ...NATIVE_RIGS];

/** Every case that a rig does not draw rightly, and how it fails. The test demands that, so no excuse outlives its cause. */
const CANNOT = [
  { rigs: ['webgl2', 'llvmpipe'], cases: /compared and read raw/, how: /cannot express in GLSL ES/ },
  { rigs: ['webgpu'], cases: /early tests write/, how: /cannot express in WGSL/ },
  // It demands a component for the layer in an array's gradients.
  { rigs: ['hlsl'], cases: /gradients/, how: /convert from float3 to float4/ },
  { rigs: ['spirv-cross'], cases: /buffer/, how: /cannot bind storage buffers/ },
  // It takes a negative layer for the last, and the first row of each of these asks for one.
  {
    rigs: ['spirv-cross'],
    cases: /(?<!texels|size) (from|of|with) (an|a cube) array|^a cube array/,
    how: /are off: \(0, 0\)/,
  },
];

/** WebGL2 is GL ES 3.0, so it must refuse each program that needs a later profile. */
function failureOn(rig, { name, scene }) {
  const listed = CANNOT.find(({ rigs, cases }) => rigs.includes(rig) && cases.test(name));
  return listed?.how ?? (rig === 'webgl2' && scene.profiles?.['glsl-es'] ? /needs a later GL ES/ : undefined);
}

let rigs;
let results;
beforeAll(async () => {
  rigs = await Rigs.start();
  results = await rigs.draw(
    RESOURCE_CASES.map(({ scene }) => scene),
    RIGS,
  );
});
afterAll(() => rigs?.close());

describe.each(RESOURCE_CASES.map((item, index) => ({ ...item, index })))('$name', (item) => {
  const { scene, expected, index } = item;

  test.each(RIGS)('on %s', (rig) => {
    const tolerance = { error: isGpu(rig) ? 1e-6 : 1e-7 };
    const difference = findDifference(results[index][rig], pictureOf(scene, expected), scene, tolerance);
    expect(difference ?? '').toMatch(failureOn(rig, item) ?? /^$/);
  });

  // Tint, naga and vkd3d have judged the rest on the way to their rigs.
  test('is valid SPIR-V and GLSL ES', async () => {
    for (const target of failureOn('llvmpipe', item) ? ['spirv'] : ['spirv', 'glsl-es'])
      for (const { pass, code } of (await prepareScene(scene, target)).draws)
        for (const stage of ['vertex', 'fragment']) expect(await judge(pass.stages[stage].file, code[stage])).toBe('');
  });

  test.each(item.suitsEveryProfile ? [] : Object.entries(scene.profiles ?? {}))(
    'is refused by default for %s, with advice to use %s',
    async (target, profile) => {
      await expect(prepareScene({ ...scene, profiles: {} }, target)).rejects.toThrow(
        new RegExp(`--profile ${profile}\``),
      );
    },
  );
});

test('each entry of the list of failures is for some case', () => {
  for (const { cases } of CANNOT)
    expect(
      RESOURCE_CASES.some(({ name }) => cases.test(name)),
      cases.source,
    ).toBe(true);
});

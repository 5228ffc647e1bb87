import { join } from 'node:path';
import { f32, fn, fullscreen, isinf, material, vec4 } from 'mordant';
import { format2FeaturesOf } from '@mordant/format';
import { TARGETS } from '@mordant/targets';
import { compile } from 'mordant/compiler';
import { unlit } from 'mordant/materials';
import { expect, test } from 'vitest';
import dress from '../../examples/dress.js';
import { FEATURES } from '../support/features.js';
import { passesOf, stagesOf } from '../support/native.js';
import { Project, ROOT } from '../support/project.js';
import { expectPublishedSchema } from '../support/schemas.js';
import { bundleOf } from '../support/shaders.js';
import { STORAGE_SHADERS, TEXTURE_SHADERS } from '../support/storage-shaders.js';

test("the published schema is the manifest's type, and real manifests of every target follow it", async () => {
  const isValid = await expectPublishedSchema('manifest', 'Manifest', 'runtime', 'manifest.ts');
  const project = new Project();
  expect(
    project.run(
      'build',
      join(ROOT, 'examples'),
      '--out',
      'out',
      '--no-cache',
      ...TARGETS.flatMap((target) => ['--target', target]),
    ).status,
  ).toBe(0);
  const { bundles } = await compile(FEATURES, { instrumented: true, targets: TARGETS });
  for (const target of TARGETS) {
    for (const text of [project.read(`out/${target}/manifest.json`), bundles[target].files.get('manifest.json')]) {
      expect(isValid(JSON.parse(text)) || isValid.errors).toBe(true);
      expect(isValid(JSON.parse(text.replace(/"cull":"\w+"/, '"cull":"sideways"')))).toBe(false);
      expect(isValid(JSON.parse(text.replace('"entryPoint"', '"entry"')))).toBe(false);
    }
  }
});

test('an MSL manifest says how to compile it, and which stages fast maths would break', async () => {
  const overflows = fn('overflows', { params: { x: f32 }, returns: f32, body: ({ x }) => f32(isinf(x.mul(x))) });
  const view = fullscreen('view', { fragment: ({ uv }) => vec4(overflows({ x: uv.x }), overflows({ x: uv.y }), 0, 1) });
  const { bundles } = await compile([dress, view], { instrumented: true });
  const { msl, ...others } = bundles;
  expect(msl.manifest.metal).toEqual({ languageVersion: '2.3', fastMath: true, preserveInvariance: true });
  expect(stagesOf(msl.manifest).filter((stage) => 'fastMath' in stage)).toMatchObject([
    { file: 'view.default.fragment.metal', fastMath: false },
  ]);
  for (const { files } of Object.values(others)) expect(files.get('manifest.json')).not.toMatch(/"metal"|fastMath/);
});

test('the manifest gives every vertex buffer slot of the config', async () => {
  const { bundles } = await compile(dress, { instrumented: true, slots: { msl: { vertexBuffers: [29, 4, 30] } } });
  expect(passesOf(bundles.msl.manifest)).toMatchObject([{ vertexBufferSlot: 29, vertexBufferSlots: [29, 4, 30] }]);
  expect(passesOf(bundles['glsl-es'].manifest)[0]).not.toHaveProperty('vertexBufferSlots');
});

test('a bundle states format 2 only if a host of format 1 would bind it wrongly', async () => {
  const shaders = [...new Set([...STORAGE_SHADERS, ...TEXTURE_SHADERS])];
  const featuresOn = async (target) => {
    const { manifest } = await bundleOf(shaders, target);
    expect(manifest.formatVersion).toBe(2);
    const features = manifest.shaders.map((shader) => [shader.name, format2FeaturesOf([shader]).join(', ')]);
    return Object.fromEntries(features.filter(([, words]) => words));
  };
  const onWebGpu = {
    stripes: 'storage buffers in passes',
    showItem: 'storage buffers in passes',
    showPair: 'storage buffers in passes',
    warm: 'integer textures, storage textures that are read',
    integers: 'integer textures',
    fetchedDepth: 'raw reads of depth',
    sampledDepth: 'raw reads of depth',
    probes: 'cube arrays',
    exposed: 'storage buffers in passes',
  };
  expect(await featuresOn('wgsl')).toEqual(onWebGpu);
  expect(await featuresOn('msl')).toEqual({
    ...onWebGpu,
    rain: 'the sizes of storage buffers',
    stripes: 'storage buffers in passes, the sizes of storage buffers',
  });
  const atomics = shaders.filter(({ name }) => name === 'choose');
  expect((await bundleOf([dress, ...atomics], 'msl')).manifest.formatVersion).toBe(1);
});

test('the C header declares equal tables once, so a shader like the others adds only its names', async () => {
  const sizeFor = async (count) => {
    const shaders = Array.from({ length: count }, (_, index) => material(`copy${index}`, { base: unlit() }));
    return (await bundleOf(shaders, 'msl')).files.get('mordant_bundle.h').length;
  };
  expect(((await sizeFor(21)) - (await sizeFor(1))) / 20).toBeLessThan(500);
});

import { bake, f32, fullscreen, i32, lookupTable, param, sin, texture2d, uniformBlock, vec3, vec4 } from 'mordant';
import { render } from 'mordant/compiler';
import { bakedMakeup, environmentBakes, splitSumTable } from 'mordant/materials';
import { encodeTexels } from '@mordant/format';
import { beforeAll, describe, expect, test } from 'vitest';
import { face, layers, liveFace } from '../../examples/makeup.js';
import { example, Project } from '../support/project.js';
import { runtimePage } from '../support/runtime-browser.js';

/** The page's canvas has four pixels a side. */
const SIDE = 4;

const scene = uniformBlock('Scene', { group: 0, binding: 0, fields: { blue: f32 } });
const makeup = bakedMakeup('small', { baseColor: texture2d('skin', { colorSpace: 'srgb' }), layers, size: SIDE });

const tint = bake('tint', {
  width: 1,
  format: 'rgba8unorm',
  params: { red: param.float(0.2) },
  texture: { neutral: [0, 0, 0, 0] },
  texel: ({ params, read }) => vec4(params.red, read(texture2d('map')).g, scene.blue, 1),
});

const swapped = bake('swapped', { width: 1, format: 'rgba8unorm', texel: ({ read }) => read(tint.texture).bgra });

const texel = ({ uv, layer, level }) => vec4(uv, f32(layer).div(6), f32(level).add(1).div(4));
const around = (uv) => vec3(sin(uv.x.mul(7)), uv.y.mul(2).sub(1), sin(uv.x.mul(7).add(1.5)));
const { diffuse, specular } = environmentBakes((direction) => direction.mul(0.4).add(0.5), { size: 8, samples: 16 });
const volume = lookupTable('volume', {
  inputs: { x: { size: 3 }, y: { min: -1, size: 4 }, z: { max: 2, size: 5 } },
  returns: vec3,
  body: ({ x, y, z }) => vec3(x.mul(x), y.mul(y), z.div(2)),
});

/** Each bake, and how a pixel reads it. The odd sizes leave workgroups part empty. */
const CASES = [
  [
    bake('averaged', { width: 16, height: 8, format: 'rgba8unorm-srgb', texel }),
    ({ texture }, uv) => texture.sampleLevel(uv, 1),
  ],
  [
    bake('layered', {
      dimension: '2d-array',
      width: 10,
      height: 6,
      layers: 3,
      format: 'rgba8unorm-srgb',
      mipmaps: 'computed',
      texel,
    }),
    ({ texture }, uv) => texture.sampleLevel(uv, i32(uv.x.mul(3)), 1),
  ],
  [volume, (table, uv) => vec4(table.lookup({ x: uv.x, y: uv.y.mul(2).sub(1), z: uv.x.add(uv.y) }), 1)],
  [splitSumTable, (table, uv) => vec4(table.lookup({ nDotV: uv.x, roughness: uv.y }), 0, 1)],
  [diffuse, ({ texture }, uv) => texture.sampleLevel(around(uv), 0)],
  [specular, ({ texture }, uv) => texture.sampleLevel(around(uv), f32(i32(uv.x.mul(2))))],
].map(([baked, read]) => ({
  name: baked.name,
  baked,
  reader: fullscreen(`${baked.name}Reader`, { fragment: ({ uv }) => read(baked, uv) }),
}));

const SHADERS = [
  ...CASES.flatMap(({ baked, reader }) => [baked, reader]),
  fullscreen('tinted', { fragment: ({ uv }) => tint.texture.sample(uv) }),
  fullscreen('swappedReader', { fragment: ({ uv }) => swapped.texture.sample(uv) }),
  tint,
  makeup,
  face,
  liveFace,
];

/** Every texel of every layer differs, and covers by up to a half, so that each layer shows through those above it. */
const IMAGES = Object.fromEntries(
  ['skin', ...Object.keys(layers)].map((name, layer) => [
    name,
    Array.from(
      { length: 4 * SIDE * SIDE },
      (_, index) => ((index + 3) * (layer + 5) * 37) % (index % 4 === 3 ? 128 : 256),
    ),
  ]),
);

const open = runtimePage();
let page;
beforeAll(async () => void (page = await open(SHADERS)));

const largestStep = (one, other) => Math.max(...one.map((value, index) => Math.abs(value - other[index])));

describe.each(['webgl2', 'webgpu', 'webgpu-compatibility'])('a bake on %s', (backend) => {
  /** The function runs in the page. */
  const run = (use, given) =>
    page.evaluate(
      `apps.startApp('${backend}', bundles, 'Baker').then((app) => (${use})(app, ${JSON.stringify(given)}))`,
    );

  test.each(CASES)('fills $name as the CPU does', async ({ name, baked, reader }) => {
    const drawn = await run(async ({ runtime, bundle, create, frame, pixels }, bakeName) => {
      const [job, material] = [await runtime.createBake(bundle.shader(bakeName)), await create(`${bakeName}Reader`)];
      job.attach(material);
      await job.finish();
      frame((draw) => draw(material));
      return (await pixels()).flat(2);
    }, name);
    const { pixels } = render(reader, { width: SIDE, textures: { [name]: baked.evaluate() } });
    expect(largestStep(drawn, encodeTexels(pixels, 'rgba8unorm'))).toBeLessThanOrEqual(2);
  });

  test('of make-up is within 2 steps of the live layers', async () => {
    const [baked, live, bare] = await run(async ({ runtime, bundle, create, frame, pixels }, images) => {
      const job = await runtime.createBake(bundle.shader('small'));
      const faces = await Promise.all(['face', 'liveFace', 'liveFace'].map((name) => create(name)));
      for (const [name, bytes] of Object.entries(images))
        for (const reader of name === 'skin' ? [job, faces[1], faces[2]] : [job, faces[1]])
          reader.setTexture(name, { width: 4, height: 4, data: Uint8Array.from(bytes) });
      job.attach(faces[0], 'makeup');
      await job.finish();
      const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
      const attributes = {
        position: [-1, 1, 0, -1, -3, 0, 3, 1, 0],
        normal: [0, 0, 1, 0, 0, 1, 0, 0, 1],
        uv: [0, 0, 0, 2, 2, 0],
      };
      const pictures = [];
      for (const material of faces) {
        material.block('Frame').set({ viewProjection: identity, cameraPosition: [0, 0, 4], ambientColor: [1, 1, 1] });
        material.block('Draw').set({ model: identity, normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1] });
        frame((draw) => draw(material, { attributes }));
        pictures.push((await pixels()).flat(2));
      }
      return pictures;
    }, IMAGES);
    expect(largestStep(baked, live)).toBeLessThanOrEqual(2);
    expect(largestStep(bare, live)).toBeGreaterThan(50);
  });

  test('runs again only after a change, and the old texture shows until then', async () => {
    const seen = await run(async ({ runtime, bundle, create, show, made, ownTexture }) => {
      const [job, material] = [await runtime.createBake(bundle.shader('tint')), await create('tinted')];
      job.attach(material);
      const steps = [];
      const map = ownTexture(Uint8Array.of(0, 102, 0, 255));
      for (const change of [
        () => {},
        () => job.params.set({ red: 0.6 }),
        () => job.setTexture('map', map),
        () => job.block('Scene').set({ blue: 1 }),
      ]) {
        change();
        job.update();
        steps.push(await show(material));
        await job.finish();
      }
      steps.push(await show(material));
      const before = [made(), job.texture];
      job.params.set({ red: 0.6 });
      job.setTexture('map', map);
      job.update();
      await job.finish();
      const isIdle = made() === before[0] && job.texture === before[1];
      job.invalidate();
      await job.finish();
      return { steps, isIdle, isNew: job.texture !== before[1] };
    });
    // prettier-ignore
    const steps = [[0, 0, 0, 0], [51, 255, 0, 255], [153, 255, 0, 255], [153, 102, 0, 255], [153, 102, 255, 255]];
    expect(seen).toEqual({ steps, isIdle: true, isNew: true });
  });

  test('that nobody runs is an error, and not a plain colour', async () => {
    const seen = await run(async ({ runtime, bundle, create, show, pause }) => {
      const [job, material] = [await runtime.createBake(bundle.shader('tint')), await create('tinted')];
      const reported = [];
      addEventListener('error', ({ message }) => reported.push(message));
      const outcome = () => show(material).catch(({ message }) => message);
      const alone = await outcome();
      job.attach(material);
      for (let frame = 0; frame < 2; frame++) await outcome();
      await pause();
      await job.finish();
      const baked = await outcome();
      job.dispose();
      const disposed = await outcome();
      material.setTexture('tint', { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) });
      return { alone, reported, baked, disposed, loaded: await outcome() };
    });
    const refusal = 'tinted reads the bake tint. Attach a job from `createBake`, or set the baked texture.';
    expect(seen).toEqual({
      alone: refusal,
      reported: [expect.stringContaining('The bake tint is read, but has never run.')],
      baked: [51, 255, 0, 255],
      disposed: refusal,
      loaded: [1, 2, 3, 4],
    });
  });

  test('finishes the bakes that it reads first, and fails without them', async () => {
    const seen = await run(async ({ runtime, bundle, create, show }) => {
      const [first, second] = await Promise.all(
        ['tint', 'swapped'].map((name) => runtime.createBake(bundle.shader(name))),
      );
      const material = await create('swappedReader');
      second.attach(material);
      const steps = [await second.finish().catch(({ message }) => message)];
      first.attach(second);
      for (const red of [0.2, 0.6]) {
        first.params.set({ red });
        await second.finish();
        steps.push(await show(material));
      }
      return steps;
    });
    expect(seen).toEqual([
      expect.stringMatching(/^Cannot bake swapped\. swapped reads the bake tint\./),
      [0, 255, 51, 255],
      [0, 255, 153, 255],
    ]);
  });

  test('keeps its texture through a failure and frees what it made', async () => {
    const seen = await run(async ({ runtime, bundle, create, show, alive, pause }) => {
      const atFirst = alive();
      const refusal = await runtime.createBake(bundle.shader('tinted')).catch(({ message }) => message);
      const [job, material] = [await runtime.createBake(bundle.shader('tint')), await create('tinted')];
      job.attach(material);
      await job.finish();
      job.setTexture('map', { width: 2, height: 2, data: new Uint8Array(4) });
      const failure = await job.finish().catch(({ message }) => message);
      const kept = await show(material);
      job.setTexture('map', undefined);
      job.update();
      job.dispose();
      await pause();
      runtime.dispose();
      for (let turn = 0; turn < 500 && alive() > atFirst; turn++) await pause();
      return { refusal, failure, kept, leaked: alive() - atFirst };
    });
    expect(seen).toEqual({
      refusal: 'tinted is not a bake. Give it to `createMaterial`.',
      failure: expect.stringMatching(/^Cannot bake tint\. The image for map/),
      kept: [51, 255, 0, 255],
      leaked: 0,
    });
  });

  test('fails for as long as its inputs are bad, and no longer', async () => {
    const seen = await run(async ({ runtime, bundle }) => {
      const job = await runtime.createBake(bundle.shader('tint'));
      const outcome = () =>
        job.finish().then(
          () => job.texture !== undefined,
          () => 'failed',
        );
      job.setTexture('map', { width: 2, height: 2, data: new Uint8Array(4) });
      const outcomes = [await outcome(), await outcome()];
      job.invalidate();
      job.update();
      job.setTexture('map', undefined);
      return [...outcomes, await outcome()];
    });
    expect(seen).toEqual(['failed', 'failed', true]);
  });

  test('keeps up each name under which one reader has it', async () => {
    const seen = await run(async ({ runtime, bundle }) => {
      const job = await runtime.createBake(bundle.shader('tint'));
      const held = {};
      const reader = { setTexture: (name, texture) => void (held[name] = texture !== undefined) };
      for (const name of ['front', 'back']) job.attach(reader, name);
      await job.finish();
      const attached = { ...held };
      job.detach(reader);
      return [attached, held];
    });
    expect(seen).toEqual([
      { front: true, back: true },
      { front: false, back: false },
    ]);
  });

  test('comes back after a loss', async () => {
    const seen = await run(async ({ runtime, bundle, create, show, lose, restore }) => {
      const [job, material] = [await runtime.createBake(bundle.shader('tint')), await create('tinted')];
      job.attach(material);
      await job.finish();
      job.params.set({ red: 0.6 });
      job.update();
      await lose();
      const isGone = job.texture === undefined;
      await restore();
      await Promise.all([job.finish(), material.ready]);
      return [isGone, await show(material)];
    });
    expect(seen).toEqual([true, [153, 255, 0, 255]]);
  });
});

test('the C header describes the texture of a bake', () => {
  const project = new Project({
    'makeup.ts': example('makeup.ts'),
    'main.c': `#include <stdio.h>
#include "out/spirv/mordant_bundle.h"
int main(void) {
  const MordantBakeInfo *bake = mordant_find_shader(mordant_spirv_bundle(), "makeup")->bake;
  printf("%u %u %u %d", bake->width, bake->height, bake->layers, bake->format == MORDANT_BAKE_RGBA8UNORM_SRGB);
  const MordantBundleInfo *bundle = mordant_spirv_bundle();
  const MordantTextureInfo *baked = mordant_find_shader(bundle, "face")->variants->passes->textures;
  const MordantTextureInfo *plain = mordant_find_texture(mordant_find_shader(bundle, "liveFace")->variants->passes, "skin");
  printf(" %s %d %g", mordant_find_bake(bundle, baked)->name, !mordant_stand_in(bundle, baked), mordant_stand_in(bundle, plain)[0]);
  return mordant_find_shader(bundle, "face")->bake != NULL;
}`,
  });
  project.run('build', 'makeup.ts', '--out', 'out', '--target', 'spirv');
  expect(project.exec('gcc', '-Wall', '-Wextra', 'main.c').stderr).toBe('');
  expect(project.exec('./a.out')).toMatchObject({ status: 0, stdout: '1024 1024 1 1 makeup 1 1' });
});

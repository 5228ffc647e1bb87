import { base, effect, engine, f32, material, param, texture2d, uniformBlock, vec2, vec3, vec4 } from 'mordant';
import { commercialMaster, pbr } from 'mordant/materials';
import { pack } from 'mordant/runtime';
import { expect, test } from 'vitest';
import dress from '../../../examples/dress.js';
import steps from '../../../examples/steps.js';
import { bundleOf, screen } from '../../../tests/support/shaders.js';
import { analyse, compile } from './compile.js';

test('the output does not depend on the order of the input, or on what was built before', async () => {
  const first = await compile([dress, steps, commercialMaster()]);
  const second = await compile([commercialMaster(), steps, dress, dress]);
  expect(Object.keys(first.bundles)).toEqual(['msl', 'glsl-es', 'wgsl', 'spirv']);
  expect(second.bundles).toEqual(first.bundles);
});

test('the report of the dress', () => {
  expect(analyse(dress)).toMatchObject({
    formatVersion: 1,
    ok: true,
    shaders: [
      {
        name: 'dress',
        variants: [
          {
            name: 'default',
            materialTextures: 2,
            samples: { min: 2, max: 2 },
            proofs: [{ effect: 'shine', holds: true }],
            branches: [{ owner: 'tint' }],
          },
        ],
      },
    ],
  });
});

test('a failed build gives a report and no bundle', async () => {
  const { report, bundles } = await compile([steps, screen(({ uv }) => uv)]);
  expect({ ok: report.ok, bundles }).toEqual({ ok: false, bundles: {} });
  expect(report.shaders.map(({ name, variants }) => [name, variants.length])).toEqual([
    ['steps', 1],
    ['test', 0],
  ]);
});

test('a fault of our own is reported as a compiler bug, without a stack', () => {
  const broken = {
    ...steps,
    record: () => ({
      vertex: { stage: 'vertex', functions: [], body: [{ op: 'break', operands: [], origins: [] }] },
      fragment: steps.record,
    }),
  };
  expect(analyse(broken).diagnostics).toMatchObject([
    { code: 'compiler-bug', message: expect.not.stringContaining('\n    at ') },
  ]);
});

const shadowMap = texture2d('shadowMap');
const skin = uniformBlock('Skin', {
  group: 2,
  binding: 1,
  slot: 7,
  fields: { unused: f32, offset: vec3 },
  offsets: { offset: 32 },
});

const studio = engine('studio', {
  attributes: { position: vec3, weight: f32, uv: vec2 },
  textures: [texture2d('unusedTable'), shadowMap],
  options: ['skinning'],
  vertex: ({ attributes, options }) => ({
    position: options.includes('skinning')
      ? attributes.position.add(skin.offset.mul(attributes.weight))
      : attributes.position,
    normal: vec3(0, 0, 1),
    tangent: vec4(1),
    uv: attributes.uv,
  }),
  project: ({ position }) => vec4(position, 1),
  view: () => vec3(0, 0, 1),
  light: ({ geometry, direct }) => direct({ direction: vec3(0, 0, 1), color: shadowMap.sample(geometry.uv).rgb }),
});

const outlined = base('outlined', {
  params: { width: param.float(0.01), color: param.color('#ff0000') },
  surface: ({ params }) => ({ albedo: params.color }),
  direct: ({ surface, light }) => surface.albedo.mul(light.color),
  passes: {
    outline: {
      state: { cull: 'front', depthBias: { slope: 1.5 }, stencil: { compare: 'not-equal', reference: 1 } },
      vertex: ({ params, vertex }) => void (vertex.position = vertex.position.add(vertex.normal.mul(params.width))),
      fragment: () => vec4(0, 0, 0, 1),
    },
  },
});

const masked = (name, mask) =>
  effect(name, {
    params: { amount: param.float(0.25) },
    masks: [mask],
    apply: ({ params, masks, surface }) =>
      void (surface.emissive = surface.emissive.add(masks[mask].mul(params.amount))),
  });

const hero = material('hero', {
  engine: studio,
  base: outlined,
  effects: [masked('flow', 'flow'), masked('glow', 'glow')],
  masks: { glow: { texture: 0, channel: 'a' } },
  tiers: { high: {}, low: { without: ['flow'] } },
  options: [[], ['skinning']],
});

test('files are named by shader, variant, pass and stage', async () => {
  const { files } = await bundleOf(hero, 'msl');
  const expected = ['high', 'high-skinning', 'low', 'low-skinning'].flatMap((variant) =>
    ['vertex', 'fragment', 'outline.vertex', 'outline.fragment'].map((rest) => `hero.${variant}.${rest}.metal`),
  );
  expect([...files.keys()]).toEqual([...expected, 'hero.params', 'mordant_bundle.h', 'index.ts', 'manifest.json']);
  expect(files.get('hero.low.fragment.metal')).not.toContain('flow');
  expect(files.get('hero.low.outline.vertex.metal')).toContain('[[position, invariant]]');
});

test("the manifest keeps the engine's contract, and one channel map for all tiers", async () => {
  const [{ masks, variants }] = (await bundleOf(hero, 'msl')).manifest.shaders;
  expect(masks).toEqual([
    { name: 'flow', texture: 'masks0', channel: 'r' },
    { name: 'glow', texture: 'masks0', channel: 'a' },
  ]);
  const [main, outline] = variants[1].passes;
  expect(main).toMatchObject({
    attributes: [
      { name: 'position', location: 0 },
      { name: 'weight', location: 1, type: 'f32' },
      { name: 'uv', location: 2 },
    ],
    vertexBufferSlot: 30,
    blocks: [
      { name: 'Material', owner: 'material', group: 1, binding: 0 },
      {
        name: 'Skin',
        owner: 'host',
        group: 2,
        binding: 1,
        slot: 7,
        stages: ['vertex'],
        byteLength: 48,
        members: [
          { name: 'unused', offset: 0 },
          { name: 'offset', offset: 32 },
        ],
      },
    ],
    textures: [
      { name: 'shadowMap', owner: 'engine', group: 0, binding: 1 },
      { name: 'masks0', owner: 'material', group: 1, sampler: 'linearRepeat' },
    ],
  });
  expect(variants[0].passes[0].attributes.map(({ location }) => location)).toEqual([0, 2]);
  expect(outline).toMatchObject({
    textures: [],
    state: {
      cull: 'front',
      depthBias: { constant: 0, slope: 1.5 },
      stencil: { back: { compare: 'not-equal' }, reference: 1 },
    },
  });
});

test('tiers share parameter values, not bytes', async () => {
  const manifest = JSON.parse((await bundleOf(hero, 'wgsl')).files.get('manifest.json'));
  const values = { outlined: { color: [1, 0.5, 0], width: 2 }, flow: { amount: 3 }, glow: { amount: 4 } };
  const floats = (variant) =>
    [...new Float32Array(pack(manifest, 'hero', values, variant))].map((value) => Number(value.toFixed(4)));
  expect(floats('high')).toEqual([1, 0.214, 0, 2, 3, 4, 0, 0]);
  expect(floats('low')).toEqual([1, 0.214, 0, 2, 4, 0, 0, 0]);
});

test('entry points are distinct across a Metal bundle', async () => {
  const tiered = (name, tier) => material(name, { base: pbr(), tiers: { [tier]: {} } });
  const { manifest } = await bundleOf([tiered('a_b', 'c'), tiered('a', 'b_c'), tiered('a-b', 'c')], 'msl');
  expect(new Set(manifest.shaders.map(({ variants }) => variants[0].passes[0].stages.vertex.entryPoint)).size).toBe(3);
});

import { readFileSync } from 'node:fs';
import {
  base,
  effect,
  evaluateEffect,
  f32,
  mat3,
  material,
  param,
  texture2d,
  uniformBlock,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { analyse } from 'mordant/compiler';
import { defaultEngine, pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { flatEngine } from '../../../../tests/support/flat-engine.js';
import { bundleOf, faultsOf } from '../../../../tests/support/shaders.js';

const plain = base('plain', { surface: () => ({}), direct: ({ light }) => light.color });
const having = (definition, more = {}) =>
  material('test', { engine: flatEngine(), base: plain, effects: [effect('own', definition)], ...more });
const emitting = (pick) => ({ apply: (pixel) => void (pixel.surface.emissive = pick(pixel)) });
const here = { file: import.meta.filename };
const manifestOf = async (shader) => (await bundleOf(shader, 'wgsl')).manifest.shaders[0];

test.each([
  [{ varyings: { crest: f32 } }, 'Nothing assigns to these `varyings`.'],
  [{ varyings: { turn: mat3 }, vertex() {} }, 'Varying `turn` must be a scalar or vector'],
  [{ varyings: ['crest'], vertex() {} }, 'A list of varyings takes an object'],
  [{ varyings: { crest: f32 }, vertex: ({ varyings }) => void (varyings.crets = 1) }, 'has no field `crets`'],
  [{ varyings: { crest: f32 }, vertex: ({ varyings }) => void (varyings.crest = vec2(1)) }, '`crest` must be f32'],
  [{ direct: ({ surface }) => void (surface.albedo = 0) }, "An effect's `direct` cannot set `surface.albedo`"],
  [{ direct: ({ light }) => light.color }, '`own`'],
  [{ direct: ({ light }) => void (light.color *= 2) }, '`light.color` cannot be assigned to'],
  [{ apply: ({ geometry }) => void (geometry.uv += 1) }, '`geometry.uv` cannot be assigned to'],
  [
    { varyings: { crest: f32 }, vertex() {}, apply: ({ varyings }) => void (varyings.crest = 1) },
    '`varyings.crest` cannot',
  ],
  [{ addsFields: { albedo: f32 } }, 'needs the surface field `albedo: f32`, but it is vec3<f32>'],
  [emitting(({ sceneColor }) => sceneColor(vec3(1))), 'The place of `sceneColor` must be vec2'],
])('a faulty effect is refused at its line: %#', (definition, message) => {
  expect(faultsOf(() => having(definition))).toMatchObject([
    { message: expect.stringContaining(message), position: here },
  ]);
});

test.each([
  ['sceneColor', ({ sceneColor }) => sceneColor()],
  ['sceneDepth', ({ sceneDepth }) => sceneDepth()],
  ['modelMatrix', ({ modelMatrix }) => modelMatrix().at(0).xyz],
  ['viewMatrix', ({ viewDepth }) => viewDepth()],
  ['objectNormal', ({ geometry }) => geometry.objectNormal],
])('an engine without `%s` fails only the effect that needs it', (name, pick) => {
  const lacking = { sceneColor: undefined, sceneDepth: undefined, modelMatrix: undefined, viewMatrix: undefined };
  const engine = flatEngine({ ...lacking, attributes: { position: vec3 } });
  expect(
    faultsOf(() =>
      having(
        emitting(({ geometry }) => ({ ...geometry }).objectPosition),
        { engine },
      ),
    ),
  ).toEqual([]);
  expect(faultsOf(() => having(emitting(pick), { engine }))).toMatchObject([
    { code: 'missing-hook', message: expect.stringContaining(`\`${name}\``), position: here },
  ]);
});

test("what nothing reads costs no varying, and an engine's varying may be named `objectPosition`", async () => {
  const { vertex } = flatEngine().definition;
  const engine = flatEngine({
    vertex: (inputs) => ({ ...vertex(inputs), varyings: { objectPosition: inputs.attributes.position } }),
    light: ({ varyings }) => varyings.objectPosition,
  });
  const unread = { varyings: { crest: f32 }, vertex: ({ varyings }) => void (varyings.crest = 1) };
  const { files, manifest } = await bundleOf(having(unread, { engine }), 'wgsl');
  const code = files.get(manifest.shaders[0].variants[0].passes[0].stages.vertex.file);
  expect(code.match(/@location\(\d+\) \w+/g)).toEqual(['@location(0) position', '@location(0) objectPosition']);
});

test.each([
  [({ direct }) => direct({ direction: vec2(1) * 2, color: 1 }), "A light's `direction` must be vec3"],
  [({ ambient }) => ambient({ diffuse: (normal) => normal.xy * 2 }), 'The result of `diffuse` must be vec3'],
])('a formula of the wrong size does not pass from an engine to a base: %#', (light, message) => {
  const lit = base('lit', { extends: plain, ambient: ({ environment, view }) => environment.diffuse(view) });
  expect(faultsOf(() => material('test', { engine: flatEngine({ light }), base: lit }))).toMatchObject([
    { message: expect.stringContaining(message), position: here },
  ]);
});

test('of two effects that add one field with different types, the later is refused', () => {
  const effects = [effect('first', { addsFields: { glint: f32 } }), effect('second', { addsFields: { glint: vec3 } })];
  expect(faultsOf(() => material('test', { engine: flatEngine(), base: plain, effects }))).toMatchObject([
    { message: 'Effect `second` needs the surface field `glint: vec3<f32>`, but it is f32.' },
  ]);
});

test('`evaluateEffect` refuses the formula that a build refuses', () => {
  const own = effect('own', {
    ambient: ({ environment, uv, response }) => void (response.color = environment.diffuse(uv * 2)),
  });
  expect(() => evaluateEffect(own)).toThrow('Argument 1 of `diffuse` must be vec3');
});

describe('the proof', () => {
  const map = texture2d('map');
  const claiming = (definition, more) => faultsOf(() => having({ parasitic: true, ...definition }, more));
  const engine = flatEngine({ textures: [map], sceneColor: ({ uv }) => map.sample(uv).rgb });

  test('holds for an effect that only scales the response', () => {
    const ramped = base('ramped', { surface: () => ({}), direct: ({ light }) => map.sample(light.direction.yz).rgb });
    expect(claiming({ direct: ({ response }) => void (response.color *= 2) }, { base: ramped })).toEqual([]);
  });

  test.each([
    [
      'a sample for each light',
      { direct: ({ light, response }) => void (response.color = map.sample(light.direction.yz).rgb) },
    ],
    ['a read of the scene', emitting(({ sceneColor }) => sceneColor())],
    [
      'a sample for a varying',
      {
        varyings: { height: f32 },
        vertex: ({ vertex, varyings }) => void (varyings.height = map.sampleLevel(vertex.uv, 0).r),
        ...emitting(({ varyings }) => varyings.height),
      },
    ],
  ])('fails for %s', (_, definition) => {
    expect(new Set(claiming(definition, { engine }).map(({ code }) => code))).toEqual(new Set(['not-parasitic']));
  });

  const reads = [({ sceneColor }) => sceneColor(), ({ environment, view }) => environment.specular(view, 0)];
  test.each(reads)("points at the call that made the library's engine sample: %#", (read) => {
    const own = defaultEngine({ scene: true, imageLighting: true });
    const faults = claiming({ ambient: (pixel) => void (pixel.response.color += read(pixel)) }, { engine: own });
    const lines = readFileSync(here.file, 'utf8').split('\n');
    expect(lines[faults[0].position.line - 1]).toContain('const reads');
  });
});

describe('a base that extends another', () => {
  const glass = pbr({ alpha: 'blend', castsShadow: true });

  test("keeps that one's engine, parameters and passes, and lays its own state over them", async () => {
    const tinted = base('tinted', {
      extends: glass,
      params: { tint: param.float(1) },
      surface: ({ inherited, params }) => ({ albedo: inherited.albedo * params.tint }),
      passes: { depth: { fragment: () => ({}) }, main: { state: { cull: 'front' } }, last: {} },
    });
    const { parameters, variants } = await manifestOf(material('test', { base: tinted }));
    expect(parameters.fields.map(({ name }) => name)).toEqual(['pbr', 'tinted']);
    expect(variants[0].passes.map(({ name, state }) => [name, state.cull, state.blend !== null])).toEqual([
      ['depth', 'back', false],
      ['main', 'front', true],
      ['shadow', 'back', false],
      ['last', 'back', false],
    ]);
  });

  test("is not warned of that one's fields and parameters, which it cannot remove", () => {
    const flat = base('flat', { extends: pbr(), direct: ({ light }) => light.color, ambient: () => vec3(0) });
    expect(analyse(material('test', { base: flat }), { lint: true, instrumented: true })).toMatchObject({
      ok: true,
      warnings: [],
    });
  });

  test.each([
    [() => base('own', { extends: pbr }), '`extends` cannot be'],
    [() => base('pbr', { extends: glass }), 'more than one base or effect named `pbr`'],
    [() => base('own', { extends: glass, fields: { fur: f32 } }), '`fur: f32`, which base `pbr` does not have'],
    [() => base('own', { extends: glass, surface: () => ({ sheen: vec2(1) }) }), '`sheen` must be vec3'],
    [() => base('own', { extends: glass, direct: ({ inherited }) => inherited({ lihgt: 1 }) }), 'no option `lihgt`'],
    [
      () => base('own', { extends: glass, ambient: ({ inherited }) => inherited({ surface: { albdo: 1 } }) }),
      '`albdo`',
    ],
    [
      () => base('own', { extends: base('old', { engine: defaultEngine(), surface: () => ({ emisive: vec3(1) }) }) }),
      '`emisive`',
    ],
  ])('is refused for a mistake: %#', (declare, message) => {
    expect(faultsOf(() => material('test', { base: declare() }))).toMatchObject([
      { message: expect.stringContaining(message), position: here },
    ]);
  });
});

test("an effect that replaces the albedo raises no lint for the library's colour, but one for its own parameter", () => {
  const paint = effect('paint', {
    params: { spare: param.float(1) },
    apply: ({ surface }) => void (surface.albedo = 1),
  });
  const { warnings } = analyse(material('test', { base: pbr(), effects: [paint] }), { lint: true, instrumented: true });
  expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('`paint.spare`')]);
});

describe("a tier's engine", () => {
  const tiers = { high: {}, low: { engine: defaultEngine() } };
  const engine = defaultEngine({ shadows: true, imageLighting: true });

  test("brings only its own textures, and none counts as the material's", () => {
    const { variants } = analyse(material('test', { base: pbr(), engine, tiers }), { instrumented: true }).shaders[0];
    expect(variants.map(({ textures }) => textures.map(({ owner }) => owner))).toEqual([Array(4).fill('engine'), []]);
  });

  test('must know the options, and be an engine', () => {
    const declare = (low) => () => material('test', { base: pbr(), options: [['skinning']], tiers: { high: {}, low } });
    expect(faultsOf(declare({ engine: flatEngine() }))[0].message).toContain('Engine `flat` has no set of options');
    expect(faultsOf(declare({ engine: defaultEngine }))[0].message).toContain('`engine` cannot be');
  });
});

describe('a block that states no binding', () => {
  const weather = uniformBlock('Weather', { fields: { rain: f32 } });
  const wet = material('test', {
    base: pbr(),
    effects: [
      effect(
        'wet',
        emitting(() => weather.rain),
      ),
    ],
  });

  test("is the host's, at a free binding of the frame's group", async () => {
    // The engine keeps binding 1 for its morph targets.
    const { blocks } = (await manifestOf(wet)).variants[0].passes[0];
    expect(blocks.filter(({ group }) => group === 0).map(({ name, owner, binding }) => [name, owner, binding])).toEqual(
      [
        ['Frame', 'host', 0],
        ['Weather', 'host', 2],
      ],
    );
  });

  test('cannot state half of one', () => {
    expect(() => uniformBlock('Weather', { group: 0, fields: { rain: f32 } })).toThrow('needs `binding`');
  });
});

test('`evaluateEffect` runs every callback', () => {
  const coat = effect('coat', {
    varyings: { height: f32 },
    addsFields: { coat: f32 },
    vertex: ({ varyings, geometry, modelMatrix }) =>
      void (varyings.height = (modelMatrix() * vec4(geometry.objectPosition, 1)).y),
    apply: ({ surface, varyings, sceneDepth }) => void (surface.coat = varyings.height + sceneDepth()),
    direct: ({ surface, light, response }) => void (response.color += light.color * surface.coat),
    ambient: ({ view, environment, response }) => void (response.color *= environment.diffuse(view)),
  });
  const inputs = {
    geometry: { objectPosition: [0, 3, 0] },
    modelMatrix: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1],
    sceneDepth: 10,
    light: { color: [1, 2, 0] },
    environment: [3, 4, 5],
    response: [1, 1, 2],
  };
  expect(evaluateEffect(coat, inputs)).toMatchObject({
    varyings: { height: 7 },
    surface: { coat: 17 },
    direct: [18, 35, 2],
    ambient: [3, 4, 10],
  });
});

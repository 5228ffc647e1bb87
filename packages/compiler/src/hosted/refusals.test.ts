import { readFileSync } from 'node:fs';
import type { Host } from '@mordant/ir';
import {
  base,
  discard,
  effect,
  engine,
  f32,
  fn,
  fullscreen,
  loop,
  material,
  mix,
  param,
  saturate,
  select,
  storageBuffer,
  texture2d,
  uniformBlock,
  uniformIf,
  variable,
  vec3,
  vec4,
  when,
} from 'mordant';
import { defaultEngine, dye, pbr, silk, toon } from 'mordant/materials';
import { threeEngine } from 'mordant/three';
import { describe, expect, test } from 'vitest';
import { ANY_HOST, exported, twoLights } from '../../../../tests/support/hosted.js';
import { analyse } from '../compile.js';
import { compileForHost } from './compile-for-host.js';

const LINES = readFileSync(import.meta.filename, 'utf8').split('\n');

const withLine = ({ message, position }) => ({ message, line: LINES[position.line - 1].trim() });

const faultsOf = (shader, host: Host = ANY_HOST) => compileForHost(shader, host).report.diagnostics.map(withLine);

const onPbr = (...effects) => material('subject', { base: pbr(), effects });

const refusal = (part: string, need: string, line: string) => [
  {
    message: expect.stringMatching(new RegExp(`^${part} needs .*${need}.*, which Godot does not have\\.$`)),
    line: expect.stringContaining(line),
  },
];

describe('a `finish`', () => {
  const params = { on: param.toggle(true), share: param.float(0.5) };
  const finishing = (finish) => onPbr(effect('last', { params, finish }));
  const brighter = fn('brighter', { params: { color: vec3 }, returns: vec3, body: ({ color }) => vec3(color + 0.1) });

  test.each([
    ({ lit }) => void (lit.color -= 0.1),
    ({ lit }) => void (lit.color = brighter({ color: lit.color })),
    ({ lit, params: { share } }) => void (lit.color = mix(lit.color, lit.color + 1, share)),
    ({ lit, uv }) => void (lit.color = select(uv.x > 0.5, lit.color, lit.color + 1)),
    ({ lit }) => void (lit.color = vec3(lit.color.r + 1, lit.color.gb)),
    ({ lit, uv }) => loop(9, () => void (lit.color += uv.x)),
  ])('that only adds becomes emission: %s', (finish) => {
    expect(exported(finishing(finish))[0].passes[0].lighting).toBe('standard');
  });

  test('that ignores the light leaves the pass unlit', () => {
    const [{ lighting, surface }] = exported(finishing(({ lit, uv }) => void (lit.color = vec3(uv, 0))))[0].passes;
    expect([lighting, Object.keys(surface.outputs)]).toEqual(['none', ['emissive', 'alpha']]);
  });

  test.each([
    ['*= 0.5', ({ lit }) => void (lit.color *= 0.5)],
    ['+= lit', ({ lit }) => void (lit.color += lit.color)],
    ['1 - lit', ({ lit }) => void (lit.color = 1 - lit.color)],
    ['bgr', ({ lit }) => void (lit.color = lit.color.bgr)],
    ['saturate', ({ lit }) => void (lit.color = saturate(lit.color))],
    ['mix', ({ lit, params: { share } }) => void (lit.color = mix(lit.color, vec3(1), share))],
    ['uniformIf', ({ lit, params: { on } }) => uniformIf(on, () => void (lit.color = vec3(1)))],
    ['discard', ({ lit }) => when(lit.color.r > 1, discard)],
    ['alpha', ({ lit, surface }) => void (surface.alpha = lit.color.r)],
    ['loop', ({ lit, params: { share } }) => loop(9, (i) => when(f32(i) > share, () => void (lit.color = vec3(1))))],
  ])('is refused at its line if it does more: %s', (line, finish) => {
    const shader = material('subject', {
      base: pbr({ alpha: 'blend' }),
      effects: [effect('last', { params, finish })],
    });
    expect(faultsOf(shader)).toEqual(refusal('Effect `last`', 'lit colour', line));
  });
});

test('a pass that scales the lit colour, lights twice or draws to two targets is refused by its base', () => {
  const drawing = (fragment) =>
    material('subject', { base: base('odd', { extends: pbr(), passes: { main: { fragment } } }) });
  expect(faultsOf(drawing(({ shade, uv }) => vec4(shade() * uv.x, 1)))).toEqual(
    refusal('Base `odd`', 'lit colour', 'uv.x'),
  );
  expect(faultsOf(drawing(({ shade }) => vec4(shade(), shade().r)))).toEqual(refusal('Base `odd`', 'twice', "'odd'"));
  expect(faultsOf(drawing(() => ({ colors: [vec4(1), vec4(0)] })))).toEqual(refusal('Base `odd`', 'targets', "'odd'"));
});

test('a light cannot discard a pixel', () => {
  const cut = effect('cut', { direct: ({ light }) => when(light.color.r > 1, discard) });
  expect(faultsOf(onPbr(cut))).toEqual(refusal('Effect `cut`', 'one light to discard', 'light.color.r > 1'));
});

test('blocks and buffers are refused where they are read, unless that code is dead', () => {
  const weather = uniformBlock('Weather', { fields: { wetness: f32 } });
  const heights = storageBuffer('heights', { element: f32 });
  const wet = effect('wet', { apply: ({ surface }) => void (surface.roughness *= weather.wetness) });
  const high = effect('high', { vertex: ({ vertex }) => void (vertex.position += heights.get(0)) });
  const idle = effect('idle', { apply: () => void variable(weather.wetness * 2) });
  expect(faultsOf(onPbr(wet))).toEqual(refusal('Effect `wet`', '`Weather`', 'weather.wetness'));
  expect(faultsOf(onPbr(high))).toEqual(refusal('Effect `high`', 'storage buffers', 'heights.get'));
  expect(faultsOf(onPbr(idle))).toEqual([]);
});

test("what a host says that it lacks is an error at the author's line", () => {
  const lacksFor: Host['lacksFor'] = (instruction, inFunction) =>
    instruction.op === 'load' && instruction.variable.name === 'time' ? `a clock in ${inFunction}` : undefined;
  const blink = effect('blink', { apply: ({ surface, time }) => void (surface.emissive += time()) });
  expect(faultsOf(onPbr(blink), { ...ANY_HOST, lacksFor })).toEqual(
    refusal('Effect `blink`', 'a clock in surface', 'time()'),
  );
  const lacksForPass: Host['lacksForPass'] = ({ state }) => (state.cull === 'front' ? 'front culling' : undefined);
  const outlined = material('subject', { base: toon() });
  expect(faultsOf(outlined, { ...ANY_HOST, lacksForPass })).toEqual(
    refusal('Base `toon`', 'culling for its pass `outline`', 'toon()'),
  );
});

test('a shader that is no material gets a warning, or an error if it is alone', () => {
  const screen = fullscreen('screen', { fragment: () => vec4(1) });
  const message = '`screen` is not a material, so it is not exported to Godot.';
  expect(compileForHost(screen, ANY_HOST).report).toMatchObject({ ok: false, diagnostics: [{ message }] });
  expect(compileForHost([screen, onPbr()], ANY_HOST)).toMatchObject({
    report: { ok: true, warnings: [{ message }] },
    materials: [{}],
  });
});

describe("a material's engines", () => {
  const warningsOf = (definition) =>
    compileForHost(material('subject', { base: pbr(), ...definition }), ANY_HOST).report.warnings.map(
      ({ message }) => message,
    );
  const own = engine('own', { ...twoLights.definition, replaceable: false, options: ['wet', 'skinning'] });

  test("are replaced, with a warning unless they say that they do only a game engine's work", () => {
    expect(warningsOf({ engine: defaultEngine({ shadows: true, fog: true, toneMapping: 'aces' }) })).toEqual([]);
    expect(warningsOf({ engine: threeEngine() })).toEqual([]);
    expect(warningsOf({ tiers: { high: {}, low: { engine: own } } })).toEqual([
      expect.stringContaining('Engine `own` is not exported'),
    ]);
  });

  test('lose the colours of their instances with a warning, if an effect reads them', () => {
    const options = [[], ['instancing']];
    expect(warningsOf({ options, effects: [dye()] })).toEqual([
      expect.stringContaining('`dye` reads the colours of each instance'),
    ]);
    expect(warningsOf({ options, effects: [dye({ perInstance: false })] })).toEqual([]);
    expect(warningsOf({ effects: [dye()] })).toEqual([]);
  });

  test("leave a variant for each tier, and for each set of options that changes the material's own code", () => {
    const wet = effect('wet', {
      apply: ({ surface, options }) => void (surface.roughness *= options.includes('wet') ? 0.5 : 1),
    });
    const shader = material('subject', {
      engine: own,
      base: pbr(),
      effects: [wet],
      tiers: { high: {}, low: { without: [wet] } },
      options: [['skinning'], [], ['wet'], ['wet', 'skinning']],
    });
    expect(exported(shader).map(({ variant }) => variant.name)).toEqual(['high', 'high-wet', 'low']);
  });

  test('may be missing, which only a build minds', () => {
    const bare = material('bare', { base: base('plain', { surface: () => ({}), unlit: () => vec3(1) }) });
    expect(compileForHost(bare, ANY_HOST).report).toMatchObject({ ok: true, warnings: [] });
    expect(analyse(bare).diagnostics.map(withLine)).toEqual([
      { message: '`engine` cannot be undefined.', line: expect.stringContaining("material('bare'") },
    ]);
  });

  test('need not have what the host has', () => {
    const glass = effect('glass', { apply: ({ surface, sceneColor }) => void (surface.emissive += sceneColor()) });
    expect(exported(onPbr(glass))[0].textures).toEqual([]);
  });
});

test("a base has the host's own model only while it claims so, and nothing changes its response", () => {
  const lightingOf = (surface, ...effects) =>
    exported(material('subject', { base: surface, effects }))[0].passes[0].lighting;
  const tinted = effect('tinted', { direct: ({ response }) => void (response.color *= 0.5) });
  expect([
    lightingOf(base('painted', { extends: pbr(), surface: ({ uv }) => ({ roughness: uv.x }) })),
    lightingOf(base('furry', { extends: pbr(), surface: () => ({ sheen: vec3(0.2) }) })),
    lightingOf(base('dim', { extends: pbr(), direct: ({ inherited }) => inherited() * 0.5 })),
    lightingOf(pbr(), silk()),
    lightingOf(pbr(), tinted),
  ]).toEqual(['standard', 'own', 'own', 'own', 'own']);
  const misspelt = base('misspelt', { extends: pbr(), standardModel: { unless: ['shene'] } });
  expect(faultsOf(material('subject', { base: misspelt }))).toMatchObject([
    { message: 'The surface has no field `shene`.' },
  ]);
});

test('a function lists only what it reads and changes, and each parameter is a uniform with its value', () => {
  const [{ uniforms, textures, passes }] = exported(
    material('subject', {
      base: pbr({ baseColor: texture2d('cloth', { colorSpace: 'srgb' }) }),
      effects: [dye({ regions: 2 })],
    }),
  );
  const [{ vertex, surface }] = passes;
  expect([vertex.module.body, Object.keys(surface.inputs)]).toEqual([[], ['normal', 'uv']]);
  expect(surface.constants).toEqual({ occlusion: [1], specular: [1], emissive: [0, 0, 0], alpha: [1] });
  expect(textures.map(({ texture }) => [texture.name, texture.colorSpace])).toEqual([
    ['cloth', 'srgb'],
    ['masks0', 'linear'],
  ]);
  const described = uniforms.map(({ variable: { name, type }, valueIn }) => [
    name,
    type.name,
    valueIn({ dye: { regions: [{ color: '#ff0000' }] } }),
  ]);
  expect(described).toEqual(
    expect.arrayContaining([
      ['pbr_roughness', 'f32', 0.6],
      ['dye_enabled', 'bool', true],
      ['dye_regions_count', 'i32', 1],
      ['dye_regions_color', expect.stringContaining('2'), ['#ff0000', expect.anything()]],
    ]),
  );
});

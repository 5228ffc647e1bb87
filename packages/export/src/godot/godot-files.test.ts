import { compileForHost } from '@mordant/compiler';
import { HOSTS } from '@mordant/targets';
import { base, effect, mat2x3, material, param, texture2d, textureCube, vec3 } from 'mordant';
import { commercialMaster, defaultEngine, dye, hair, pbr, toon, unlit } from 'mordant/materials';
import { expect, test } from 'vitest';
import { godotFiles } from './godot-files.js';

const compiled = (shader) => compileForHost([shader], HOSTS.godot, { instrumented: true, verify: true });

function filesOf(shader) {
  const { report, materials } = compiled(shader);
  expect(report.diagnostics).toEqual([]);
  const files = godotFiles(materials[0], (path) => new TextEncoder().encode(path));
  expect(new Set(files.map(({ path }) => path.toLowerCase())).size).toBe(files.length);
  return Object.fromEntries(files.map(({ path, contents }) => [path, contents]));
}

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

test('each tier has a shader, and a material for the defaults and for each preset', () => {
  const files = filesOf(commercialMaster({ name: 'coat', presets: { low: { glow: { intensity: 3 } } } }));
  const tiers = ['', '.medium', '.low'];
  expect(Object.keys(files).filter((path) => !path.includes('/textures/'))).toEqual(
    tiers.flatMap((tier) => [`coat${tier}.gdshader`, `coat${tier}.tres`, `coat/low${tier}.tres`]),
  );
  expect(files['coat/low.medium.tres']).toContain('[ext_resource type="Shader" path="../coat.medium.gdshader"');
  expect(files['coat/low.tres']).toContain('shader_parameter/glow_intensity = 3.0\n');
  expect(files['coat.gdshader'].match(/(?<=^group_uniforms )\w+/gm)).toEqual(
    'textures pbr dye silk shine glow flow'.split(' '),
  );
  expect(files['coat.low.gdshader']).not.toContain('flow');
});

test('parameters have their hints and defaults', () => {
  const shader = filesOf(material('plain', { base: pbr({ baseColor }), effects: [dye({ regions: 2 })] }))[
    'plain.gdshader'
  ];
  for (const line of [
    'uniform sampler2D baseColor : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;',
    'uniform vec4 pbr_color : source_color = vec4(1.0, 1.0, 1.0, 1.0);',
    'uniform float pbr_roughness : hint_range(0.0, 1.0, 0.001) = 0.6;',
    'uniform bool dye_enabled = true;',
    'uniform int dye_regions_count : hint_range(0, 2) = 0;',
    'uniform vec3 dye_regions_color[2] : source_color;',
  ])
    expect(shader).toContain(line);
  expect(shader).not.toMatch(/void light|void vertex|ALPHA/);
});

test('further passes are a chain of materials, and a depth pre-pass is part of its own', () => {
  const outlined = filesOf(material('ink', { base: toon({ castsShadow: true }) }));
  expect(Object.keys(outlined)).toEqual(['ink.gdshader', 'ink.outline.gdshader', 'ink.tres']);
  expect(outlined['ink.tres']).toContain('next_pass = SubResource("pass1")');
  expect(outlined['ink.gdshader']).toContain('void light()');
  const layered = filesOf(material('wig', { base: hair({ baseColor, alpha: 'layered' }) }));
  expect(Object.keys(layered)).toEqual(['wig.gdshader', 'wig.fringe.gdshader', 'wig.tres']);
  expect(layered['wig.gdshader']).toContain('discard;');
});

test('names stay text, and no two make one file', () => {
  const passes = { main: {}, low: {}, last: {} };
  const presets = { '../../x': {}, '/x': {}, '/X': {}, nul: {}, '"]\n[resource]': {} };
  const paint = base('p;\n*/', {
    surface: () => ({}),
    params: { 'x"\n': param.float(1) },
    unlit: ({ params }) => vec3(params['x"\n']),
    passes,
  });
  const files = filesOf(
    material('odd', { engine: defaultEngine(), base: paint, presets, tiers: { high: {}, low: {} } }),
  );
  expect(Object.keys(files)).toHaveLength(2 * (3 + 1 + 5));
  expect(Object.keys(files).filter((path) => !/^odd(?:\/(?!nul\.)\w+)?(?:\.\w+)+$/.test(path))).toEqual([]);
  expect(files['odd.gdshader']).not.toMatch(/"|\*\//);
  expect(files['odd.low.gdshader']).toContain('tier low, pass main');
  expect(files['odd.tres']).toMatch(/^shader_parameter\/\w+ = 1\.0$/m);
});

test("a preset's images are copied once each, with settings that keep their texels", () => {
  const withImage = (path) => ({ $textures: { baseColor: path } });
  const presets = { a: withImage('a/skin.png'), again: withImage('a/skin.png'), b: withImage('../b/skin.png') };
  const files = filesOf(material('doll', { base: unlit({ baseColor }), presets }));
  const copies = ['doll/textures/skin.png', 'doll/textures/skin_2.png'];
  expect(copies.map((path) => new TextDecoder().decode(files[path]))).toEqual(['a/skin.png', '../b/skin.png']);
  expect(files['doll/again.tres']).toContain('path="textures/skin.png"');
  expect(files['doll/textures/skin.png.import']).toContain('fix_alpha_border=false');
});

const reading = (valueOf, rest) =>
  material('test', {
    base: unlit({ baseColor }),
    effects: [effect('odd', { apply: (pixel) => void (pixel.surface.albedo = vec3(valueOf(pixel))) })],
    ...rest,
  });

test('an image that Godot cannot import is an error that names the preset', () => {
  const tiff = reading(({ surface }) => surface.albedo, { presets: { old: { $textures: { baseColor: 'a.tif' } } } });
  expect(() => filesOf(tiff)).toThrow(/preset `old` of `test`.*`baseColor`.*"a.tif"/);
  const sky = textureCube('sky');
  const faces = reading(({ view }) => sky.sample(view).rgb, {
    presets: { day: { $textures: { sky: Array(6).fill('a.png') } } },
  });
  expect(() => filesOf(faces)).toThrow(/preset `day`.*layers/);
});

const band = texture2d('band', { wrap: ['repeat', 'clamp-to-edge'] });

test.each([
  ['matrices that are not square', ({ uv, view }) => mat2x3(view, view.zxy).mul(uv)],
  ['samples with an offset', ({ uv }) => baseColor.sample(uv, { offset: [1, 0] }).rgb],
  ['gathers', ({ uv }) => baseColor.gather(uv).rgb],
  ['repeats along only some axes', ({ uv }) => band.sample(uv).rgb],
])('it refuses by name: %s', (lacked, valueOf) => {
  const [{ message }] = compiled(reading(valueOf)).report.diagnostics;
  for (const part of [lacked, 'odd', 'Godot']) expect(message).toContain(part);
});

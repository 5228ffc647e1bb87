import { material, texture2d } from 'mordant';
import { analyse } from 'mordant/compiler';
import * as library from 'mordant/materials';
import { expect, test } from 'vitest';

const { commercialMaster, defaultEngine, dye, flow, glow, hair, overlays, pbr, shine, silk, sway, toon, unlit } =
  library;
const { animeFace, clearCoat, dissolve, eye, matcap } = library;

const map = texture2d('map', { colorSpace: 'linear' });
const surface = { baseColor: map, normal: map, vertexColor: true, doubleSided: true, castsShadow: true };
const engine = defaultEngine({ shadows: true, pointLights: true, imageLighting: true, fog: true, toneMapping: 'aces' });
const options = [[], ['morphing', 'skinning', 'instancing']];
const layers = {
  plain: {},
  swirl: { hueShift: true, scrolls: true, warp: 'radial', ramp: ['#000', '#fff'] },
};

const BASES = {
  'plain pbr': pbr(),
  pbr: pbr({ ...surface, orm: map, occlusion: map, emissive: map, alpha: 'test' }),
  toon: toon({ ...surface, outline: 'screen', alpha: 'blend' }),
  'plain toon': toon(),
  hair: hair({ ...surface, flow: map, shift: map }),
  'plain hair': hair(),
  unlit: unlit({ baseColor: map }),
  eye: eye({ ...surface, iris: map }),
  'plain eye': eye(),
  'anime face': animeFace({ ...surface, shadowField: map }),
};

const EFFECTS = {
  dye: [dye()],
  'shifting dye': [dye({ mode: 'shift', colorSpace: 'srgb' })],
  'silk and shine': [silk(), shine()],
  'glow, flow and sway': [glow(), flow(), sway()],
  overlays: [overlays({ layers })],
  'clear coats': [clearCoat(), clearCoat({ name: 'wax', mask: 'wax', strength: map, roughness: map, normal: map })],
  matcaps: [matcap(), matcap({ name: 'sheen', blend: 'add', mask: 'sheen' })],
  dissolves: [dissolve(), dissolve({ name: 'burn', mask: 'burn', octaves: 4 })],
};

// With no `readLines`, no comment can silence anything.
test.each([
  ['the master', commercialMaster({ engine, options })],
  ...Object.entries(BASES).flatMap(([name, base]) => [
    [name, material('test', { base })],
    [`${name} on the whole engine`, material('test', { engine, base, options })],
  ]),
  ...Object.entries(EFFECTS).map(([name, effects]) => [name, material('test', { base: pbr(), effects })]),
  ...Object.keys(library.toneMap).map((toneMapping) => [
    toneMapping,
    material('test', { engine: defaultEngine({ toneMapping }), base: pbr() }),
  ]),
])('no lint finds anything in %s', (_, shader) => {
  expect(analyse(shader, { lint: true, instrumented: true })).toMatchObject({ diagnostics: [], warnings: [] });
});

import {
  arrayOf,
  base,
  i32,
  bool,
  discard,
  dot,
  effect,
  f32,
  fn,
  loop,
  mat3,
  material,
  max,
  param,
  saturate,
  select,
  struct,
  texture2d,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import * as library from 'mordant/materials';
import { expect, test } from 'vitest';
import { drawBothWays, twoLights } from '../../../../tests/support/hosted.js';

const { animeFace, commercialMaster, dissolve, eye, flow, hair, matcap, overlays, pbr, sway, toon, unlit } = library;

const near = (values) => (Array.isArray(values) ? values.map((value) => expect.closeTo(value, 3)) : values);

/** Returns the colours, of which enough must differ for the comparison to mean something. */
function expectAlike(shader, params) {
  const results = drawBothWays(shader, params);
  for (const { where, chained, drawn } of results)
    expect([where, chained.clipPosition, chained.color]).toEqual([where, near(drawn.clipPosition), near(drawn.color)]);
  const colors = results.map(({ drawn }) => drawn.color);
  expect(new Set(colors.map(String)).size).toBeGreaterThan(3);
  return colors;
}

const of = (surface, ...effects) => material('subject', { engine: twoLights, base: surface, effects });

const maps = { baseColor: texture2d('baseColor', { colorSpace: 'srgb' }), normal: texture2d('normal') };

test.each([
  ['pbr', pbr({ ...maps, orm: texture2d('orm'), occlusion: texture2d('baked'), vertexColor: true, doubleSided: true })],
  ['pbr, blended', pbr({ ...maps, alpha: 'blend', emissive: texture2d('glowing', { colorSpace: 'srgb' }) })],
  ['pbr with skin', pbr({ ...maps, skin: true })],
  ['toon', toon(maps)],
  ['toon with an outline in pixels', toon({ ...maps, outline: 'screen' })],
  ['animeFace', animeFace(maps)],
  ['hair', hair({ ...maps, shift: texture2d('shift'), flow: texture2d('strands'), castsShadow: true })],
  ['eye', eye({ ...maps, iris: texture2d('iris', { colorSpace: 'srgb' }) })],
  ['unlit', unlit(maps)],
])('the functions of %s give what the material gives', (_, surface) => {
  expect(expectAlike(of(surface))).not.toEqual([]);
});

test('so do those of the master material, in each tier, with its regions dyed and its effects switched', () => {
  const master = commercialMaster({ engine: twoLights });
  const regions = [{ color: '#c02040' }, { color: '#2060e0' }, { color: '#f0e0a0' }];
  const on = expectAlike(master, { pbr: { metallic: 0 }, dye: { regions }, glow: { pulseDepth: 0.5 } });
  const off = expectAlike(master, { silk: { enabled: false }, flow: { enabled: false } });
  expect(on).not.toEqual(off);
});

test('a dissolve and a sway reach every pass', () => {
  const shader = of(toon({ ...maps, castsShadow: true }), sway(), dissolve(), flow(), matcap({ blend: 'add' }));
  const colors = expectAlike(shader, { dissolve: { amount: 0.4 }, sway: { reach: [0.3, 0.1, 0] } });
  expect(colors).toContain('discarded');
});

test('an unlit base may have any `finish`, and overlays may lie on the screen', () => {
  const layers = { print: { space: 'screen' }, lace: { space: 'worldXZ' } };
  expect(expectAlike(of(unlit(maps), overlays({ layers }), matcap()))).toHaveLength(12);
});

const [ramp, detail] = [texture2d('ramp'), texture2d('detail')];

test('a light gets what it needs from branches, loops, structs, matrices and tests of the surface', () => {
  const Lobe = struct('Lobe', { axis: vec3, isBright: bool });
  const strength = fn('strength', {
    params: { lobe: Lobe, direction: vec3 },
    returns: f32,
    body: ({ lobe, direction }) => f32(saturate(dot(lobe.axis, direction)) * select(lobe.isBright, 2, 0.5)),
  });
  const awkward = effect('awkward', {
    params: {
      enabled: param.toggle(true),
      turn: param.mat3([0, 1, 0, -1, 0, 0, 0, 0, 1]),
      lobes: param.list(param.group({ on: param.toggle(true), look: param.group({ tint: param.color('#80c0ff') }) }), {
        max: 3,
      }),
    },
    addsFields: { lobe: Lobe, frame: mat3 },
    apply({ params, surface, uv, view }) {
      surface.lobe = Lobe({ axis: view, isBright: uv.x > 0.5 });
      surface.frame = mat3(surface.normal, view, params.turn.at(1));
    },
    direct({ params, surface, uv, light, response }) {
      uniformIf(params.enabled, () => {
        const texel = detail.sample(uv * 3).rgb;
        response.color += texel * strength({ lobe: surface.lobe, direction: vec3(surface.frame * light.direction) });
        when(uv.y > 0.5, () => {
          response.color *= ramp.sampleLevel(vec2(light.direction.x, texel.g), 0).rgb;
        });
      });
      const total = variable(0);
      loop(params.lobes.count, (index, { exit }) => {
        const { on, look } = params.lobes.at(index);
        total.value += uv.x;
        when(total.value > 1, exit);
        uniformIf(on, () => {
          response.color += look.tint * light.color * total.value;
        });
      });
    },
  });
  const shader = of(pbr(maps), awkward);
  const lobes = [{}, { on: false }, { look: { tint: '#ff2000' } }];
  expect(expectAlike(shader, { awkward: { lobes } })).not.toEqual(expectAlike(shader, { awkward: { enabled: false } }));
});

test('a varying reaches a light and a `finish`, and a moved `uv` reaches the maps', () => {
  const crest = effect('crest', {
    varyings: { height: f32, tint: vec3 },
    vertex({ vertex, varyings, modelMatrix }) {
      varyings.height = ramp.sampleLevel(vertex.uv, 0).r;
      varyings.tint = vec4(modelMatrix() * vec4(1, 0.5, 0.2, 0)).xyz;
      vertex.uv = vec2(vertex.uv * 2);
    },
    direct({ varyings, light, response }) {
      when(light.direction.x > 0, () => void (response.color *= ramp.sampleLevel(vec2(varyings.height), 0).rgb));
    },
    finish({ varyings, lit, uv }) {
      when(uv.x > 1, () => {
        lit.color = lit.color + varyings.tint - 0.1;
      });
    },
  });
  expect(expectAlike(of(pbr(maps), crest))).toHaveLength(12);
});

test('a pass may discard in one arm and light the pixel in the other, and read what `finish` has set', () => {
  const cut = base('cut', {
    surface: ({ uv }) => ({ albedo: detail.sample(uv).rgb }),
    direct: ({ surface, light }) => surface.albedo * light.color * max(dot(surface.normal, light.direction), 0),
    passes: {
      main: {
        fragment({ uv, shade, surface }) {
          const color = variable(vec4(0));
          when(uv.x > 0.7, discard, () => {
            color.value = vec4(shade(), surface.alpha);
          });
          return color.value;
        },
      },
    },
  });
  const fade = effect('fade', { finish: ({ surface, uv }) => void (surface.alpha = uv.y) });
  expect(expectAlike(of(cut, fade))).toContain('discarded');
});

test('what a base gives for ambient light, even in the dark, is not scaled by that light', () => {
  const misty = base('misty', {
    surface: ({ uv }) => ({ albedo: detail.sample(uv).rgb, occlusion: uv.x }),
    ambient: ({ surface, environment, uv }) =>
      surface.albedo * environment.diffuse(surface.normal) * surface.occlusion + ramp.sample(uv).rgb,
  });
  expect(expectAlike(of(misty))).toHaveLength(12);
});

test("a light reads the surface's variables and a table, inside its own branches and by its own index", () => {
  const banded = effect('banded', {
    params: { on: param.toggle(true) },
    apply: ({ params, surface, uv }) => uniformIf(params.on, () => void (surface.roughness = uv.x)),
    direct({ surface, uv, light, response }) {
      const band = i32(saturate(light.direction.x) * 3 + uv.y);
      const [fixed, changing] = [variable(arrayOf(f32, 3)([0.2, 0.5, 0.9])), variable(vec3(uv, 1))];
      changing.at(i32(uv.x * 2)).set(0.5);
      response.color *= fixed.at(band).get() + changing.at(band).get();
      when(light.direction.x > 0, () => void (response.color += surface.roughness));
    },
  });
  expect(expectAlike(of(toon(maps), banded))).toHaveLength(24);
});

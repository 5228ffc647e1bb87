import { base, dot, effect, saturate, texture2d, vec3 } from 'mordant';
import { analyse } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, ORTHOGRAPHIC, patch, unit } from '../../../../tests/support/patch.js';
import { bundleOf, variantOf } from '../../../../tests/support/shaders.js';
import { bakeImageLighting, dye, MAX_POINT_LIGHTS, pbr, unlit } from '../index.js';

const matte = base('matte', {
  surface: () => ({}),
  direct: ({ surface, light }) => light.color.mul(saturate(dot(surface.normal, light.direction)).div(Math.PI)),
});

const showing = (pick) => base('show', { surface: () => ({}), unlit: ({ geometry }) => pick(geometry) });
const matrix = ([x, y, z], [dx, dy, dz] = [0, 0, 0]) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, dx, dy, dz, 1];

test("each feature is off unless it is asked for, and its textures are not the material's", () => {
  const cost = (engine) =>
    variantOf(linear(pbr({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }), [], engine));
  expect(cost({}).samples.max).toBe(1);
  expect(cost({ shadows: true, imageLighting: true, pointLights: true, fog: true })).toMatchObject({
    materialTextures: 1,
    samples: { max: 8 },
  });
});

test('a shadow has a soft edge three texels wide, and the map lights what it does not cover', () => {
  const data = Array.from({ length: 8 * 8 * 4 }, (_, index) => ((index >> 2) % 8 < 4 && index < 128 ? 0.25 : 0.75));
  const options = { width: 8, textures: { shadowMap: { width: 8, height: 8, data } } };
  const frame = { shadowMatrix: ORTHOGRAPHIC, shadowTexel: 1 / 8, shadowNormalOffset: 0 };
  const shader = linear(matte, [], { shadows: true });
  const at = drawPatch(shader, { ...options, frame });
  expect([2, 3, 4, 5].map((column) => at(column, 0)[0])).toEqual(near([0, 0.25, 0.75, 1]));
  expect([2, 3, 4, 5].map((row) => at(0, row)[0])).toEqual(near([0, 0.25, 0.75, 1]));
  expect(drawPatch(shader, { ...options, frame: { ...frame, shadowNormalOffset: 0.6 } })(0, 0)[0]).toBeCloseTo(1);
  expect(
    drawPatch(shader, { ...options, frame: { ...frame, shadowMatrix: ORTHOGRAPHIC.with(12, -1) } })(0, 0)[0],
  ).toBeCloseTo(1);
});

test('point lights add to the sun, by the inverse square within their range', async () => {
  const shader = linear(matte, [], { pointLights: true });
  const lamp = (position, inverseRange, color) => ({
    position,
    inverseRange,
    color: color.map((channel) => channel * Math.PI),
  });
  const pointLights = [
    lamp([0, 0, 2], 0, [4, 0, 0]),
    lamp([3, 0, 4], 0.1, [0, 25, 0]),
    lamp([0, 0, 2], 0.6, [0, 0, 9]),
  ];
  const lit = (pointLightCount) => colorOf(shader, { frame: { pointLights, pointLightCount } });
  expect(lit(3)).toEqual(near([2, 1 + 0.8 * (1 - 0.5 ** 4), 1]));
  expect([lit(1), lit(0), lit(-5)]).toEqual([near([2, 1, 1]), near([1, 1, 1]), near([1, 1, 1])]);
  expect(lit(MAX_POINT_LIGHTS + 100)).toEqual(lit(3));
  const { files } = await bundleOf(shader, 'msl');
  expect(files.get('test.default.fragment.metal').match(/unroll\(disable\)/g)).toHaveLength(1);
});

test('fog thickens exponentially from its start', () => {
  const fogged = (fogStart) =>
    colorOf(linear(unlit(), [], { fog: true }), { frame: { fogColor: [0, 0, 2], fogDensity: 0.5, fogStart } });
  expect([fogged(2), fogged(5)]).toEqual([near([1 / Math.E, 1 / Math.E, 2 - 1 / Math.E]), [1, 1, 1]]);
});

test.each([
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
])('image light comes from the right side, around (%s, %s, %s)', (...axis) => {
  const { textures, environmentMaxLevel } = bakeImageLighting((direction) => direction.add(1), {
    size: 16,
    samples: 64,
  });
  const direction = unit(axis.map((component, index) => component + [0.3, -0.2, 0.1][index]));
  const seen = (read) =>
    colorOf(
      linear(base('probe', { surface: () => ({}), ambient: ({ environment }) => read(environment) }), [], {
        imageLighting: true,
      }),
      {
        frame: { ambientColor: 2, environmentMaxLevel },
        standIns: () => ({ textures }),
      },
    ).map((value) => value / 2 - 1);
  // A cosine lobe keeps two thirds of a light that is linear in its direction, and so does GGX at a roughness of 1.
  const blurred = near(
    direction.map((component) => (component * 2) / 3),
    1,
  );
  expect(seen((environment) => environment.specular(vec3(...direction), vec3(0).x))).toEqual(near(direction, 2));
  expect(seen((environment) => environment.specular(vec3(...direction), vec3(1).x))).toEqual(blurred);
  expect(seen((environment) => environment.diffuse(vec3(...direction)))).toEqual(blurred);
});

describe('static options', () => {
  const withOptions = (shown, options, effects = []) => linear(shown, effects, {}, { options: [options] });

  test('give only the variants that are asked for, each with the attributes and blocks that it reads', async () => {
    const shader = linear(pbr(), [], {}, { options: [[], ['skinning', 'morphing']] });
    const { manifest } = await bundleOf(shader, 'wgsl');
    const summary = manifest.shaders[0].variants.map(({ name, passes: [{ attributes, blocks }] }) => [
      name,
      attributes.map(({ location }) => location),
      blocks.map((block) => block.name),
    ]);
    expect(summary).toEqual([
      ['default', [0, 1], ['Frame', 'Material', 'Draw']],
      ['default-morphing-skinning', [0, 1, 6, 7], ['Frame', 'Material', 'Draw', 'Skin', 'Morph']],
    ]);
    expect(analyse(withOptions(pbr(), ['morphing', 'skinning', 'instancing'], [dye()])).ok).toBe(true);
  });

  test('a skin blends its joints, and keeps normals upright under uneven scale and mirrors', () => {
    const skinned = (pick, joints) =>
      colorOf(withOptions(showing(pick), ['skinning']), {
        mesh: patch({ normal: unit([1, 0, 1]), joints: [2, 0, 1, 0], weights: [0.75, 0, 0.25, 0] }),
        uniforms: { Skin: { joints: [matrix([9, 9, 9]), ...joints] } },
      });
    const stretched = [matrix([1, 1, 1], [0, 0, 2]), matrix([5, 1, 1])];
    expect(skinned(({ position }) => position, stretched)).toEqual(near([0, 0, 0.5]));
    expect(skinned(({ normal }) => normal, stretched)).toEqual(near(unit([0.25, 0, 1])));
    const mirrored = [matrix([1, 1, -1]), matrix([1, 1, -1])];
    expect(skinned(({ normal }) => normal, mirrored)).toEqual(near(unit([1, 0, -1])));
    expect(skinned(({ tangent }) => tangent.xyw, mirrored)).toEqual(near([1, 0, -1]));
  });

  test('morph targets add by their weights, from rows of any width', () => {
    const target = (position, normal) => [
      ...Array.from({ length: 6 }, () => [...position, 0, ...normal, 0]).flat(),
      ...Array(12).fill(99),
    ];
    const data = [...target([0, 0, 1], [1, 0, 0]), ...target([9, 9, 9], [9, 9, 9]), ...target([0, 0, -0.5], [0, 2, 0])];
    const morphed = (pick) =>
      colorOf(withOptions(showing(pick), ['morphing']), {
        textures: { morphTargets: { width: 5, height: 3, layers: 3, data } },
        uniforms: {
          Morph: {
            morphCount: 2,
            morphs: [
              { layer: 2, weight: 0.5 },
              { layer: 0, weight: 0.75 },
              { layer: 1, weight: 1 },
            ],
          },
        },
      });
    expect(morphed(({ position }) => position)).toEqual(near([0, 0, 0.5]));
    expect(morphed(({ normal }) => normal)).toEqual(near(unit([0.75, 1, 1])));
  });

  test("a tangent takes a target's change where the host gives one, and otherwise turns with the normal", () => {
    const morphed = (changes, option = 'morphing') => {
      const data = Array.from({ length: 6 }, () => changes.flatMap((change) => [...change, 0])).flat();
      return colorOf(
        withOptions(
          showing(({ tangent }) => tangent.xyz),
          [option],
        ),
        {
          textures: { morphTargets: { width: 6, height: changes.length, layers: 1, data } },
          uniforms: { Morph: { morphCount: 1, morphs: [{ layer: 0, weight: 0.5 }] } },
        },
      );
    };
    const still = [0, 0, 0];
    expect(morphed([still, still, [-1, 2, 0]], 'morphingTangents')).toEqual(near(unit([0.5, 1, 0])));
    expect(morphed([still, [2, 0, -2]])).toEqual(near([0, 0, -1]));
    expect(morphed([still, still])).toEqual(near([1, 0, 0]));
  });

  test('each instance has its place, and its own dye where it asks for one', () => {
    const own = (slot, color) => Array.from({ length: 8 }, (_, index) => (index === slot ? color : [0, 0, 0, 0]));
    const drawn = (effects) =>
      drawPatch(withOptions(unlit(), ['instancing'], effects), {
        width: 2,
        mesh: { ...patch({ half: 0.5 }), instanceCount: 3 },
        params: { dye: { regions: [{}, { color: '#ff0000' }] } },
        textures: { masks0: [0, 1, 1, 0] },
        uniforms: {
          Instances: {
            transforms: [
              [-0.5, 0.5, 0],
              [0.5, 0.5, 0],
              [-0.5, -0.5, 0],
            ].map((place) => matrix([1, 1, 1], place)),
            colors: [...own(1, [0, 0.5, 0, 1]), ...own(0, [0, 0, 1, 1]), ...own(1, [0, 0, 1, 1])],
          },
        },
      });
    const at = drawn([dye({ regions: 2 })]);
    expect([at(0, 0), at(1, 0), at(0, 1), at(1, 1)]).toEqual(
      [
        [0, 0.5, 0, 1],
        [1, 0, 0, 1],
        [0, 0, 1, 1],
        [0, 0, 0, 0],
      ].map((color) => near(color)),
    );
    expect(drawn([dye({ regions: 2, perInstance: false })])(0, 0)).toEqual(near([1, 0, 0, 1]));
  });
});

test('tone mapping comes once, after all light and before the encoding', () => {
  const bright = effect('bright', {
    finish({ lit }) {
      lit.color = lit.color.add(vec3(0, 2, -1));
    },
  });
  expect(colorOf(linear(unlit(), [bright], { toneMapping: 'reinhard', output: 'srgb' }))).toEqual(
    near([0.73536, 0.88083, 0]),
  );
});

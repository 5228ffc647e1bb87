/** Meshes and scenes in which a direction has no length. Exporters write such meshes, and cameras get that close. */

import { base, texture2d } from 'mordant';
import { describe, expect, test } from 'vitest';
import { colorOf, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { bakeImageLighting, hair, overlays, pbr, shine, silk, toon } from '../index.js';

const normal = texture2d('normal');
const showing = (pick) => base('show', { surface: () => ({}), unlit: ({ geometry }) => pick(geometry) });
const scaling = (x, y, z) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1];

const { textures, environmentMaxLevel } = bakeImageLighting((direction) => direction.add(1), { size: 8, samples: 16 });
const lampAt = (position) => ({ pointLightCount: 1, pointLights: [{ position, inverseRange: 1, color: [1, 1, 1] }] });

const SCENES = {
  'a zero normal': { mesh: patch({ normal: [0, 0, 0] }) },
  'a zero tangent': { mesh: patch({ tangent: [0, 0, 0, 0] }) },
  'a tangent along the normal': { mesh: patch({ tangent: [0, 0, 1, 1] }) },
  'a zero normal matrix': { uniforms: { Draw: { normalMatrix: Array(9).fill(0) } } },
  'the eye on the surface': { frame: { cameraPosition: [0, 0, 0] } },
  'the eye on a surface with no normal': { mesh: patch({ normal: [0, 0, 0] }), frame: { cameraPosition: [0, 0, 0] } },
  'a light on the surface': { frame: lampAt([0, 0, 0]) },
  'a light with no direction': { frame: { lightDirection: [0, 0, 0] } },
  'a normal map with no direction': { textures: { normal: [0.5, 0.5, 0.5, 1] } },
};

describe.each([
  ['pbr', pbr({ normal, doubleSided: true }), [silk(), shine(), overlays({ layers: { bump: { target: 'normal' } } })]],
  ['toon', toon({ normal, outline: 'screen' }), []],
  ['hair', hair({ normal }), []],
])('%s is finite', (_, shown, effects) => {
  const shader = linear(shown, effects, { shadows: true, pointLights: true, imageLighting: true, fog: true });
  test.each(Object.entries(SCENES))('with %s', (__, scene) => {
    const frame = { ambientColor: 1, environmentMaxLevel, ...scene.frame };
    const color = colorOf(shader, { ...scene, frame, standIns: () => ({ textures }) });
    expect(color.map((channel) => channel > 0 && channel < Infinity)).toEqual([true, true, true]);
  });
});

test('a surface with no normal faces the eye', () => {
  const scene = { mesh: patch({ normal: [0, 0, 0] }), frame: { cameraPosition: [100, -200, 300] } };
  expect(colorOf(linear(showing((geometry) => geometry.normal)), scene)).toEqual(near(unit([1, -2, 3]), 3));
});

test('a tangent along the normal leaves the normal unbent, whatever the rounding', () => {
  const shader = linear(pbr({ normal }));
  for (const direction of [unit([1, 2, 3]), unit([-3, 1, 7]), unit([0.3, 0.1, 0.9])]) {
    const mesh = patch({ normal: direction, tangent: [...direction, 1] });
    const litWith = (texel) => colorOf(shader, { mesh, textures: { normal: texel } });
    expect(litWith([0.9, 0.2, 0.8, 1])).toEqual(near(litWith([0.5, 0.5, 1, 1]), 2));
  }
});

test('a vertex with no skin weights follows its first joint', () => {
  const shader = linear(
    showing(({ position }) => position),
    [],
    {},
    { options: [['skinning']] },
  );
  const mesh = patch({ joints: [1, 0, 0, 0], weights: [0, 0, 0, 0] });
  const joints = [scaling(9, 9, 9), scaling(1, 1, 1).with(14, 0.25)];
  expect(colorOf(shader, { mesh, uniforms: { Skin: { joints } } })).toEqual(near([0, 0, 0.25]));
});

test('an instance that is scaled flat keeps its normal and its bitangent', () => {
  const seen = (pick) =>
    colorOf(linear(showing(pick), [], {}, { options: [['instancing']] }), {
      frame: { cameraPosition: [3, 0, 1] },
      uniforms: { Instances: { transforms: [scaling(1, 1, 0)] } },
    });
  expect([seen((geometry) => geometry.normal), seen(({ tangent }) => tangent.xyw)]).toEqual([
    near([0, 0, 1]),
    near([1, 0, 1]),
  ]);
});

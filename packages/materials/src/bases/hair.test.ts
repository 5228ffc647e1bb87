import { texture2d } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { bundleOf } from '../../../../tests/support/shaders.js';
import { dye, hair } from '../index.js';

const maps = {
  baseColor: texture2d('baseColor', { colorSpace: 'linear' }),
  shift: texture2d('shift'),
  flow: texture2d('flow'),
};
const shader = linear(hair(maps));
const BLACK = { baseColor: [0, 0, 0, 1], shift: [0.5, 0, 0, 1], flow: [0.5, 0, 0, 1] };

/** The first highlight alone, with the light and the eye together. */
function glint(direction, textures = {}) {
  const frame = { lightDirection: unit(direction), cameraPosition: direction };
  const params = { hair: { primaryStrength: 1, primaryShift: 0, primaryPower: 20, shiftStrength: 1 } };
  return colorOf(shader, { frame, params, textures: { ...BLACK, ...textures } })[0];
}

test('a highlight runs across the strands, which the flow map turns and the shift map tilts', () => {
  const sine = Math.sqrt(0.8);
  expect([glint([0.5, 0, 1]), glint([0, 0.5, 1])]).toEqual(near([1, sine ** 20]));
  const sideways = { flow: [1, 0.5, 0, 1] };
  expect([glint([0.5, 0, 1], sideways), glint([0, 0.5, 1], sideways)]).toEqual(near([sine ** 20, 1]));
  expect(glint([0, 0.5, 1], { shift: [1, 0, 0, 1] })).toBeCloseTo(1, 4);
});

test('the second highlight takes the dye', () => {
  const params = {
    hair: { primaryStrength: 0, secondaryStrength: 2, secondaryShift: 0 },
    dye: { regions: [{ color: '#ff0000' }] },
  };
  expect(colorOf(linear(hair(), [dye({ regions: 1 })]), { params, textures: { masks0: [1, 1, 0, 0] } })).toEqual(
    near([3, 0, 0]),
  );
});

test('the core is opaque, and the fringe fades from it to nothing', () => {
  const over = (alpha) =>
    drawPatch(shader, {
      params: { hair: { primaryStrength: 0 } },
      textures: { ...BLACK, baseColor: [0, 0, 0, alpha] },
      background: [1, 1, 1, 1],
    })()[0];
  expect([1, 0.5, 0.45, 0.25, 0].map(over)).toEqual(near([0, 0, 0.1, 0.5, 1]));
});

test('its three passes have invariant positions, and only the first discards', async () => {
  const { manifest, files } = await bundleOf(shader, 'glsl-es');
  const summary = manifest.shaders[0].variants[0].passes.map(({ name, stages, state }) => [
    name,
    state.depth.compare,
    files.get(stages.vertex.file).includes('invariant gl_Position'),
    files.get(stages.fragment.file).includes('discard'),
  ]);
  expect(summary).toEqual([
    ['depth', 'less-equal', true, true],
    ['main', 'equal', true, false],
    ['fringe', 'less', true, false],
  ]);
});

test('the back of a card has its highlights where the front has them', () => {
  const lit = (mesh) => colorOf(linear(hair()), { mesh, frame: { lightDirection: unit([0, 0.4, 1]) } });
  expect(lit(patch({ back: true, tangent: [1, 0, 0, -1] }))).toEqual(near(lit(patch())));
});

/** Any material on the default engine as a scene for the rigs: a ball, with a smooth picture of its own in each texture. */

import { toBlockBytes } from '@mordant/evaluator';
import { meshOf } from 'mordant/compiler';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { fillBlock, studioValues } from '../../packages/evaluator/src/render/studio.js';
import { paint } from './textures.js';

const SIZE = 64;

export const ball = (columns, rows) =>
  meshOf(
    (u, v) => {
      const [around, fromTop] = [(u - 0.5) * 2 * Math.PI, v * Math.PI];
      return [Math.sin(fromTop) * Math.sin(around), Math.cos(fromTop), Math.sin(fromTop) * Math.cos(around)];
    },
    columns,
    rows,
  );

export const BALL = ball(24, 12);

const LIGHTS = {
  time: 1.3,
  environmentMaxLevel: 3,
  fogColor: [0.2, 0.3, 0.4],
  fogDensity: 0.4,
  fogStart: 3.2,
  shadowTexel: 1 / 16,
  pointLightCount: 2,
  pointLights: [
    { position: [1.5, -0.5, 1.5], inverseRange: 0.25, color: [0.5, 1, 3] },
    { position: [0, -2, 1], inverseRange: 0, color: [2, 0.5, 0] },
  ],
};

function textureFor({ name, dimension, depth }) {
  const seed = [...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0);
  const wave = (u, v, phase) => 0.5 + 0.5 * Math.sin(2 * Math.PI * (u + v * (phase % 2)) + seed + 1.7 * phase);
  if (depth) {
    const depths = Array.from({ length: 256 }, (_, index) => (index % 16 < 7 && index > 100 ? 1000 : 65_000));
    return { width: 16, height: 16, levels: [Uint16Array.from(depths)] };
  }
  // Rigs filter across a cube's edges in their own ways, so its faces meet in one colour.
  if (dimension === 'cube')
    return paint(
      8,
      (u, v, face) =>
        [0, 1, 2, 3].map(
          (channel) =>
            0.5 + 0.4 * Math.sin(face + channel + seed) * (Math.sin(Math.PI * u) * Math.sin(Math.PI * v)) ** 2,
        ),
      { layers: 6 },
    );
  if (dimension === '2d-array')
    return paint(64, (u, v, layer) => [0.1 * layer, 0.05, 0.1, 0], { layers: 2, mipmaps: false });
  if (name === 'splitSumTable') return paint(8, (u, v) => [0.9 - 0.5 * v, 0.1 * (1 - u), 0, 1]);
  if (/normal|bumps/.test(name))
    return paint(32, (u, v) => [0.35 + 0.3 * wave(u, v, 0), 0.35 + 0.3 * wave(u, v, 1), 0.95, 1]);
  return paint(32, (u, v) => [0, 1, 2, 3].map((channel) => wave(u, v, channel)));
}

/** Draws the passes that are named, or all but `shadow`. `values` are for the members of any block. */
export function studioScene(shader, { variant = shader.variants[0].name, passes, params, values, mesh = BALL } = {}) {
  const built = buildVariant(
    shader,
    shader.variants.find(({ name }) => name === variant),
    { instrumented: true, without: [] },
  );
  const chosen = built.passes.filter(({ pass }) => passes?.includes(pass.name) ?? pass.name !== 'shadow');
  const known = { ...studioValues({ width: SIZE, height: SIZE }), ...LIGHTS, ...values };
  const blocksOf = ({ blocks }) =>
    blocks
      .filter(({ resource }) => resource !== built.materialBlock.variable)
      .map(({ name, resource: { type } }) => [name, new Uint8Array(toBlockBytes(type, fillBlock(type, known)))]);
  const textures = chosen
    .flatMap(({ resources }) => resources.textures)
    .map(({ name, resource }) => [name, textureFor(resource)]);
  return {
    width: SIZE,
    height: SIZE,
    format: 'rgba8',
    textures: Object.fromEntries(textures),
    draws: chosen.map(({ pass, resources }) => ({
      shader,
      variant,
      pass: pass.name,
      params,
      blocks: Object.fromEntries(blocksOf(resources)),
      ...mesh,
    })),
  };
}

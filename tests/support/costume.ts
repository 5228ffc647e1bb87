/** A draped, banded ball in the master material, lit from the upper left. */

import { ball } from './studio.js';
import { paint } from './textures.js';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const engineBlocks = (lighting = {}) => ({
  Frame: {
    // A camera at z = 4, with depth from 0 at distance 1 to 1 at distance 9.
    viewProjection: [3.5, 0, 0, 0, 0, 3.5, 0, 0, 0, 0, -1.125, -1, 0, 0, 3.375, 4],
    cameraPosition: [0, 0, 4],
    lightDirection: [-0.48, 0.6, 0.64],
    lightColor: [2.8, 2.7, 2.5],
    ambientColor: [0.12, 0.13, 0.16],
    ...lighting,
  },
  Draw: { model: IDENTITY, normalMatrix: IDENTITY.slice(0, 12) },
});

const band = (v, index) => Number(Math.floor((v - 0.14) / 0.12) === index);
const fold = (u, v) => Math.sin(u * 24 * Math.PI + 3 * Math.sin(v * 7));

export function costumeScene(shader, params = {}, size = 256) {
  const regions = ['#c2203c', '#e8a317', '#1f8a5b', '#2458c5', '#7a3fb0', '#202020'].map((color) => ({ color }));
  return {
    width: size,
    height: size,
    format: 'rgba8',
    textures: {
      baseColor: paint(128, (u, v) => [...Array(3).fill(0.85 + 0.08 * fold(u, v)), 1]),
      normal: paint(128, (u, v) => [0.5 + 0.2 * fold(u, v), 0.5, 0.96, 1]),
      orm: paint(4, () => [1, 0.85, 0, 1]),
      masks0: paint(128, (_, v) => [0, 1, 2, 3].map((index) => band(v, index))),
      // Regions 4 and 5, the dye's gradient, and silk on the right half.
      masks1: paint(128, (u, v) => [band(v, 4), band(v, 5), 1, Number(u > 0.5)]),
      masks2: paint(128, (u, v) => [0.1 * band(v, 5), band(v, 4), 0, 0]),
      flowPattern: paint(32, (u) => [0.1 + 0.1 * Math.sin(2 * Math.PI * u), 0, 0, 1]),
    },
    draws: [{ shader, params: { dye: { regions }, ...params }, blocks: engineBlocks(), ...ball(48, 48) }],
  };
}

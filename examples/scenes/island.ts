/** An island with a mountain, seen from above and to the south. */

import { mix, vec3, vec4, type Table, type Vec3 } from 'mordant';
import { meshOf, type RenderOptions } from 'mordant/compiler';
import { cellNoise, fractalNoise } from 'mordant/materials';
import { paint, paintNormals } from './paint.js';

function heightAt(x: number, z: number): number {
  const hill = (east: number, south: number, width: number): number =>
    Math.exp(-((x - east) ** 2 + (z - south) ** 2) / width ** 2);
  const ridges = [1, 2.1, 4.3].reduce(
    (sum, scale) =>
      sum +
      (Math.sin(scale * (6 * x + 2 * z) + Math.sin(scale * 5 * z)) * Math.sin(scale * (5 * z - 3 * x) + 1)) / scale,
    0,
  );
  return (
    (0.5 * hill(0.15, -0.25, 0.4) + 0.24 * hill(-0.45, 0.15, 0.35)) * (1 + 0.17 * ridges) + 0.13 * hill(0, 0, 0.85)
  );
}

const mottled = (dark: Vec3, light: Vec3): Table =>
  paint(128, (uv) => vec4(mix(dark, light, fractalNoise(uv * 12, { period: 12 }) * 2.4 - 0.7), 1));

export default function island(): Pick<RenderOptions, 'mesh' | 'textures' | 'uniforms' | 'params'> {
  const [sine, cosine] = [Math.sin(0.6), Math.cos(0.6)];
  return {
    mesh: meshOf((u, v) => [2 * u - 1, heightAt(2 * u - 1, 2 * v - 1), 2 * v - 1], 96, 96),
    textures: {
      grass: mottled(vec3(0.04, 0.12, 0.02), vec3(0.14, 0.26, 0.04)),
      sand: mottled(vec3(0.5, 0.4, 0.22), vec3(0.62, 0.52, 0.3)),
      rock: mottled(vec3(0.1, 0.08, 0.07), vec3(0.28, 0.24, 0.2)),
      cracks: paintNormals(128, (uv) => cellNoise(uv * 14, { period: 14 }) * -0.03),
      snow: mottled(vec3(0.8, 0.84, 0.9), vec3(0.92)),
    },
    params: { pbr: { roughness: 0.9 } },
    uniforms: {
      Frame: {
        // prettier-ignore
        viewProjection: [
          4.6, 0, 0, 0,
          0, 4.6 * cosine, -1.125 * sine, -sine,
          0, -4.6 * sine, -1.125 * cosine, -cosine,
          0, -0.5, 3.375, 4,
        ],
        cameraPosition: [0, 4 * sine, 4 * cosine],
        lightDirection: [-0.72, 0.6, 0.348],
        fogColor: [0.3, 0.38, 0.5],
        fogStart: 3.8,
        fogDensity: 0.3,
      },
    },
  };
}

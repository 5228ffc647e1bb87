/** A level's walls, and how often players came to each spot. */

import { abs, dot, exp, max, min, vec2, vec3, vec4, type F32, type Vec2 } from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { fractalNoise } from 'mordant/materials';
import { inside, paint } from './paint.js';

const SPOTS = [
  { x: 0.27, y: 0.28, width: 0.13, visits: 0.95 },
  { x: 0.5, y: 0.36, width: 0.1, visits: 0.45 },
  { x: 0.72, y: 0.4, width: 0.15, visits: 0.55 },
  { x: 0.66, y: 0.78, width: 0.17, visits: 0.72 },
];

// Each is a box: its centre, and half its size.
const WALLS = [
  [0.5, 0.16, 0.006, 0.14],
  [0.5, 0.52, 0.006, 0.1],
  [0.3, 0.62, 0.28, 0.006],
  [0.88, 0.62, 0.1, 0.006],
] as const;

function boxDistance(uv: Vec2, [x, y, halfWidth, halfHeight]: readonly [number, number, number, number]): F32 {
  const beyond = vec2(abs(uv - vec2(x, y)) - vec2(halfWidth, halfHeight));
  return max(beyond.x, beyond.y);
}

export default function floor(): Pick<RenderOptions, 'mesh' | 'textures'> {
  const visits = paint(128, (uv) => {
    const heats = SPOTS.map(({ x, y, width, visits: count }) => {
      const offset = (uv - vec2(x, y)) / width;
      return exp(-dot(offset, offset)) * count;
    });
    return vec4(vec3(heats.reduce((sum, heat) => sum + heat) * (fractalNoise(uv * 9) + 0.55)), 1);
  });
  const walls = paint(256, (uv) => {
    const outer = abs(boxDistance(uv, [0.5, 0.5, 0.48, 0.48])).sub(0.006);
    return vec4(
      1,
      1,
      1,
      inside(
        WALLS.reduce((nearest, wall) => min(nearest, boxDistance(uv, wall)), outer),
        1 / 256,
      ),
    );
  });
  return { mesh: 'plane', textures: { visits, walls } };
}

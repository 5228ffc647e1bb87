/** A scene for the water. As a game would, it draws the land first, in linear light, and hands over its colour and depth. */

import { dot, mix, normalize, pow, saturate, smoothstep, vec3, type Vec3 } from 'mordant';
import { meshOf, render, type RenderOptions } from 'mordant/compiler';
import { bakeImageLighting } from 'mordant/materials';
import { land, landMesh } from './land.js';

type Point = readonly [number, number, number];

/** The land is drawn at one size, and its depth is exact only in a picture of that size. */
const SIZE = { width: 1440, height: 810 };
const [PITCH, DISTANCE, ZOOM, NEAR, FAR] = [0.56, 15, 3, 5, 60];
const SUN: Point = [-0.53, 0.68, -0.507];

/** The camera looks north and down, at the origin. */
function camera(): { viewProjection: number[]; cameraPosition: Point } {
  const [sine, cosine, z] = [Math.sin(PITCH), Math.cos(PITCH), FAR / (FAR - NEAR)];
  return {
    // prettier-ignore
    viewProjection: [
      (ZOOM * SIZE.height) / SIZE.width, 0, 0, 0,
      0, ZOOM * cosine, -z * sine, -sine,
      0, -ZOOM * sine, -z * cosine, -cosine,
      0, 0, z * (DISTANCE - NEAR), DISTANCE,
    ],
    cameraPosition: [0, DISTANCE * sine, DISTANCE * cosine],
  };
}

/** The sun's view of everything within `reach` of the origin. */
function shadowMatrix(reach: number): number[] {
  const [x, y, z] = SUN;
  const level = Math.hypot(x, z);
  // prettier-ignore
  const columns = [
    z / level, (-y * x) / level, -x / 2, 0,
    0, level, -y / 2, 0,
    -x / level, (-y * z) / level, -z / 2, 0,
  ];
  return [...columns.map((entry) => entry / reach), 0, 0, 0.5, 1];
}

function sky(direction: Vec3): Vec3 {
  const blue = mix(vec3(1.3, 1.5, 1.7), vec3(0.22, 0.42, 0.9), smoothstep(0, 0.55, direction.y));
  const haze = pow(saturate(dot(direction, normalize(vec3(...SUN)))), 10);
  return vec3(blue + vec3(1.6, 1.4, 1.1) * haze);
}

/** The ground that the camera sees, with a margin: narrow near it, and wide far away. */
function inView(u: number, v: number): [x: number, z: number] {
  const north = 1 / (1 / 36 + v * (1 / 5.5 - 1 / 36));
  return [(2 * u - 1) * (0.58 * north + 3.2), DISTANCE * Math.cos(PITCH) - north];
}

export default function cove(): Pick<RenderOptions, 'mesh' | 'textures' | 'uniforms'> {
  const { textures } = bakeImageLighting(sky, { size: 32, samples: 32 });
  const Frame = { ...camera(), lightDirection: SUN, lightColor: [3.3, 3.05, 2.6] };
  const shadow = { shadowMatrix: shadowMatrix(16), shadowNormalOffset: 0.06, ambientColor: [0.24, 0.29, 0.38] };
  const { pixels, depths } = render(land, {
    ...SIZE,
    mesh: landMesh(inView),
    uniforms: { Frame: { ...Frame, ...shadow } },
  });
  return {
    mesh: meshOf(
      (u, v) => {
        const [x, z] = inView(u, v);
        return [x, 0, z];
      },
      110,
      90,
    ),
    textures: {
      ...textures,
      sceneColorMap: { ...SIZE, data: pixels },
      sceneDepthMap: { ...SIZE, data: pixels.map((_, index) => depths![index >> 2]!) },
    },
    uniforms: { Frame: { ...Frame, ambientColor: [0.45, 0.45, 0.45] } },
  };
}

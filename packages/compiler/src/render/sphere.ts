/** The scene in which a material is shown: a unit sphere, a camera and a light. */

import type { Mesh, Size } from '@mordant/evaluator';

const [AROUND, DOWN] = [96, 48];

/** Two triangles, counter-clockwise, as steps to the right and down. */
const CELL = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 0],
  [0, 1],
  [1, 1],
] as const;

/** With glTF's attributes. The middle of the texture faces the camera, the right way up. */
export function sphere(): Mesh {
  const [position, uv, tangent]: [number[], number[], number[]] = [[], [], []];
  for (let cell = 0; cell < AROUND * DOWN; cell++) {
    for (const [right, down] of CELL) {
      const [u, v] = [((cell % AROUND) + right) / AROUND, (Math.floor(cell / AROUND) + down) / DOWN];
      const [longitude, fromTop] = [(u - 0.5) * 2 * Math.PI, v * Math.PI];
      position.push(
        Math.sin(fromTop) * Math.sin(longitude),
        Math.cos(fromTop),
        Math.sin(fromTop) * Math.cos(longitude),
      );
      uv.push(u, v);
      tangent.push(Math.cos(longitude), 0, -Math.sin(longitude), 1);
    }
  }
  const attributes = { position, normal: position, uv, tangent };
  return {
    vertexCount: AROUND * DOWN * CELL.length,
    attributes: Object.fromEntries(Object.entries(attributes).map(([name, data]) => [name, Float32Array.from(data)])),
  };
}

const [DISTANCE, NEAR, FAR, FOCAL_LENGTH] = [4, 1, 9, 3.5];

/** Values for the members of the default engine's blocks, by their names. The light is above and to the left. */
export function studioUniforms({ width, height }: Size): Readonly<Record<string, readonly number[]>> {
  const side = Math.min(width, height);
  const depthScale = FAR / (FAR - NEAR);
  return {
    // prettier-ignore
    viewProjection: [
      (FOCAL_LENGTH * side) / width, 0, 0, 0,
      0, (FOCAL_LENGTH * side) / height, 0, 0,
      0, 0, -depthScale, -1,
      0, 0, (DISTANCE - NEAR) * depthScale, DISTANCE,
    ],
    cameraPosition: [0, 0, DISTANCE],
    lightDirection: [-0.48, 0.6, 0.64],
    lightColor: [2.8, 2.7, 2.5],
    ambientColor: [0.12, 0.13, 0.16],
    model: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  };
}

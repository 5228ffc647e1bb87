/** Converts between directions and the faces of a cube (OpenGL ES 3.0, table 3.21). */

export type Vector3 = readonly [number, number, number];

/** For each face: the axis and sign that point at it, and those along its s and its t. */
// prettier-ignore
const FACES = [
  [0, 1, 2, -1, 1, -1], [0, -1, 2, 1, 1, -1],
  [1, 1, 0, 1, 2, 1], [1, -1, 0, 1, 2, -1],
  [2, 1, 0, 1, 1, -1], [2, -1, 0, -1, 1, -1],
] as const;

export function faceOf([x, y, z]: Vector3): number {
  const [alongX, alongY, alongZ] = [Math.abs(x), Math.abs(y), Math.abs(z)];
  if (alongZ >= alongX && alongZ >= alongY) return z < 0 ? 5 : 4;
  if (alongY >= alongX) return y < 0 ? 3 : 2;
  return x < 0 ? 1 : 0;
}

/** A vector's components along a face's s and t, and out through it. */
export function inFace(face: number, vector: Vector3): Vector3 {
  const [major, majorSign, s, sSign, t, tSign] = FACES[face]!;
  return [vector[s] * sSign, vector[t] * tSign, vector[major] * majorSign];
}

/** The direction of a point in a face's plane, where the face runs from -1 to 1. */
export function directionOf(face: number, along: number, down: number): Vector3 {
  const [major, majorSign, s, sSign, t, tSign] = FACES[face]!;
  const direction: [number, number, number] = [0, 0, 0];
  [direction[major], direction[s], direction[t]] = [majorSign, along * sSign, down * tSign];
  return direction;
}

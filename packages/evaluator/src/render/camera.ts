/** What follows from a camera's `viewProjection`, so that a scene which moves the camera need give nothing more. */

import { expandBuiltin, matrixType, NUMBER_MATH } from '@mordant/ir';

export type Vector = readonly number[];

/** The members of the default engine's block `Camera`. */
export interface CameraMatrices {
  readonly viewMatrix: Vector;
  readonly inverseProjection: Vector;
}

const dot = (a: Vector, b: Vector): number => a.reduce((sum, value, axis) => sum + value * b[axis]!, 0);
const unit = (vector: Vector): Vector => vector.map((value) => value / Math.hypot(...vector));
const rowOf = (matrix: Vector, row: number): Vector => [0, 4, 8, 12].map((start) => matrix[start + row]!);
const without = (vector: Vector, axis: Vector): Vector =>
  vector.map((value, index) => value - dot(vector, axis) * axis[index]!);

export const transform = (matrix: Vector, point: Vector): Vector =>
  [0, 1, 2, 3].map((row) => dot(rowOf(matrix, row), point));

const MAT4 = matrixType(4, 4);

export const inverse = (matrix: Vector): Vector =>
  expandBuiltin(NUMBER_MATH, 'inverse', { parameters: [MAT4], result: MAT4 }, [matrix]);

const product = (left: Vector, right: Vector): Vector =>
  [0, 4, 8, 12].flatMap((start) => transform(left, right.slice(start, start + 4)));

/** The rows of a projection lie along the camera's axes, but for a share of the forward one where it is off centre. */
function viewMatrixOf(viewProjection: Vector, eye: Vector): Vector {
  const [x, y, z, w] = [0, 1, 2, 3].map((row) => rowOf(viewProjection, row).slice(0, 3));
  const isOrthographic = w!.every((value) => value === 0);
  const back = unit(isOrthographic ? z! : w!).map((value) => -value);
  const axes = [unit(without(x!, back)), unit(without(y!, back)), back];
  const columns = [0, 1, 2].flatMap((column) => [...axes.map((axis) => axis[column]!), 0]);
  return [...columns, ...axes.map((axis) => -dot(axis, eye)), 1];
}

export function cameraMatrices(
  viewProjection: Vector,
  eye: Vector,
  viewMatrix = viewMatrixOf(viewProjection, eye),
): CameraMatrices {
  return { viewMatrix, inverseProjection: product(viewMatrix, inverse(viewProjection)) };
}

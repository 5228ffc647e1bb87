/** The models on which a material is shown. Each fits the unit sphere, faces +Z and has glTF's attributes. */

import type { Mesh } from '@mordant/format';

type Point = readonly [number, number, number];

/** A surface by its texture coordinates. Seen from the front, `u` runs to the right and `v` down. */
export type Shape = (u: number, v: number) => Point;

/** Two triangles, counter-clockwise, as steps to the right and down. */
// prettier-ignore
const CELL = [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]] as const;

const STEP = 1e-4;

function direction([x, y, z]: Point): Point {
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

const between = (from: Point, to: Point): Point => direction([to[0] - from[0], to[1] - from[1], to[2] - from[2]]);

function vertexOf(shape: Shape, u: number, v: number, margin: number): Record<string, readonly number[]> {
  // A sphere's poles have no slope across, so slopes are taken just inside the edge.
  const inside = Math.min(Math.max(v, STEP), 1 - STEP);
  const right = between(shape(u - STEP, inside), shape(u + STEP, inside));
  const up = between(shape(u, inside + STEP), shape(u, inside - STEP));
  const normal = direction([
    right[1] * up[2] - right[2] * up[1],
    right[2] * up[0] - right[0] * up[2],
    right[0] * up[1] - right[1] * up[0],
  ]);
  const uv = [u, margin + v * (1 - 2 * margin)];
  return {
    position: shape(u, v),
    normal,
    tangent: [...right, 1],
    uv,
    uv2: uv,
    color: [1, 1, 1, 1],
    joints: [0, 0, 0, 0],
    weights: [1, 0, 0, 0],
  };
}

/**
 * A grid of triangles over a shape, with its normals and tangents. A `margin` keeps it off the texture's top and
 * bottom, where a filter that repeats would blend the two.
 */
export function meshOf(
  shape: Shape,
  columns: number,
  rows: number,
  margin = 0,
): { vertexCount: number; attributes: Record<string, Float32Array> } {
  const grid = Array.from({ length: rows + 1 }, (_, row) =>
    Array.from({ length: columns + 1 }, (__, column) => vertexOf(shape, column / columns, row / rows, margin)),
  );
  const corners = Array.from({ length: columns * rows }, (_, cell) =>
    CELL.map(([right, down]) => grid[Math.floor(cell / columns) + down]![(cell % columns) + right]!),
  ).flat();
  const attributes = Object.entries(corners[0]!).map(([name, { length }]) => {
    const data = new Float32Array(corners.length * length);
    corners.forEach((corner, index) => data.set(corner[name]!, index * length));
    return [name, data];
  });
  return { vertexCount: corners.length, attributes: Object.fromEntries(attributes) };
}

/** The middle of the texture faces the camera. */
const around = (u: number, radius: number, height: number): Point => {
  const longitude = (u - 0.5) * 2 * Math.PI;
  return [radius * Math.sin(longitude), height, radius * Math.cos(longitude)];
};

const bump = (v: number, centre: number, width: number): number => Math.exp(-(((v - centre) / width) ** 2));

/** A gown: a smooth, curved bodice, and a skirt whose uneven folds deepen towards the hem. */
function gown(u: number, v: number): Point {
  const angle = u * 2 * Math.PI;
  const skirt = Math.max(v - 0.3, 0) / 0.7;
  const bodice = 0.17 + 0.13 * bump(v, 0.1, 0.11);
  const wander = 1.1 * Math.sin(3 * angle + 1) + 0.6 * Math.sin(5 * angle + 2 * v) + 1.6 * skirt;
  const folds = Math.sin(12 * angle + wander) + 0.3 * Math.sin(23 * angle - 1.7 * wander);
  const flare = 0.55 * (1 - Math.exp(-((skirt * 2.2) ** 1.5))) * (0.6 + 0.4 * skirt);
  return around(u, bodice + flare * (1 + 0.15 * skirt * folds), 0.98 - 1.8 * v);
}

export const MODELS = {
  sphere: () => meshOf((u, v) => around(u, Math.sin(v * Math.PI), Math.cos(v * Math.PI)), 96, 48),
  cloth: () => meshOf(gown, 240, 32, 0.01),
  plane: () => meshOf((u, v) => [2 * u - 1, 1 - 2 * v, 0], 16, 16),
} satisfies Record<string, () => Mesh>;

/** The name of a built-in model. */
export type ModelName = keyof typeof MODELS;

/** Models that are put together from several curved parts. */

import { meshOf } from 'mordant/compiler';

export type Point = readonly [number, number, number];
export type Shape = (u: number, v: number) => Point;
type Attributes = Record<string, readonly number[]>;

export interface Part {
  readonly vertices: readonly Attributes[];
  readonly indices: readonly number[];
}

export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

export function ease(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

/** Linear RGBA from `0xrrggbb`. */
export const linear = (hex: number): number[] => [...[16, 8, 0].map((bit) => (((hex >> bit) & 255) / 255) ** 2.2), 1];

/** A Catmull-Rom spline through rows of numbers, from 0 to 1. */
export function through<Row extends readonly (number | undefined)[]>(...rows: Row[]): (share: number) => Row {
  const last = rows.length - 1;
  return (share) => {
    const index = Math.min(Math.max(Math.floor(share * last), 0), last - 1);
    const t = share * last - index;
    return rows[index]!.map((_, column) => {
      const [b, c] = [rows[index]![column]!, rows[index + 1]![column]!];
      const a = rows[index - 1]?.[column] ?? 2 * b - c;
      const d = rows[index + 2]?.[column] ?? 2 * c - b;
      return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }) as unknown as Row;
  };
}

function unitCross([ax, ay, az]: Point, [bx, by, bz]: Point): Point {
  const [x, y, z] = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

/** A place on a tube's path, then its radius across, and its radius towards its front if that differs. */
export type Ring = readonly [x: number, y: number, z: number, across: number, front?: number];

/** `v` runs along the path and `u` round it, from the back. The front is the side towards `facing`. */
export function tube(path: (v: number) => Ring, facing: (centre: Point) => Point = () => [0, 0, 1]): Shape {
  const frames = new Map<number, { ring: Ring; side: Point; out: Point }>();
  const frameAt = (v: number): { ring: Ring; side: Point; out: Point } => {
    const [ring, before, after] = [path(v), path(Math.max(v - 1e-6, 0)), path(Math.min(v + 1e-6, 1))];
    const way: Point = [after[0] - before[0], after[1] - before[1], after[2] - before[2]];
    const side = unitCross(facing([ring[0], ring[1], ring[2]]), way);
    return { ring, side, out: unitCross(way, side) };
  };
  return (u, v) => {
    if (!frames.has(v)) frames.set(v, frameAt(v));
    const { ring, side, out } = frames.get(v)!;
    const angle = (u - 0.5) * 2 * Math.PI;
    const [a, b] = [ring[3] * Math.sin(angle), (ring[4] ?? ring[3]) * Math.cos(angle)];
    return [ring[0] + side[0] * a + out[0] * b, ring[1] + side[1] * a + out[1] * b, ring[2] + side[2] * a + out[2] * b];
  };
}

/** Turns an outline of radii and heights, from top to bottom, round the Y axis. */
export const lathe =
  (outline: (v: number) => readonly [radius: number, height: number], depth = 1): Shape =>
  (u, v) => {
    const [[radius, height], angle] = [outline(v), (u - 0.5) * 2 * Math.PI];
    return [radius * Math.sin(angle), height, radius * Math.cos(angle) * depth];
  };

export const moved =
  (shape: Shape, move: (point: Point) => Point): Shape =>
  (u, v) =>
    move(shape(u, v));

const ball = lathe((v) => [Math.sin(v * Math.PI), Math.cos(v * Math.PI)]);

export const ellipsoid = (centre: Point, radii: Point): Shape =>
  moved(ball, ([x, y, z]) => [centre[0] + x * radii[0], centre[1] + y * radii[1], centre[2] + z * radii[2]]);

/** The shape, or for a `side` of -1 its mirror image in X. */
export const onSide = (side: number, shape: Shape): Shape =>
  side > 0
    ? shape
    : moved(
        (u, v) => shape(1 - u, v),
        ([x, y, z]) => [-x, y, z],
      );

/** The attributes that replace those of `meshOf` at one vertex. */
export type Dress = (vertex: { position: Point; normal: Point; u: number; v: number }) => Attributes;

/** The grid of `meshOf`, with each vertex once. */
export function part(shape: Shape, columns: number, rows: number, dress: Dress): Part {
  const { attributes, vertexCount } = meshOf(shape, columns, rows);
  const vertices: Attributes[] = [];
  const indices = Array.from({ length: vertexCount }, (_, corner) => {
    const [u, v] = [attributes['uv']![2 * corner]!, attributes['uv']![2 * corner + 1]!];
    const index = Math.round(v * rows) * (columns + 1) + Math.round(u * columns);
    if (vertices[index]) return index;
    const own = Object.fromEntries(
      Object.entries(attributes).map(([name, data]) => {
        const size = data.length / vertexCount;
        return [name, Array.from(data.subarray(size * corner, size * (corner + 1)))];
      }),
    );
    const [position, normal] = [own['position'], own['normal']] as unknown as [Point, Point];
    vertices[index] = { ...own, ...dress({ position, normal, u, v }) };
    return index;
  });
  return { vertices, indices };
}

export function joined(parts: readonly Part[]): { attributes: Record<string, Float32Array>; indices: Uint32Array } {
  const vertices = parts.flatMap((each) => each.vertices);
  const firsts = parts.map((each) => vertices.indexOf(each.vertices[0]!));
  const attributes = Object.keys(vertices[0]!).map((name) => [
    name,
    Float32Array.from(vertices.flatMap((vertex) => vertex[name]!)),
  ]);
  return {
    attributes: Object.fromEntries(attributes),
    indices: Uint32Array.from(parts.flatMap(({ indices }, which) => indices.map((index) => index + firsts[which]!))),
  };
}

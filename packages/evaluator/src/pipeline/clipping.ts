import type { ShadedVertex } from './vertices.js';

const positionOf = (vertex: ShadedVertex): readonly number[] => vertex.get('position')!;

/** Distances to the clip planes, each at least 0 inside: the near plane, the far plane and the eye's plane. */
const DISTANCES: readonly ((position: readonly number[]) => number)[] = [
  ([, , z]) => z!,
  ([, , z, w]) => w! - z!,
  ([, , , w]) => w! - 1e-9,
];

/** What is left of a triangle, as a convex polygon (Sutherland and Hodgman, 1974). The sides of the view need no clip. */
export function clip(triangle: readonly ShadedVertex[]): readonly ShadedVertex[] {
  if (triangle.every((vertex) => DISTANCES.every((distance) => distance(positionOf(vertex)) >= 0))) return triangle;
  return DISTANCES.reduce(
    (polygon, distance) =>
      polygon.flatMap((vertex, index) => {
        const next = polygon[(index + 1) % polygon.length]!;
        const [here, there] = [distance(positionOf(vertex)), distance(positionOf(next))];
        return [
          ...(here >= 0 ? [vertex] : []),
          ...(here * there < 0 ? [between(vertex, next, here / (here - there))] : []),
        ];
      }),
    triangle,
  );
}

function between(from: ShadedVertex, to: ShadedVertex, share: number): ShadedVertex {
  return new Map(
    [...from].map(([slot, values]) => [
      slot,
      values.map((value, index) => value + (to.get(slot)![index]! - value) * share),
    ]),
  );
}

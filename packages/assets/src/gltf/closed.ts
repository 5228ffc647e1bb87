/** Which triangles bound a solid and face out of it, so that nobody outside can see their backs. */

import { getOrInsert } from '@mordant/ir';
import { vec3d } from 'wgpu-matrix';

/** A share of the cube on the longest side. Anything with less volume is a sheet with two faces. */
const LEAST_VOLUME = 1e-9;

interface Edge {
  readonly triangles: number[];
  /** Those of them that have not been peeled off. */
  remaining: number;
}

/** `corners` has three welded vertices for each triangle. A triangle with no area goes with the surface that it touches. */
export function findClosed(corners: Uint32Array, points: readonly number[][]): boolean[] {
  const surface = new Surface(corners, points);
  surface.peelSheets();
  const closed = Array.from({ length: corners.length / 3 }, () => false);
  const closedVertices = new Set<number>();
  for (const shell of surface.shells()) {
    if (!surface.isSolid(shell)) continue;
    for (const triangle of shell) {
      closed[triangle] = true;
      for (const vertex of surface.verticesOf(triangle)) closedVertices.add(vertex);
    }
  }
  return closed.map(
    (isClosed, triangle) =>
      isClosed ||
      (surface.isCollapsed(triangle) && surface.verticesOf(triangle).every((vertex) => closedVertices.has(vertex))),
  );
}

class Surface {
  private readonly edges = new Map<number, Edge>();
  private readonly isLeft: Uint8Array;

  constructor(
    private readonly corners: Uint32Array,
    private readonly points: readonly number[][],
  ) {
    this.isLeft = new Uint8Array(corners.length / 3).map((_, triangle) => Number(!this.isCollapsed(triangle)));
    this.isLeft.forEach((isLeft, triangle) => {
      for (const [from, to] of isLeft ? this.sidesOf(triangle) : []) {
        const key = this.keyOf(from, to);
        const edge = getOrInsert(this.edges, key, () => ({ triangles: [], remaining: 0 }));
        edge.remaining = edge.triangles.push(triangle);
      }
    });
  }

  verticesOf(triangle: number): [number, number, number] {
    return [this.corners[3 * triangle]!, this.corners[3 * triangle + 1]!, this.corners[3 * triangle + 2]!];
  }

  isCollapsed(triangle: number): boolean {
    const [a, b, c] = this.verticesOf(triangle);
    return a === b || b === c || c === a;
  }

  /** Removes each triangle that has a free edge, until none has. That removes even a cape that is sewn to the body. */
  peelSheets(): void {
    const free = [...this.edges.values()].filter(({ remaining }) => remaining === 1);
    for (const edge of free) {
      const triangle = edge.triangles.find((one) => this.isLeft[one]);
      if (triangle === undefined) continue;
      this.isLeft[triangle] = 0;
      for (const side of this.edgesOf(triangle)) if (--side.remaining === 1) free.push(side);
    }
  }

  /** The remaining triangles, in groups that share edges. */
  *shells(): Generator<number[]> {
    const [isTaken, crossed] = [this.isLeft.map((isLeft) => 1 - isLeft), new Set<Edge>()];
    for (let seed = 0; seed < isTaken.length; seed++) {
      if (isTaken[seed]) continue;
      const shell = [seed];
      isTaken[seed] = 1;
      for (const triangle of shell) {
        for (const edge of this.edgesOf(triangle).filter((one) => !crossed.has(one))) {
          crossed.add(edge);
          for (const neighbour of edge.triangles.filter((one) => !isTaken[one])) {
            isTaken[neighbour] = 1;
            shell.push(neighbour);
          }
        }
      }
      yield shell;
    }
  }

  /** Each edge must be run as often one way as the other, and the volume must be positive: a shell turned inside out shows its backs. */
  isSolid(shell: readonly number[]): boolean {
    const balances = new Map<number, number>();
    const origin = this.points[this.verticesOf(shell[0]!)[0]]!;
    let [volume, reach] = [0, 0];
    for (const triangle of shell) {
      for (const [from, to] of this.sidesOf(triangle))
        balances.set(this.keyOf(from, to), (balances.get(this.keyOf(from, to)) ?? 0) + Math.sign(to - from));
      const [a, b, c] = this.verticesOf(triangle).map((vertex) => vec3d.sub(this.points[vertex]!, origin));
      volume += vec3d.dot(a!, vec3d.cross(b!, c!)) / 6;
      reach = Math.max(reach, vec3d.length(a!));
    }
    return volume > LEAST_VOLUME * reach ** 3 && [...balances.values()].every((balance) => balance === 0);
  }

  private sidesOf(triangle: number): [number, number][] {
    const [a, b, c] = this.verticesOf(triangle);
    return [
      [a, b],
      [b, c],
      [c, a],
    ];
  }

  private edgesOf(triangle: number): Edge[] {
    return this.sidesOf(triangle).map(([from, to]) => this.edges.get(this.keyOf(from, to))!);
  }

  private keyOf(from: number, to: number): number {
    return Math.min(from, to) * this.points.length + Math.max(from, to);
  }
}

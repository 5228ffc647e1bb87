import type { Mesh } from 'mordant/runtime';

const STEPS = 64;

/** A sphere with a radius of 1, and every attribute that the default engine can ask for. */
export function ball(): Mesh {
  const vertices = Array.from({ length: (STEPS + 1) ** 2 }, (_, index) =>
    vertexAt((index % (STEPS + 1)) / STEPS, Math.floor(index / (STEPS + 1)) / STEPS),
  );
  const indices: number[] = [];
  for (let row = 0; row < STEPS; row++) {
    for (let column = 0; column < STEPS; column++) {
      const [here, below] = [row * (STEPS + 1) + column, (row + 1) * (STEPS + 1) + column];
      indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  const lists = Object.keys(vertices[0]!).map((name) => [name, vertices.flatMap((vertex) => vertex[name]!)]);
  return { attributes: Object.fromEntries(lists), indices };
}

function vertexAt(u: number, v: number): Record<string, number[]> {
  const [around, down] = [(u - 0.5) * 2 * Math.PI, v * Math.PI];
  const position = [Math.sin(down) * Math.sin(around), Math.cos(down), Math.sin(down) * Math.cos(around)];
  return {
    position,
    normal: position,
    tangent: [Math.cos(around), 0, -Math.sin(around), 1],
    uv: [u, v],
    uv2: [u, v],
    color: [1 - v, 1 - v, 1 - v, 1],
    joints: [0, 0, 0, 0],
    weights: [1, 0, 0, 0],
  };
}

import type { Mesh } from 'mordant/runtime';

const STEPS = 64;

/** A sphere with a radius of 1. */
export function ball(): Mesh {
  const [position, uv, indices]: [number[], number[], number[]] = [[], [], []];
  for (let row = 0; row <= STEPS; row++) {
    for (let column = 0; column <= STEPS; column++) {
      const [around, down] = [(column / STEPS - 0.5) * 2 * Math.PI, (row / STEPS) * Math.PI];
      position.push(Math.sin(down) * Math.sin(around), Math.cos(down), Math.sin(down) * Math.cos(around));
      uv.push(column / STEPS, row / STEPS);
      const [here, below] = [row * (STEPS + 1) + column, (row + 1) * (STEPS + 1) + column];
      if (row < STEPS && column < STEPS) indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  return { attributes: { position, normal: position, uv }, indices };
}

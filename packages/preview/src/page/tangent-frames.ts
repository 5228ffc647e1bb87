/** Normals and tangents for a mesh that has none, as sums over the triangles at each vertex. */

import { vec3 } from 'wgpu-matrix';

type Corners = readonly [number, number, number];

const at = (data: Float32Array, vertex: number): Float32Array => data.subarray(3 * vertex, 3 * vertex + 3);

function sumOverTriangles(
  length: number,
  indices: Uint32Array,
  valueOf: (corners: Corners) => Float32Array,
): Float32Array {
  const sums = new Float32Array(length);
  for (let first = 0; first + 2 < indices.length; first += 3) {
    const corners = [indices[first]!, indices[first + 1]!, indices[first + 2]!] as const;
    const value = valueOf(corners);
    for (const corner of corners) vec3.add(at(sums, corner), value, at(sums, corner));
  }
  return sums;
}

/** The library's own takes a short vector for none, and a fine mesh has only short ones. */
function unit(vector: Float32Array, fallback: number[]): number[] {
  const length = Math.hypot(...vector);
  return length > 0 ? Array.from(vector, (component) => component / length) : fallback;
}

const edgesOf = (position: Float32Array, [a, b, c]: Corners): [Float32Array, Float32Array] => [
  vec3.sub(at(position, b), at(position, a)),
  vec3.sub(at(position, c), at(position, a)),
];

export function normalsOf(position: Float32Array, indices: Uint32Array): Float32Array {
  const normals = sumOverTriangles(position.length, indices, (corners) => vec3.cross(...edgesOf(position, corners)));
  for (let vertex = 0; vertex < normals.length / 3; vertex++)
    at(normals, vertex).set(unit(at(normals, vertex), [0, 0, 1]));
  return normals;
}

/** As in glTF: a tangent points along `u`, and the bitangent, `cross(normal, tangent) * w`, against `v`. */
export function tangentsOf(
  { position, normal, uv }: Record<'position' | 'normal' | 'uv', Float32Array>,
  indices: Uint32Array,
): Float32Array {
  const [alongU, alongV] = [0, 1].map((axis) =>
    sumOverTriangles(position.length, indices, (corners) => {
      const [first, second] = edgesOf(position, corners);
      const step = (corner: number, component: number): number =>
        uv[2 * corners[corner]! + component]! - uv[2 * corners[0] + component]!;
      const sign = Math.sign(step(1, 0) * step(2, 1) - step(2, 0) * step(1, 1)) * (axis === 0 ? 1 : -1);
      return vec3.sub(vec3.scale(first, sign * step(2, 1 - axis)), vec3.scale(second, sign * step(1, 1 - axis)));
    }),
  ) as [Float32Array, Float32Array];
  const tangents = new Float32Array((position.length / 3) * 4);
  for (let vertex = 0; vertex < position.length / 3; vertex++) {
    const isMirrored = vec3.dot(vec3.cross(at(normal, vertex), at(alongU, vertex)), at(alongV, vertex)) > 0;
    tangents.set([...unit(at(alongU, vertex), [1, 0, 0]), isMirrored ? -1 : 1], 4 * vertex);
  }
  return tangents;
}

/** Takes a primitive's vertices into another space. The library's `transformPrimitive` gets tangents wrong. */

import type { Material, Primitive } from '@gltf-transform/core';
import { mat3d, mat4d, vec3d } from 'wgpu-matrix';

const SPATIAL = ['POSITION', 'NORMAL', 'TANGENT'];
const SAME_IN_ANY_SPACE = /^(?:TEXCOORD|COLOR)_\d+$/;

/** Lengths and angles that differ by less than this share are rounding. */
const STRETCH_TOLERANCE = 1e-5;

/** Quantised vertices would lose their range, and an application's own attribute may be a position or a direction. */
export const isTransformable = (primitive: Primitive): boolean =>
  primitive
    .listSemantics()
    .every((semantic) =>
      SPATIAL.includes(semantic)
        ? primitive.getAttribute(semantic)!.getArray() instanceof Float32Array
        : SAME_IN_ANY_SPACE.test(semantic),
    );

const readsTangents = (material: Material | null): boolean =>
  Boolean(
    material?.getNormalTexture() ??
    material?.getExtension('KHR_materials_clearcoat') ??
    material?.getExtension('KHR_materials_anisotropy'),
  );

function keepsAngles(matrix: Float64Array): boolean {
  const axes = [0, 1, 2].map((axis) => mat4d.getAxis(matrix, axis));
  const square = vec3d.lengthSq(axes[0]!);
  return axes.every((a) =>
    axes.every((b) => Math.abs(vec3d.dot(a, b) - (a === b ? square : 0)) <= STRETCH_TOLERANCE * square),
  );
}

/** Where a primitive has no tangents an engine makes them with MikkTSpace, which weighs faces by their angles in the mesh's space. */
export const survives = (primitive: Primitive, matrix: Float64Array): boolean =>
  primitive.getAttribute('TANGENT') !== null || !readsTangents(primitive.getMaterial()) || keepsAngles(matrix);

/** The direction keeps its length, so one that has none stays as it is. */
function transformDirection(direction: number[], matrix: Float64Array): Float64Array {
  const turned = vec3d.transformMat3(direction, matrix);
  return vec3d.scale(turned, vec3d.length(direction) / (vec3d.length(turned) || 1));
}

/** In place, so the primitive must own its accessors. The matrix must not mirror: the winding and each tangent's `w` stay. */
export function transform(primitive: Primitive, matrix: Float64Array): void {
  const linear = mat3d.fromMat4(matrix);
  const inverseTranspose = mat3d.transpose(mat3d.inverse(linear));
  const rewrite = (semantic: string, change: (vector: number[]) => Float64Array): void => {
    const attribute = primitive.getAttribute(semantic);
    if (!attribute) return;
    const [numbers, size] = [attribute.getArray()!, attribute.getElementSize()];
    for (let at = 0; at < numbers.length; at += size) numbers.set(change([...numbers.subarray(at, at + 3)]), at);
  };
  rewrite('POSITION', (position) => vec3d.transformMat4(position, matrix));
  rewrite('NORMAL', (normal) => transformDirection(normal, inverseTranspose));
  rewrite('TANGENT', (tangent) => transformDirection(tangent, linear));
}

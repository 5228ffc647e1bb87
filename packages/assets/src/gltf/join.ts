/** Makes one draw of the primitives of a mesh that share a material. */

import type { Document, Primitive } from '@gltf-transform/core';
import { getOrInsert, Numbering } from '@mordant/ir';
import { isSorted } from './materials.js';
import { assemble, layoutOf, trianglesOf } from './triangles.js';

/** An extension may describe the primitive's own vertices, or switch its material. */
export const isOpaque = (primitive: Primitive): boolean =>
  primitive.listExtensions().length === 0 && !isSorted(primitive.getMaterial());

export const isJoinable = (primitive: Primitive): boolean => isOpaque(primitive) && trianglesOf(primitive).length > 0;

/** Primitives with the same key can be one draw. */
export function keyOf(primitive: Primitive, numbering: Numbering): string {
  const extras = [primitive.getExtras(), primitive.getIndices()?.getExtras() ?? {}];
  return JSON.stringify([numbering.of(primitive.getMaterial()), extras, layoutOf(primitive)]);
}

export function joinWithinMeshes(document: Document): void {
  const numbering = new Numbering();
  for (const mesh of document.getRoot().listMeshes()) {
    const groups = new Map<unknown, Primitive[]>();
    for (const primitive of mesh.listPrimitives()) {
      const key = isJoinable(primitive) ? keyOf(primitive, numbering) : primitive;
      getOrInsert(groups, key, () => []).push(primitive);
      mesh.removePrimitive(primitive);
    }
    for (const primitives of groups.values()) mesh.addPrimitive(joined(document, primitives));
  }
}

function joined(document: Document, primitives: readonly Primitive[]): Primitive {
  if (primitives.length === 1) return primitives[0]!;
  const whole = assemble(
    document,
    primitives.map((primitive) => ({ primitive, triangles: trianglesOf(primitive) })),
  );
  for (const primitive of primitives) primitive.dispose();
  return whole;
}

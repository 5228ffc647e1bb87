/** Refuses what the library would read wrongly in silence, or never finish reading. Each error is a plain `Error`. */

import { Accessor, GLB_BUFFER, Primitive, type Document, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { MAX_FILE_BYTES } from '../files.js';

const MAX_NODE_DEPTH = 1000;
const MAX_TRIANGLES = 4_000_000;

function insist(holds: boolean, cause: string): void {
  if (!holds) throw new Error(cause);
}

export function checkStructure({ json, resources }: JSONDocument): void {
  const { buffers = [], bufferViews = [], accessors = [], nodes = [], textures = [], samplers = [] } = json;
  for (const [index, { buffer, byteOffset = 0, byteLength }] of bufferViews.entries()) {
    const bytes = resources[buffers[buffer]!.uri ?? GLB_BUFFER]!;
    insist(
      byteOffset >= 0 && byteOffset + byteLength <= bytes.length,
      `buffer view ${index} runs past its data, which may be cut short`,
    );
  }
  let total = 0;
  for (const [index, { bufferView, byteOffset = 0, count, type, componentType }] of accessors.entries()) {
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    insist(Number.isInteger(count) && count >= 0, `accessor ${index} has no count`);
    insist((total += count * size) <= MAX_FILE_BYTES, 'its accessors hold more than 1 GiB');
    if (bufferView === undefined) continue;
    const { byteStride = size, byteLength } = bufferViews[bufferView]!;
    insist(
      byteOffset >= 0 && byteOffset + (count - 1) * byteStride + size <= byteLength,
      `accessor ${index} runs past its buffer view`,
    );
  }
  for (const [index, { sampler }] of textures.entries())
    insist(sampler === undefined || sampler in samplers, `the sampler of texture ${index} is missing`);
  checkTree(nodes);
}

function checkTree(nodes: readonly GLTF.INode[]): void {
  const children = nodes.flatMap((node) => node.children ?? []);
  const hasParent = new Set(children);
  insist(hasParent.size === children.length, 'a node has two parents');
  let level = [...nodes.keys()].filter((index) => !hasParent.has(index));
  let reached = 0;
  for (let depth = 0; level.length > 0; depth++) {
    insist(depth < MAX_NODE_DEPTH, `its nodes nest more than ${MAX_NODE_DEPTH} deep`);
    reached += level.length;
    level = level.flatMap((index) => nodes[index]!.children ?? []);
  }
  insist(reached === nodes.length, 'a node is its own ancestor');
}

export function checkPrimitives(document: Document): void {
  const corners = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives())
    .reduce((sum, one) => sum + ((one.getIndices() ?? one.getAttribute('POSITION'))?.getCount() ?? 0), 0);
  insist(corners <= 3 * MAX_TRIANGLES, `its meshes have more than ${MAX_TRIANGLES.toLocaleString('en-GB')} triangles`);
  for (const [index, mesh] of document.getRoot().listMeshes().entries()) {
    for (const primitive of mesh.listPrimitives()) {
      const counts = new Set(
        [primitive, ...primitive.listTargets()].flatMap((part) =>
          part.listAttributes().map((attribute) => attribute.getCount()),
        ),
      );
      const [count = 0] = counts;
      insist(counts.size <= 1, `the attributes of mesh ${index} differ in length`);
      // Only strips and fans can restart, which takes an index past the end.
      const isList = primitive.getMode() === Primitive.Mode.TRIANGLES;
      insist(
        !isList ||
          (primitive
            .getIndices()
            ?.getArray()
            ?.every((vertex: number) => vertex < count) ??
            true),
        `mesh ${index} has an index past its vertices`,
      );
    }
  }
}

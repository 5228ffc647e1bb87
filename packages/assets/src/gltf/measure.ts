/** What a model costs to draw, in its rest pose. */

import type { Accessor, Document, Mesh, Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { getOrInsert } from '@mordant/ir';
import { mat4, vec3 } from 'wgpu-matrix';
import type { Geometry } from '../audit/report.js';
import { trianglesOf } from './triangles.js';

export interface Degenerate {
  readonly mesh: string;
  readonly attribute: 'NORMAL' | 'TANGENT';
  readonly count: number;
}

/** The square of this is zero in half precision. */
const SHORTEST_DIRECTION = 1e-4;

/** The nodes of the default scene. A file with no scene is a library, and all its nodes count. */
function drawnNodes(document: Document): Node[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const nodes: Node[] = scene ? [] : root.listNodes();
  scene?.traverse((node) => nodes.push(node));
  return nodes.filter((node) => node.getMesh());
}

function areaOf(primitive: Primitive, triangles: Uint32Array, matrix: Float32Array): number {
  const positions = primitive.getAttribute('POSITION')!;
  const corners = [vec3.create(), vec3.create(), vec3.create()] as const;
  const [first, second, third] = corners;
  let area = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    corners.forEach((corner, index) =>
      vec3.transformMat4(positions.getElement(triangles[at + index]!, []), matrix, corner),
    );
    area += vec3.length(vec3.cross(vec3.sub(second, first, second), vec3.sub(third, first, third), first)) / 2;
  }
  return area;
}

function countZeros(attribute: Accessor): number {
  const direction = [0, 0, 0, 0];
  let count = 0;
  for (let index = 0; index < attribute.getCount(); index++) {
    const [x, y, z] = attribute.getElement(index, direction);
    if (!(Math.hypot(x!, y!, z!) >= SHORTEST_DIRECTION)) count++;
  }
  return count;
}

/** An accessor that meshes share counts once, for the first. */
function degenerateIn(mesh: Mesh, index: number, seen: Set<Accessor>): Degenerate[] {
  return (['NORMAL', 'TANGENT'] as const).flatMap((attribute) => {
    const accessors = new Set(mesh.listPrimitives().flatMap((primitive) => primitive.getAttribute(attribute) ?? []));
    const fresh = [...accessors].filter((accessor) => !seen.has(accessor));
    for (const accessor of fresh) seen.add(accessor);
    const count = fresh.reduce((sum, accessor) => sum + countZeros(accessor), 0);
    return count > 0 ? { mesh: mesh.getName() || `Mesh ${index}`, attribute, count } : [];
  });
}

/** A forest is many nodes with one mesh. Rotating or moving it changes no area, so it is measured once per scale. */
class Sizes {
  private readonly known = new Map<Primitive, Map<string, { triangles: number; area: number }>>();

  of(primitive: Primitive, matrix: Float32Array): { triangles: number; area: number } {
    const metric = mat4.multiply(mat4.transpose(matrix), matrix);
    const scale = Math.max(metric[0]!, metric[5]!, metric[10]!);
    const stretch = [
      scale.toPrecision(5),
      ...[0, 1, 2, 5, 6, 10].map((at) => Math.round((1e5 * metric[at]!) / scale)),
    ].join();
    const own = getOrInsert(this.known, primitive, () => new Map());
    if (!own.has(stretch)) {
      const corners = trianglesOf(primitive);
      own.set(stretch, { triangles: corners.length / 3, area: areaOf(primitive, corners, matrix) });
    }
    return own.get(stretch)!;
  }
}

export function measureGeometry(document: Document): { geometry: Geometry; degenerate: Degenerate[] } {
  const sizes = new Sizes();
  let [drawCalls, triangles, area, doubleSided] = [0, 0, 0, 0];
  for (const node of drawnNodes(document)) {
    // A skin ignores its node's transform.
    const matrix = node.getSkin() ? mat4.identity() : Float32Array.from(node.getWorldMatrix());
    const copies = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')?.listAttributes()[0]?.getCount() ?? 1;
    for (const primitive of node.getMesh()!.listPrimitives()) {
      const size = sizes.of(primitive, matrix);
      drawCalls++;
      triangles += copies * size.triangles;
      area += copies * size.area;
      if (primitive.getMaterial()?.getDoubleSided()) doubleSided += copies * size.area;
    }
  }
  const seen = new Set<Accessor>();
  const degenerate = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh, index) => degenerateIn(mesh, index, seen));
  const zeros = (name: Degenerate['attribute']): number =>
    degenerate.reduce((sum, { attribute, count }) => sum + (attribute === name ? count : 0), 0);
  const geometry = {
    drawCalls,
    triangles,
    doubleSidedShare: doubleSided / area || 0,
    zeroNormals: zeros('NORMAL'),
    zeroTangents: zeros('TANGENT'),
  };
  return { geometry, degenerate };
}

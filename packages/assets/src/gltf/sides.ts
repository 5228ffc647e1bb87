/** Makes closed surfaces single-sided, and splits them from the sheets that share their primitives. */

import {
  getBounds,
  Node,
  type Document,
  type Material,
  type Mesh,
  type Primitive,
  type vec3,
} from '@gltf-transform/core';
import { getOrInsert } from '@mordant/ir';
import { mat4d, vec3d } from 'wgpu-matrix';
import { findClosed } from './closed.js';
import { isSeeThrough, usersOf } from './materials.js';
import { assemble, boundsOf, trianglesOf, type Bounds, type Piece } from './triangles.js';

/** Vertices are welded on a grid of this many steps across the mesh, since the two sides of a seam differ by rounding. */
const WELDING_STEPS = 100_000;

/** In metres, which are glTF's unit. Only something larger than this in every direction can be a room. */
const SMALLEST_ROOM = 2;

export function splitSides(document: Document): void {
  const singleSided = new Map<Material, Material>();
  const singleSidedForm = (material: Material): Material =>
    getOrInsert(singleSided, material, () => material.clone().setDoubleSided(false));
  const occupants = document.getRoot().listNodes().flatMap(occupantAt);
  for (const mesh of document.getRoot().listMeshes()) splitMesh(document, mesh, occupants, singleSidedForm);
  // A material that no sheet needs changes in place, and so keeps its index.
  for (const [original, copy] of singleSided) {
    if (usersOf(original).length > 0) continue;
    for (const user of usersOf(copy)) (user as Primitive).setMaterial(original);
    original.setDoubleSided(false);
    copy.dispose();
  }
}

/** A body that is cut into several slots is closed only as a whole, so all the opaque primitives are looked at together. */
function splitMesh(
  document: Document,
  mesh: Mesh,
  occupants: readonly Occupant[],
  singleSidedForm: (material: Material) => Material,
): void {
  const primitives = mesh.listPrimitives();
  const opaque = primitives.filter(
    (primitive) => primitive.listExtensions().length === 0 && !isSeeThrough(primitive.getMaterial()),
  );
  if (!opaque.some((primitive) => primitive.getMaterial()?.getDoubleSided())) return;
  const pieces = opaque
    .map((primitive) => ({ primitive, triangles: trianglesOf(primitive) }))
    .filter(({ triangles }) => triangles.length > 0);
  const bounds = boundsOf(pieces);
  if (surrounds(mesh, bounds, occupants)) return;
  const { corners, points } = weld(pieces, bounds);
  const closed = findClosed(corners, points);

  const replacements = new Map<Primitive, Primitive[]>();
  let end = 0;
  for (const { primitive, triangles } of pieces) {
    const own = closed.slice(end, (end += triangles.length / 3));
    const material = primitive.getMaterial();
    if (!material?.getDoubleSided() || !own.includes(true)) continue;
    const part = (isClosed: boolean): Primitive =>
      assemble(document, [
        { primitive, triangles: triangles.filter((_, corner) => own[Math.floor(corner / 3)] === isClosed) },
      ]);
    if (own.includes(false))
      replacements.set(primitive, [part(true).setMaterial(singleSidedForm(material)), part(false)]);
    else primitive.setMaterial(singleSidedForm(material));
  }
  for (const primitive of primitives) mesh.removePrimitive(primitive);
  for (const primitive of primitives.flatMap((one) => replacements.get(one) ?? one)) mesh.addPrimitive(primitive);
  for (const replaced of replacements.keys()) replaced.dispose();
}

/** A camera, a light or a mesh, with the corners of its bounds in the world. */
interface Occupant {
  readonly node: Node;
  readonly corners: readonly vec3[];
}

function occupantAt(node: Node): Occupant[] {
  if (node.getCamera() ?? node.getExtension('KHR_lights_punctual'))
    return [{ node, corners: [node.getWorldTranslation()] }];
  if (!node.getMesh()) return [];
  const { min, max } = getBounds(node);
  // Furniture touches the floor, so only the middle half of it need be inside.
  return [{ node, corners: [0.25, 0.75].map((share) => [...vec3d.lerp(min, max, share)] as vec3) }];
}

/** A mesh with a camera inside is seen from behind. So may a room be: anything large that holds a light or a mesh. */
function surrounds(mesh: Mesh, { least, most }: Bounds, occupants: readonly Occupant[]): boolean {
  const isInside = (point: Float64Array): boolean => point.every((at, axis) => at > least[axis]! && at < most[axis]!);
  return usersOf(mesh)
    .filter((user) => user instanceof Node)
    .some((holder) => {
      const isRoomy = holder
        .getWorldScale()
        .every((scale, axis) => Math.abs(scale) * (most[axis]! - least[axis]!) > SMALLEST_ROOM);
      const toMesh = mat4d.inverse(holder.getWorldMatrix());
      return occupants.some(
        ({ node, corners }) =>
          (node.getCamera() ?? (isRoomy && node !== holder)) &&
          corners.every((corner) => isInside(vec3d.transformMat4(corner, toMesh))),
      );
    });
}

function weld(pieces: readonly Piece[], { least, most }: Bounds): { corners: Uint32Array; points: number[][] } {
  const step = Math.max(...vec3d.sub(most, least)) / WELDING_STEPS;
  const [numbers, points] = [new Map<string, number>(), [] as number[][]];
  const corners = pieces.flatMap(({ primitive, triangles }) => {
    const [keyOf, welded] = [weldingKeys(primitive, step), new Map<number, number>()];
    return Array.from(triangles, (vertex) => {
      if (welded.has(vertex)) return welded.get(vertex)!;
      const key = keyOf(vertex);
      if (!numbers.has(key))
        numbers.set(key, points.push(primitive.getAttribute('POSITION')!.getElement(vertex, [])) - 1);
      return welded.set(vertex, numbers.get(key)!).get(vertex)!;
    });
  });
  return { corners: Uint32Array.from(corners), points };
}

/** Two vertices are one only if they also move alike. Otherwise a mouth or a hem that opens would show its inside. */
function weldingKeys(primitive: Primitive, step: number): (vertex: number) => string {
  const places = [primitive, ...primitive.listTargets()].map((holder) => holder.getAttribute('POSITION'));
  const influences = primitive
    .listSemantics()
    .filter((semantic) => semantic.startsWith('JOINTS_'))
    .map(
      (semantic) =>
        [primitive.getAttribute(semantic)!, primitive.getAttribute(semantic.replace('JOINTS', 'WEIGHTS'))] as const,
    );
  return (vertex) => {
    const cells = places.map((place) =>
      (place?.getElement(vertex, [] as number[]) ?? [0, 0, 0]).map((at) => Math.round(at / step)),
    );
    const pulls = influences.flatMap(([joints, weights]) => {
      const shares = weights?.getElement(vertex, [] as number[]) ?? [];
      return joints
        .getElement(vertex, [] as number[])
        .flatMap((joint, index) => (shares[index] ? `${joint}:${shares[index].toFixed(3)}` : []));
    });
    return `${cells.join(' ')} ${pulls.toSorted().join()}`;
  };
}

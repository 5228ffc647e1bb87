/** Moves primitives to a sibling node that has one which they can join. */

import { Node, Scene, type Document, type GLTF, type Primitive } from '@gltf-transform/core';
import { getOrInsert, Numbering } from '@mordant/ir';
import { mat4d, vec3d } from 'wgpu-matrix';
import { isJoinable, isOpaque, keyOf } from './join.js';
import { usersOf } from './materials.js';
import { isTransformable, survives, transform } from './transform.js';
import { assemble, boundsOf, trianglesOf } from './triangles.js';

/** Well above the rounding of a matrix that was written with six digits. */
const MATRIX_TOLERANCE = 1e-5;

/** In multiples of the primitive's size. A float has 24 bits, so at this distance 14 are left for its shape. */
const FARTHEST_MOVE = 1024;

interface Move {
  readonly primitive: Primitive;
  readonly from: Node;
  readonly to: Node;
}

const isEmpty = (extras: object): boolean => Object.keys(extras).length === 0;

/** Its matrix is no translation, rotation and scale. That is all that the library holds of it, and engines differ on the rest. */
function isSkewed(node: Node, { matrix }: GLTF.INode): boolean {
  const [held, scale] = [node.getMatrix(), [...node.getScale(), 1]];
  return (matrix ?? []).some(
    (number, at) => Math.abs(number - held[at]!) > MATRIX_TOLERANCE * Math.abs(scale[at >> 2]!),
  );
}

/** Nothing but its name could tell its geometry from a sibling's. Some engines sort a blended primitive by its whole mesh's bounds. */
function isPlain(node: Node): boolean {
  const [mesh, users] = [node.getMesh(), usersOf(node)];
  return (
    mesh !== null &&
    // Any other user is an animation or a skin. A node with no parent has no siblings.
    users.length > 0 &&
    users.every((user) => user instanceof Node || user instanceof Scene) &&
    usersOf(mesh).length === 1 &&
    [node, mesh].every((part) => isEmpty(part.getExtras()) && part.listExtensions().length === 0) &&
    mesh.listPrimitives().every((primitive) => isOpaque(primitive) && primitive.listTargets().length === 0)
  );
}

const isNamed = (node: Node): boolean => node.getName() !== '' || node.getMesh()!.getName() !== '';

/**
 * A primitive can move between nodes that have the same key. Engines differ on whether a mirror turns the bitangent over, so
 * none is ever baked in. A skin should ignore its node's transform, but engines still take the winding and the bounds from it.
 */
function spaceOf(node: Node, primitive: Primitive): unknown {
  const handedness = Math.sign(node.getScale().reduce((product, scale) => product * scale));
  return handedness !== 0 && !node.getSkin() && isTransformable(primitive) ? handedness : node.getMatrix();
}

/** From one sibling's space to the other's, or nothing if they are the same. */
function relativeMatrix({ from, to }: Move): Float64Array | undefined {
  const [source, target] = [from.getMatrix(), to.getMatrix()];
  if (source.every((number, index) => number === target[index])) return undefined;
  return mat4d.multiply(mat4d.inverse(target), source);
}

function canMove(move: Move): boolean {
  const { primitive, from, to } = move;
  const matrix = relativeMatrix(move);
  if (!matrix) return true;
  const { least, most } = boundsOf([{ primitive, triangles: trianglesOf(primitive) }]);
  const size = vec3d.length(vec3d.multiply(vec3d.sub(most, least), from.getScale()));
  const distance = vec3d.distance(from.getTranslation(), to.getTranslation());
  return distance <= FARTHEST_MOVE * size && survives(primitive, matrix);
}

function planMoves(nodes: readonly Node[]): Move[] {
  const [numbering, homes] = [new Numbering(), new Map<string, Node>()];
  return nodes.flatMap((from) => {
    const owners = [...usersOf(from), from.getSkin()].map((owner) => numbering.of(owner));
    const movable = from.getMesh()!.listPrimitives().filter(isJoinable);
    return movable.flatMap((primitive) => {
      const key = JSON.stringify([owners, spaceOf(from, primitive), keyOf(primitive, numbering)]);
      const move = { primitive, from, to: getOrInsert(homes, key, () => from) };
      return move.to !== from && canMove(move) ? move : [];
    });
  });
}

function applyMove(document: Document, move: Move): void {
  const { primitive, to } = move;
  // Its vertices may be shared, so a copy is what moves.
  const copy = assemble(document, [{ primitive, triangles: trianglesOf(primitive) }]);
  const matrix = relativeMatrix(move);
  if (matrix) transform(copy, matrix);
  to.getMesh()!.addPrimitive(copy);
  primitive.dispose();
}

/** Returns the names of the meshes that this empties. Their nodes stay. */
export function moveToSiblings(document: Document, json: GLTF.IGLTF, joinNamed: boolean): string[] {
  const nodes = document
    .getRoot()
    .listNodes()
    .filter((node, index) => isPlain(node) && !isSkewed(node, json.nodes![index]!) && (joinNamed || !isNamed(node)));
  const moves = planMoves(nodes);
  for (const move of moves) applyMove(document, move);
  return [...new Set(moves.map(({ from }) => from))].flatMap((node) => {
    const mesh = node.getMesh()!;
    if (mesh.listPrimitives().length > 0) return [];
    const name = mesh.getName();
    node.setSkin(null);
    mesh.dispose();
    return name;
  });
}

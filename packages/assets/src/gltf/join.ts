/** Makes one draw of the primitives that share a material. */

import {
  PropertyType,
  type Document,
  type mat4 as Matrix,
  type Mesh,
  type Node,
  type Primitive,
} from '@gltf-transform/core';
import { transformPrimitive } from '@gltf-transform/functions';
import { mat4d } from 'wgpu-matrix';
import { isSeeThrough, usersOf } from './materials.js';
import { assemble, layoutOf, trianglesOf } from './triangles.js';

const isBlended = (primitive: Primitive): boolean =>
  isSeeThrough(primitive.getMaterial()) && primitive.getMaterial()!.getAlphaMode() !== 'MASK';

/** An extension may describe the primitive's own vertices, or switch its material. */
const isJoinable = (primitive: Primitive): boolean =>
  primitive.listExtensions().length === 0 && trianglesOf(primitive).length > 0;

/** Gives each distinct object a number, so that it can be part of a key. */
class Numbering {
  private readonly numbers = new Map<unknown, number>();

  of(item: unknown): number {
    return this.numbers.get(item) ?? this.numbers.set(item, this.numbers.size).get(item)!;
  }

  keyOf(primitive: Primitive): string {
    return JSON.stringify([this.of(primitive.getMaterial()), primitive.getExtras(), layoutOf(primitive)]);
  }
}

/** Blended primitives are drawn in their order, so they join only where they follow each other. */
export function joinWithinMeshes(document: Document): void {
  const numbering = new Numbering();
  for (const mesh of document.getRoot().listMeshes()) {
    const groups = new Map<unknown, Primitive[]>();
    let run = { key: '' };
    for (const primitive of mesh.listPrimitives()) {
      const key = isJoinable(primitive) ? numbering.keyOf(primitive) : undefined;
      if (isBlended(primitive) && run.key !== key) run = { key: key ?? '' };
      const group = key === undefined ? primitive : isBlended(primitive) ? run : key;
      (groups.get(group) ?? groups.set(group, []).get(group)!).push(primitive);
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

export interface Move {
  readonly primitive: Primitive;
  readonly from: Node;
  readonly to: Node;
}

const isEmpty = (extras: object): boolean => Object.keys(extras).length === 0;

/** Nothing but its name could tell its geometry from a sibling's. */
function isPlain(node: Node): boolean {
  const mesh = node.getMesh();
  const isAnimated = usersOf(node).some(
    ({ propertyType }) => propertyType === PropertyType.ANIMATION_CHANNEL || propertyType === PropertyType.SKIN,
  );
  return (
    mesh !== null &&
    !isAnimated &&
    usersOf(mesh).length === 1 &&
    [node, mesh].every((part) => isEmpty(part.getExtras()) && part.listExtensions().length === 0) &&
    mesh.listPrimitives().every((primitive) => primitive.listTargets().length === 0)
  );
}

const isNamed = (node: Node): boolean => node.getName() !== '' || node.getMesh()!.getName() !== '';

/** From one sibling's space to another's. A skin ignores its node's transform. */
const relativeMatrix = ({ from, to }: Move): Float64Array | undefined =>
  from.getSkin() || from.getMatrix().every((number, index) => number === to.getMatrix()[index])
    ? undefined
    : mat4d.multiply(mat4d.inverse(to.getMatrix()), from.getMatrix());

/** Quantised vertices would lose their range, and a mirror would turn tangents over. */
function canMove(move: Move): boolean {
  const matrix = relativeMatrix(move);
  const isFloat = (semantic: string): boolean =>
    (move.primitive.getAttribute(semantic)?.getArray() ?? new Float32Array()) instanceof Float32Array;
  return !matrix || (mat4d.determinant(matrix) > 0 && ['POSITION', 'NORMAL', 'TANGENT'].every(isFloat));
}

/** The opaque primitives that could join an equal one on a sibling node. */
export function planMoves(document: Document, joinsNamed: boolean, skewed: ReadonlySet<Node>): Move[] {
  const [numbering, homes] = [new Numbering(), new Map<string, Node>()];
  const nodes = document
    .getRoot()
    .listNodes()
    .filter((node) => isPlain(node) && !skewed.has(node) && (joinsNamed || !isNamed(node)));
  return nodes.flatMap((from) => {
    const owners = usersOf(from).map((owner) => numbering.of(owner));
    const movable = from
      .getMesh()!
      .listPrimitives()
      .filter((primitive) => isJoinable(primitive) && !isBlended(primitive));
    return movable.flatMap((primitive) => {
      const key = JSON.stringify([owners, numbering.of(from.getSkin()), numbering.keyOf(primitive)]);
      const to = homes.get(key) ?? homes.set(key, from).get(key)!;
      return to !== from && canMove({ primitive, from, to }) ? { primitive, from, to } : [];
    });
  });
}

/** Returns the names of the meshes that this empties. Their nodes stay. */
export function applyMoves(document: Document, moves: readonly Move[]): string[] {
  const touched = new Map<Mesh, Node>();
  for (const move of moves) {
    const { primitive, from, to } = move;
    // Its vertices may be shared, so a copy is what moves.
    const copy = assemble(document, [{ primitive, triangles: trianglesOf(primitive) }]);
    const matrix = relativeMatrix(move);
    if (matrix) transformPrimitive(copy, [...matrix] as Matrix);
    to.getMesh()!.addPrimitive(copy);
    touched.set(from.getMesh()!, from);
    primitive.dispose();
  }
  const emptied = [...touched].filter(([mesh]) => mesh.listPrimitives().length === 0);
  const names = emptied.map(([mesh]) => mesh.getName());
  for (const [mesh, node] of emptied) {
    node.setSkin(null);
    mesh.dispose();
  }
  return names;
}

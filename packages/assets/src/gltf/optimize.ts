import type { Document, GLTF, Node } from '@gltf-transform/core';
import type { Geometry } from '../audit/report.js';
import { applyMoves, joinWithinMeshes, planMoves } from './join.js';
import { digestOf, mergeMaterials, usersOf, type Merge } from './materials.js';
import { measureGeometry } from './measure.js';
import { readModel } from './read.js';
import { splitSides } from './sides.js';
import { serialise } from './write.js';

export { isModel } from './read.js';

export interface Optimisation {
  readonly before: Geometry;
  readonly after: Geometry;
  readonly mergedMaterials: readonly Merge[];
  /** The meshes that went into a sibling's. */
  readonly joinedMeshes: readonly string[];
  /** How many more draws joining named nodes would save. */
  readonly namedDraws: number;
  /** By path, with the model itself last. Writing them is up to the caller. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** The files that were read. */
  readonly inputs: readonly string[];
}

/** `joinsNamed` lets geometry leave a node that has a name, which a game may use to hide or move it. */
export async function optimizeModel(input: string, out: string, joinsNamed: boolean): Promise<Optimisation> {
  const { document, json, files: inputs } = await readModel(input);
  const before = measureGeometry(document).geometry;
  const digests = document.getRoot().listTextures().map(digestOf);
  const skewed = skewedNodes(document, json);
  const unused = new Set(
    document
      .getRoot()
      .listAccessors()
      .filter((accessor) => usersOf(accessor).length === 0),
  );

  // Joining can close a surface, and a material that has become single-sided can equal another.
  const first = consolidate(document, joinsNamed, skewed);
  splitSides(document);
  const second = consolidate(document, joinsNamed, skewed);
  removeLeftovers(document, unused);

  const mergedMaterials = [...first.materials, ...second.materials];
  const joinedMeshes = [...first.meshes, ...second.meshes];
  const merged = new Set([...[...mergedMaterials, ...first.images].map(({ from }) => from), ...joinedMeshes]);
  const [after, namedDraws] = [measureGeometry(document).geometry, planMoves(document, true, skewed).length];
  const files = await serialise(document, { json, imageIndices: imageIndicesOf(digests, document) }, merged, out);
  return { before, after, mergedMaterials, joinedMeshes, namedDraws, files, inputs };
}

function imageIndicesOf(digests: readonly string[], document: Document): number[] {
  const indices = new Map(
    document
      .getRoot()
      .listTextures()
      .map((texture, index) => [digestOf(texture), index]),
  );
  return digests.map((digest) => indices.get(digest)!);
}

/** Well above the rounding of a matrix that was written with six digits. */
const MATRIX_TOLERANCE = 1e-4;

/** Those whose matrix is no translation, rotation and scale, which is all that the library holds of it. */
function skewedNodes(document: Document, { nodes = [] }: GLTF.IGLTF): Set<Node> {
  const isSkewed = (node: Node, index: number): boolean => {
    const [held, tolerance] = [node.getMatrix(), MATRIX_TOLERANCE * Math.hypot(...node.getScale())];
    return nodes[index]!.matrix?.some((number, at) => Math.abs(number - held[at]!) > tolerance) ?? false;
  };
  return new Set(document.getRoot().listNodes().filter(isSkewed));
}

function consolidate(
  document: Document,
  joinsNamed: boolean,
  skewed: ReadonlySet<Node>,
): ReturnType<typeof mergeMaterials> & { meshes: string[] } {
  const merges = mergeMaterials(document);
  const meshes = applyMoves(document, planMoves(document, joinsNamed, skewed));
  joinWithinMeshes(document);
  return { ...merges, meshes };
}

/** The vertices of the primitives that were replaced. What was `unused` from the start is not ours to remove. */
function removeLeftovers(document: Document, unused: ReadonlySet<unknown>): void {
  const isLive = (user: ReturnType<typeof usersOf>[number]): boolean => usersOf(user).length > 0;
  for (const accessor of document.getRoot().listAccessors()) {
    const isOrphan = usersOf(accessor).every((user) => user.propertyType === 'PrimitiveTarget' && !isLive(user));
    if (isOrphan && !unused.has(accessor)) accessor.dispose();
  }
}

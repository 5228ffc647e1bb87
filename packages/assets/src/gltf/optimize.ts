import type { Document } from '@gltf-transform/core';
import type { Geometry } from '../audit/report.js';
import { writeTogether } from '../files.js';
import { applyMoves, joinWithinMeshes, planMoves } from './join.js';
import { mergeMaterials, usersOf, type Merge } from './materials.js';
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
  readonly files: readonly string[];
}

/** `joinsNamed` lets geometry leave a node that has a name, which a game may use to hide or move it. */
export async function optimizeModel(input: string, out: string, joinsNamed: boolean): Promise<Optimisation> {
  const { document, json, files: inputs } = await readModel(input);
  const before = measureGeometry(document).geometry;
  const unused = new Set(
    document
      .getRoot()
      .listAccessors()
      .filter((accessor) => usersOf(accessor).length === 0),
  );

  // Joining can close a surface, and a material that has become single-sided can equal another.
  const first = consolidate(document, joinsNamed);
  splitSides(document);
  const second = consolidate(document, joinsNamed);
  removeLeftovers(document, unused);

  const mergedMaterials = [...first.materials, ...second.materials];
  const joinedMeshes = [...first.meshes, ...second.meshes];
  const merged = new Set([...[...mergedMaterials, ...first.images].map(({ from }) => from), ...joinedMeshes]);
  const [after, namedDraws] = [measureGeometry(document).geometry, planMoves(document, true).length];
  const files = await serialise(document, json, merged, out);
  writeTogether(files, inputs);
  return { before, after, mergedMaterials, joinedMeshes, namedDraws, files: [...files.keys()] };
}

function consolidate(
  document: Document,
  joinsNamed: boolean,
): ReturnType<typeof mergeMaterials> & { meshes: string[] } {
  const merges = mergeMaterials(document);
  const meshes = applyMoves(document, planMoves(document, joinsNamed));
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

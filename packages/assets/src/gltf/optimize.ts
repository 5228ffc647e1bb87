import type { Document, Property } from '@gltf-transform/core';
import type { Geometry } from '../audit/report.js';
import { joinWithinMeshes } from './join.js';
import { usersOf } from './materials.js';
import { measureGeometry } from './measure.js';
import { mergeMaterials, mergeTextures, type Merge } from './merge.js';
import { readModel, type Model } from './read.js';
import type { Original } from './restore.js';
import { moveToSiblings } from './siblings.js';
import { splitSides } from './sides.js';
import { markTextures } from './textures.js';
import { serialise } from './write.js';

export { isModel } from './read.js';

/** Without either option, the model keeps every name, looks the same from everywhere, and takes no more draws. */
export interface Permissions {
  /** Merge what differs only in name, and move geometry between nodes that have names. */
  readonly joinNamed?: boolean;
  /** Make closed surfaces single-sided. That hides them from inside, and adds a draw where one is split from a sheet. */
  readonly splitSides?: boolean;
}

interface Changes {
  readonly merges: readonly Merge[];
  /** The names of the meshes that went into a sibling's. */
  readonly joinedMeshes: readonly string[];
}

export interface Optimisation extends Changes {
  readonly before: Geometry;
  readonly after: Geometry;
  /** By path, with the model itself last. Writing them is up to the caller. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** The files that were read. */
  readonly inputs: readonly string[];
}

export async function optimizeModel(input: string, out: string, permissions: Permissions): Promise<Optimisation> {
  const model = await readModel(input, markTextures);
  const { document } = model;
  const before = measureGeometry(document).geometry;
  const { merges, joinedMeshes, original } = rewrite(model, permissions);
  const lostNames = new Set([...merges.flatMap(({ from, into }) => (from === into ? [] : from)), ...joinedMeshes]);
  const after = measureGeometry(document).geometry;
  const files = await serialise(document, original, lostNames, out);
  return { before, after, merges, joinedMeshes, files, inputs: model.files };
}

/** What `optimizeModel` would give as `after`. It does the same work, since each step opens the way for others. */
export async function tryOptimizing(input: string, permissions: Permissions): Promise<Geometry> {
  const model = await readModel(input, markTextures);
  rewrite(model, permissions);
  return measureGeometry(model.document).geometry;
}

function rewrite({ document, json }: Model, permissions: Permissions): Changes & { original: Original } {
  const { joinNamed = false } = permissions;
  const accessors = document.getRoot().listAccessors();
  const unused = new Set(accessors.filter((accessor) => usersOf(accessor).length === 0));
  const { merges, textures } = mergeTextures(document, json, joinNamed);
  let joinedMeshes: string[] = [];
  const consolidate = (): void => {
    for (const merge of mergeMaterials(document, joinNamed)) merges.push(merge);
    joinedMeshes = joinedMeshes.concat(moveToSiblings(document, json, joinNamed));
    joinWithinMeshes(document);
  };
  consolidate();
  if (permissions.splitSides) {
    // Joining can close a surface, and a material that has become single-sided can equal another.
    splitSides(document);
    consolidate();
  }
  removeLeftovers(document, unused);
  return { merges, joinedMeshes, original: { json, textures } };
}

/** The vertices of the primitives that were replaced. What was `unused` from the start is not ours to remove. */
function removeLeftovers(document: Document, unused: ReadonlySet<unknown>): void {
  const isLive = (user: Property): boolean => usersOf(user).length > 0;
  for (const accessor of document.getRoot().listAccessors()) {
    const isOrphan = usersOf(accessor).every((user) => user.propertyType === 'PrimitiveTarget' && !isLive(user));
    if (isOrphan && !unused.has(accessor)) accessor.dispose();
  }
}

import {
  bakeOf,
  eachStage,
  getOrInsert,
  interfaceOf,
  type BakeShader,
  type Program,
  type RecordableShader,
  type Shader,
} from '@mordant/ir';
import type { ResourceName } from './checks/unused-rules.js';

/** Finds the bakes that a build's shaders read, in the recordings that the build makes anyway. */
export class BakeFinder {
  private readonly recorded = new Set<BakeShader>();
  /** Each bake, with the shaders that read it. */
  private readonly shipped = new Map<BakeShader, Set<Shader>>();

  /** Returns the same shader, but searches each of its recordings for bakes. */
  watch(shader: RecordableShader): RecordableShader {
    return { ...shader, record: (request) => this.note(shader.record(request)) };
  }

  /** Keeps only the bakes that a variant binds, so that one whose sample is dead code stays out. */
  keep(reader: Shader, resources: readonly ResourceName[]): void {
    for (const bake of this.recorded)
      if (resources.some(({ kind, name }) => kind === 'textures' && name === bake.name))
        getOrInsert(this.shipped, bake, () => new Set()).add(reader);
  }

  /** A copy of a bake has the same site, and counts as the same bake. */
  besides(known: readonly Shader[]): BakeShader[] {
    return [...this.shipped.keys()].filter((bake) => !known.some(({ site }) => site === bake.site));
  }

  firstReaderOf(bake: Shader): Shader {
    return [...this.shipped.get(bake as BakeShader)!][0]!;
  }

  readBy(reader: Shader): BakeShader[] {
    return [...this.shipped].flatMap(([bake, readers]) => (readers.has(reader) ? [bake] : []));
  }

  private note(program: Program): Program {
    for (const texture of eachStage(program).flatMap((module) => interfaceOf(module).textures)) {
      const bake = bakeOf(texture);
      if (bake) this.recorded.add(bake);
    }
    return program;
  }
}

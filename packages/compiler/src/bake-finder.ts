import {
  bakeOf,
  eachStage,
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
  /** Each with the first shader that reads it. */
  private readonly shipped = new Map<BakeShader, Shader>();

  /** The same shader, with its recordings looked through. */
  watch(shader: RecordableShader): RecordableShader {
    return { ...shader, record: (request) => this.note(shader.record(request)) };
  }

  /** Given what a variant binds, so that a bake whose sample is dead stays out. */
  keep(reader: Shader, resources: readonly ResourceName[]): void {
    for (const bake of this.recorded)
      if (!this.shipped.has(bake) && resources.some(({ kind, name }) => kind === 'textures' && name === bake.name))
        this.shipped.set(bake, reader);
  }

  /** A copy of a bake has its site, and stands for it. */
  besides(known: readonly Shader[]): BakeShader[] {
    return [...this.shipped.keys()].filter((bake) => !known.some(({ site }) => site === bake.site));
  }

  readerOf(bake: Shader): Shader {
    return this.shipped.get(bake as BakeShader)!;
  }

  private note(program: Program): Program {
    for (const texture of eachStage(program).flatMap((module) => interfaceOf(module).textures)) {
      const bake = bakeOf(texture);
      if (bake) this.recorded.add(bake);
    }
    return program;
  }
}

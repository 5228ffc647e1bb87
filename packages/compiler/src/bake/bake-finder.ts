import { bakeOf, eachStage, interfaceOf, type Program, type Shader } from '@mordant/ir';
import type { ResourceName } from '../checks/unused-rules.js';

/** Finds the bakes that a build's shaders read, in the recordings that the build makes anyway. */
export class BakeFinder {
  private readonly recorded = new Set<Shader>();
  private readonly shipped = new Set<Shader>();

  /** The same shader, with its recordings looked through. */
  watch(shader: Shader): Shader {
    return { ...shader, record: (request) => this.note(shader.record(request)) };
  }

  /** Given what a variant binds, so that a bake whose sample is dead stays out. */
  keep(resources: readonly ResourceName[]): void {
    for (const bake of this.recorded)
      if (resources.some(({ kind, name }) => kind === 'textures' && name === bake.name)) this.shipped.add(bake);
  }

  /** A copy of a bake has its site, and stands for it. */
  besides(known: readonly Shader[]): Shader[] {
    return [...this.shipped].filter((bake) => !known.some(({ site }) => site === bake.site));
  }

  private note(program: Program): Program {
    for (const texture of eachStage(program).flatMap((module) => interfaceOf(module).textures)) {
      const bake = bakeOf(texture);
      if (bake) this.recorded.add(bake);
    }
    return program;
  }
}

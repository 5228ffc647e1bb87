/** Some languages declare a depth texture, or its sampler, by the way that it is read. */

import {
  comparesDepth,
  instructionsOf,
  interfaceOf,
  isSample,
  type Instruction,
  type Module,
  type Sample,
  type Sampler,
} from '@mordant/ir';

export const readsRawDepth = (read: Instruction): read is Sample =>
  isSample(read) && read.texture.depth && !comparesDepth(read.mode);

/** The names of the depth textures that the stages of a pass read raw, and never compare. */
export function plainDepthsOf(modules: readonly Module[]): ReadonlySet<string> {
  const withDepth = modules.filter((module) => interfaceOf(module).textures.some(({ depth }) => depth));
  const reads = instructionsOf(...withDepth.map(({ body }) => body)).filter(isSample);
  const names = new Set(reads.filter(readsRawDepth).map(({ texture }) => texture.name));
  for (const { mode, texture } of reads) if (comparesDepth(mode)) names.delete(texture.name);
  return names;
}

export const comparingSamplersOf = ({ body }: Module): ReadonlySet<Sampler | undefined> =>
  new Set(instructionsOf(body).flatMap((read) => (isSample(read) && comparesDepth(read.mode) ? [read.sampler] : [])));

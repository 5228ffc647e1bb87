/** Parts of the IR in the manifest's terms. */

import type { BlockMember, LocatedValue } from '@mordant/format';
import type { BuiltPass } from './built.js';
import type { TextureRead } from './instructions.js';
import { offsetOfPart, strideOf } from './layout.js';
import type { StageVariable, Texture } from './resources.js';
import { eachStage } from './stages.js';
import { comparesDepth } from './textures.js';
import type { StructType } from './types.js';
import { instructionsOf } from './walk.js';

export const locatedValuesOf = (variables: readonly StageVariable[]): LocatedValue[] =>
  variables.flatMap(({ name, slot, type }) =>
    typeof slot === 'number' ? [{ name, location: slot, type: type.name }] : [],
  );

/** A depth texture that is also read as it is has two samplers. This gives the one that compares. */
export function samplersByTexture(pass: BuiltPass): Map<Texture['name'], string> {
  const reads = textureReadsOf(pass).toSorted((a, b) => Number(comparesDepth(a.mode)) - Number(comparesDepth(b.mode)));
  return new Map(reads.flatMap(({ texture, sampler }) => (sampler ? [[texture.name, sampler.name]] : [])));
}

export function describeMembers(struct: StructType): BlockMember[] {
  return struct.members.map(({ name, type }, index) => {
    const innermost = type.kind === 'array' ? type.element : type;
    return {
      name,
      type: type.name,
      offset: offsetOfPart(struct, index),
      ...(type.kind === 'array' && { stride: strideOf(type) }),
      ...(innermost.kind === 'struct' && { members: describeMembers(innermost) }),
    };
  });
}

/** The reads of textures in all stages, in program order. */
export const textureReadsOf = ({ stages }: BuiltPass): TextureRead[] =>
  instructionsOf(...eachStage(stages).map(({ module }) => module.body)).filter((read) => read.op === 'texture');

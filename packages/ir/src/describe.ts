/** Parts of the IR in the manifest's terms. */

import type { BlockMember, LocatedValue } from '@mordant/format';
import type { BuiltPass } from './built.js';
import { offsetOfPart, strideOf } from './layout.js';
import type { StageVariable, Texture } from './resources.js';
import { eachStage } from './stages.js';
import type { StructType } from './types.js';
import { walk } from './walk.js';

export const locatedValuesOf = (variables: readonly StageVariable[]): LocatedValue[] =>
  variables.flatMap(({ name, slot, type }) =>
    typeof slot === 'number' ? [{ name, location: slot, type: type.name }] : [],
  );

export function samplersByTexture({ stages }: BuiltPass): Map<Texture['name'], string> {
  const samplers = new Map<string, string>();
  for (const { module } of eachStage(stages)) {
    walk(module.body, (instruction) => {
      if (instruction.op === 'texture' && instruction.sampler)
        samplers.set(instruction.texture.name, instruction.sampler.name);
    });
  }
  return samplers;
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

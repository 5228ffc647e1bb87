/** What an instruction may need that one of Godot's renderers does not have. */

import {
  coordinateCount,
  HOST_TEXTURES,
  isGather,
  partTypes,
  type HostFunctionName,
  type Instruction,
  type TextureRead,
  type Type,
} from '@mordant/ir';

function isOblong(type: Type): boolean {
  if (type.kind === 'matrix') return type.columns !== type.rows;
  return type.kind === 'array' ? isOblong(type.element) : type.kind === 'struct' && partTypes(type).some(isOblong);
}

function lackedByRead(
  { texture, sampler, mode, offset }: TextureRead,
  inFunction: HostFunctionName,
): string | undefined {
  if (Object.values<string>(HOST_TEXTURES).includes(texture.name))
    return inFunction === 'surface' ? undefined : 'a read of the scene outside the surface';
  if (texture.depth) return 'depth textures';
  if (texture.scalar) return 'textures of integers';
  if (texture.dimension === 'cube-array') return 'arrays of cubes in its Compatibility renderer';
  if (isGather(mode)) return 'gathers in its Compatibility renderer';
  if (mode === 'levels') return 'a count of mip levels in its Compatibility renderer';
  if (offset) return 'samples with an offset';
  const wraps = texture.dimension === 'cube' ? [] : (sampler?.state?.wrap.slice(0, coordinateCount(texture)) ?? []);
  const isMixed = wraps.includes('repeat') && wraps.some((wrap) => wrap !== 'repeat');
  return isMixed ? 'a sampler that repeats along only some axes' : undefined;
}

export function godotLacksFor(instruction: Instruction, inFunction: HostFunctionName): string | undefined {
  if ([instruction, ...instruction.operands].some(({ type }) => isOblong(type))) return 'matrices that are not square';
  return instruction.op === 'texture' ? lackedByRead(instruction, inFunction) : undefined;
}

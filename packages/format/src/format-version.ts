/** Which format a bundle must state. A host that knows only format 1 would bind any of these wrongly, or not at all. */

import { passesAndKernelsOf, type KernelManifest, type PassManifest, type ShaderManifest } from './manifest.js';

function additionsIn(pass: PassManifest | KernelManifest): string[] {
  const { textures, storageBuffers = [], bufferSizes } = pass;
  const images = 'stage' in pass ? pass.storageTextures : [];
  const uses = {
    'integer textures':
      textures.some(({ sampleType }) => sampleType) || images.some(({ format }) => format.endsWith('int')),
    'cube arrays': textures.some(({ dimension }) => dimension === 'cube-array'),
    'raw reads of depth': textures.some(({ rawDepth }) => rawDepth),
    'storage textures that are read': images.some(({ access }) => access),
    'storage buffers in passes': 'stages' in pass && storageBuffers.length > 0,
    'the sizes of storage buffers': bufferSizes !== undefined,
  };
  return Object.entries(uses).flatMap(([what, isUsed]) => (isUsed ? [what] : []));
}

/** What the shaders use of format 2, in words. */
export const format2FeaturesOf = (shaders: readonly ShaderManifest[]): string[] => [
  ...new Set(shaders.flatMap(({ variants }) => variants.flatMap(passesAndKernelsOf)).flatMap(additionsIn)),
];

export const formatVersionOf = (shaders: readonly ShaderManifest[]): 1 | 2 =>
  format2FeaturesOf(shaders).length > 0 ? 2 : 1;

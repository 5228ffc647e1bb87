import type { LoadedShader } from '@mordant/runtime';
import { expect, test } from 'vitest';
import { loadTier } from './load-tier.js';

test.each([
  ['compute', 'kernel'],
  ['post', 'post chain'],
])('a shader of the kind %s is refused', async (kind, noun) => {
  const loaded = { manifest: { name: 'odd', kind } } as LoadedShader;
  await expect(loadTier(loaded, undefined)).rejects.toThrow(`odd is a ${noun}, which cannot be a mesh's material.`);
});

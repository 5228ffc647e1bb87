import type { CompiledShader } from '@mordant/runtime';
import { expect, test } from 'vitest';
import { loadTier } from './load-tier.js';

test.each([
  ['compute', 'kernel'],
  ['post', 'post chain'],
])('a shader of the kind %s is refused', async (kind, noun) => {
  const compiled = { load: async () => ({ manifest: { name: 'odd', kind } }) } as unknown as CompiledShader;
  await expect(loadTier(compiled, undefined)).rejects.toThrow(`odd is a ${noun}, which a mesh cannot wear.`);
});

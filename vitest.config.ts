import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  resolve: {
    // Examples import the published names. Tests give them the source, so that they need no build.
    alias: [
      { find: /^mordant$/, replacement: `${packages}/dsl/src/index.ts` },
      { find: /^mordant\/three$/, replacement: `${packages}/engines/src/three.ts` },
      { find: /^mordant\/import$/, replacement: `${packages}/importers/src/index.ts` },
      { find: /^mordant\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ['{packages,tools,tests,examples}/**/*.test.ts'],
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    // These only catch a hang. Some tests run compilers, browsers or npm.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

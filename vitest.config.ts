import { tsImport } from 'tsx/esm/api';
import { defineConfig } from 'vitest/config';
import { ENTRY_POINTS } from './tools/build/entry-points.js';

// Vite would leave the workspace's packages to Node, which cannot load their TypeScript.
const { viteOperators } = await tsImport('./tools/build/operators.ts', import.meta.url);

export default defineConfig({
  plugins: [viteOperators],
  resolve: {
    // Examples import the published names. Tests give them the source, so that they need no build.
    alias: Object.entries(ENTRY_POINTS).map(([name, replacement]) => ({ find: new RegExp(`^${name}$`), replacement })),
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

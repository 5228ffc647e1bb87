/**
 * Makes the command line load Node's modules and its CommonJS dependencies with `require`. To `import` one of the first,
 * Node runs all its lazy getters, and for one of the second it scans the source for exports. Either way it loads more
 * than a build uses, which adds up to a large part of a small build.
 */

import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

const COMMONJS = new Set(['cli-table3', 'commander', 'esbuild', 'magic-string', 'tinyglobby']);

const NAMESPACE = 'required';

export const requireInCli: Plugin = {
  name: 'require-in-cli',
  setup(bundler) {
    bundler.initialOptions.banner = {
      js: `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);`,
    };
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, namespace }) => {
      if (namespace === NAMESPACE) return { path, external: true };
      return isBuiltin(path) || COMMONJS.has(path) ? { path, namespace: NAMESPACE } : undefined;
    });
    bundler.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/**
 * Makes a program load Node's modules, its dependencies and our libraries with `require`, at the moment
 * when the code that needs them first runs. `import` would load them all at the start of a file. It is also slower: it
 * runs the lazy getters of Node's modules, scans CommonJS source for exports, and waits on a thread for each file.
 */

import type { Plugin } from 'esbuild';

const NAMESPACE = 'required';

/** A package that is imported by file goes into the program, so that a command starts only the files that it needs. */
const LINKED = /^(?:\.|@mordant\/\w+\/)/;

/** `locate` gives the path that stands for an import's name in the built file. */
export const requireLazily = (locate: (name: string) => string): Plugin => ({
  name: 'require-lazily',
  setup(bundler) {
    bundler.initialOptions.banner = {
      js: `const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);`,
    };
    bundler.onResolve({ filter: /^/ }, ({ path, kind, namespace }) => {
      if (namespace === NAMESPACE) return { path, external: true };
      return kind === 'entry-point' || LINKED.test(path) ? undefined : { path: locate(path), namespace: NAMESPACE };
    });
    bundler.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
});

import { transform } from 'esbuild';

/** esbuild is a process of its own, which can start while this one loads the compiler. */
export function startBundler(): void {
  // If it cannot start, the real call fails too, and says why.
  transform('').catch(() => {});
}

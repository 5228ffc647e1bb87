import type { ReadLines, Rules } from '@mordant/analysis';
import type { Shader } from '@mordant/ir';
import type { CacheStore } from './cache/variant-cache.js';
import type { Observation } from './observer.js';
import type { VariantOptions } from './settings.js';

/** The options of `compile` and `analyse`. */
export interface CompileOptions extends VariantOptions, Observation {
  /** Overrides a shader's rules, except for `targets`. A bake that is only read has the rules of its first reader. */
  readonly rulesOf?: ((shader: Shader) => Rules | undefined) | undefined;
  /** Keeps each variant's result for later builds. It changes no output, and `dump` and `verify` turn it off. */
  readonly cache?: CacheStore | undefined;
  /** Lets comments in the source silence lints. */
  readonly readLines?: ReadLines | undefined;
  /** Called after each variant. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

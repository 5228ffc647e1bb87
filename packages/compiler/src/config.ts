/** The shape of `mordant.config.ts`. */

import type { Rules, Tolerance } from '@mordant/analysis';

/** The contents of `mordant.config.ts`. Paths are relative to that file. */
export interface Config extends Rules {
  /** Modules and folders, for a command that is given none. */
  readonly inputs?: readonly string[];
  /** Glob patterns for files that a folder's search leaves out. */
  readonly exclude?: readonly string[];
  readonly out?: string;
  /** The lock file for all modules. */
  readonly lock?: string;
  /** For `--baseline`. Default: no new sample, slot or bandwidth, 10% for arithmetic and registers, and any rise in the rest. */
  readonly tolerance?: Tolerance;
}

/** Gives a config its type. */
export const defineConfig = (config: Config): Config => config;

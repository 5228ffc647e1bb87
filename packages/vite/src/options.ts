/** The options of the plugin. */
export interface PluginOptions {
  /** Default: those of the two that the config lists, or both. */
  readonly targets?: readonly ('glsl-es' | 'wgsl')[];
  /** A file, or false for none. Default: the `mordant.config.ts` nearest to each module. */
  readonly config?: string | false;
  /** Fails if a mask is not in the lock file yet. */
  readonly locked?: boolean;
  /** Globs of modules that vitest runs without the checks on JavaScript, such as those whose functions are sent as text. */
  readonly unchecked?: readonly string[];
}

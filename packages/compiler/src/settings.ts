import { LINT_NAMES, type LintName, type Rules } from '@mordant/analysis';
import { platformsOf, type Platform } from '@mordant/targets';

/** Options that decide a variant's result. */
export interface VariantOptions extends Rules {
  /** Set by a loader that has instrumented every JavaScript condition in the author's modules. */
  readonly instrumented?: boolean;
  /** Moves work that depends only on parameters into the packing program. Default: true. */
  readonly hoist?: boolean | undefined;
  /** Adds `passes` and `costs` to each variant's report, which takes a build for each effect. Default: false. */
  readonly costs?: boolean | undefined;
  /** Runs the lints that are warnings. Those that are errors always run. Default: false. */
  readonly lint?: boolean | undefined;
}

/** `VariantOptions` as plain data, with the defaults filled in. All of it is part of the cache's key. */
export interface Settings extends Pick<Rules, 'slots' | 'bindings' | 'budgets'> {
  readonly platforms: readonly Platform[];
  readonly instrumented: boolean;
  readonly hoist: boolean;
  readonly costs: boolean;
  readonly lints: readonly LintName[];
}

export function settingsOf(options: VariantOptions): Settings {
  const { instrumented = false, hoist = true, costs = false, slots, bindings, budgets } = options;
  const lints = LINT_NAMES.filter((name) => {
    const level = options.lints?.[name] ?? 'warning';
    return level === 'error' || (level === 'warning' && options.lint);
  });
  return { platforms: platformsOf(options), instrumented, hoist, costs, lints, slots, bindings, budgets };
}

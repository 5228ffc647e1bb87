import type { Rules } from '@mordant/analysis';
import { getOrInsert, hostOf, type Diagnostic, type Shader } from '@mordant/ir';
import { narrowedTo, platformsOf, platformsOfHost } from '@mordant/targets';
import { warnOfUnusedRules, type ResourceName } from './checks/unused-rules.js';
import type { CompileOptions } from './options.js';
import { settingsOf, type Settings } from './settings.js';

/** The shaders of a build that share a set of rules. */
export interface RuleGroup {
  readonly options: CompileOptions;
  readonly settings: Settings;
  /** What its shaders turn out to have, so that a rule for anything else can be warned of. */
  readonly tiers: Set<string>;
  readonly resources: ResourceName[];
}

export class RuleGroups {
  private readonly byRules = new Map<Rules | undefined, RuleGroup>();
  private readonly byShader = new Map<Shader, RuleGroup>();

  constructor(private readonly options: CompileOptions) {}

  /** A bake that was not asked for has the rules of its `reader`, but not its platforms, since it may have other readers. */
  of(shader: Shader, reader: Shader | undefined): RuleGroup {
    const group = reader ? this.byShader.get(reader)! : this.withRules(this.options.rulesOf?.(shader));
    this.byShader.set(shader, group);
    const host = hostOf(shader);
    if (host) return { ...group, settings: { ...group.settings, platforms: platformsOfHost(host) } };
    if (!shader.platforms) return group;
    const platforms = platformsOf({ ...group.options, ...narrowedTo(shader.platforms, group.options) });
    return { ...group, settings: { ...group.settings, platforms } };
  }

  warnOfUnusedRules(): Diagnostic[] {
    return [...this.byRules.values()].flatMap(({ options, tiers, resources }) =>
      warnOfUnusedRules(options, tiers, resources),
    );
  }

  private withRules(rules: Rules | undefined): RuleGroup {
    return getOrInsert(this.byRules, rules, () => {
      const options = { ...this.options, ...rules, targets: this.options.targets };
      return { options, settings: settingsOf(options), tiers: new Set<string>(), resources: [] };
    });
  }
}

/** Resolves the targets, profiles and slots that a config chooses into the platforms of a build. */

import type { Host, HostRenderer } from '@mordant/ir';
import type { Profile } from './profile.js';
import { DEFAULT_TARGETS, descriptorOf, TARGETS, type ProfileOf, type SlottedTarget, type Target } from './registry.js';
import type { SlotKind, SlotModel } from './target.js';

/** The slots that the engine decides, on a target with flat tables. */
export interface SlotRules {
  /** Slots that the compiler leaves empty. */
  readonly reserved?: { readonly [Kind in SlotKind]?: readonly number[] };
  /** Fixed slots, by the resources' names in the manifest. Nothing else goes there, even in a pass that lacks one. */
  readonly pinned?: { readonly [Kind in SlotKind]?: Readonly<Record<string, number>> };
  /** On Metal, the buffer slots of the vertex stage that hold vertex data. Default: the highest that is free. */
  readonly vertexBuffers?: readonly number[];
}

export interface PlatformRules {
  /** Default: MSL, GLSL ES, WGSL and SPIR-V. */
  readonly targets?: readonly Target[] | undefined;
  /** Default: the smallest platform of each target. */
  readonly profiles?: { readonly [Name in Target]?: ProfileOf<Name> } | undefined;
  readonly slots?: { readonly [Name in SlottedTarget]?: SlotRules } | undefined;
}

/** A target's slot model, with one profile's sizes and one config's rules. */
export interface Tables extends SlotRules, Omit<SlotModel, 'sizes' | 'spell'> {
  readonly sizes: { readonly [Kind in SlotKind]?: number };
}

/** A target as one build sees it. It is plain data, and part of the cache's key. */
export interface Platform extends Profile {
  readonly target: Target;
  readonly profile: string;
  readonly tables: Tables | undefined;
  /** For a material with a host: the renderer that it shares the platform with. */
  readonly renderer?: HostRenderer;
}

export function platformsOf({ targets = DEFAULT_TARGETS, profiles, slots = {} }: PlatformRules): Platform[] {
  for (const target of targets) checkAmong('target', target, TARGETS);
  return TARGETS.filter((target) => targets.includes(target)).map((target) => {
    const { profiles: choices, slots: model } = descriptorOf(target);
    const profile = profiles?.[target] ?? Object.keys(choices)[0]!;
    checkAmong(`${target} profile`, profile, Object.keys(choices));
    const chosen = choices[profile]!;
    return { ...chosen, target, profile, tables: model && tablesOf(model, chosen, slots[target as SlottedTarget]) };
  });
}

/** One for each of its renderers. A host assigns the slots itself, so these have no tables. */
export function platformsOfHost({ renderers }: Host): Platform[] {
  return renderers.map((renderer) => {
    const { name, profile, limits } = renderer;
    const target = renderer.target as Target;
    const chosen = descriptorOf(target).profiles[profile]!;
    return { ...chosen, name, limits: { ...chosen.limits, ...limits }, target, profile, tables: undefined, renderer };
  });
}

/** The profiles of a target, from `least` on. */
export function profilesFrom(target: Target, least?: string): string[] {
  const names = Object.keys(descriptorOf(target).profiles);
  return least === undefined ? names : names.slice(names.indexOf(least));
}

/** A profile's name says which target it is for. */
export const targetOfProfile = (name: string): Target | undefined =>
  TARGETS.find((target) => profilesFrom(target).includes(name));

export const PROFILE_NAMES: readonly string[] = TARGETS.flatMap((target) => profilesFrom(target));

/** The rules for a shader that is only for the profiles in `own`. Where the build's profile is a later one, it stays. */
export function narrowedTo(
  own: readonly string[],
  { targets = DEFAULT_TARGETS, profiles = {} }: PlatformRules,
): PlatformRules {
  const chosen = targets.flatMap((target) => {
    const least = profilesFrom(target).find((name) => own.includes(name));
    if (least === undefined) return [];
    const given: string | undefined = profiles[target];
    return [[target, given !== undefined && profilesFrom(target, least).includes(given) ? given : least] as const];
  });
  return { targets: chosen.map(([target]) => target), profiles: Object.fromEntries(chosen) };
}

function tablesOf(model: SlotModel, { limits }: Profile, rules: SlotRules | undefined): Tables {
  const sizes = Object.entries(model.sizes).map(([kind, size]) => [
    kind,
    size === 'limit' ? limits[kind as SlotKind] : size,
  ]);
  return { ...rules, ...model, sizes: Object.fromEntries(sizes) };
}

function checkAmong(kind: string, name: string, choices: readonly string[]): void {
  if (!choices.includes(name))
    throw new TypeError(`There is no ${kind} ${name}. The choices are: ${choices.join(', ')}.`);
}

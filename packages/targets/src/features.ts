/** Finds the features that a shader uses and its platforms lack, and says which profiles have them. */

import {
  eachStage,
  interfaceOf,
  isSample,
  positionOf,
  walkModule,
  type BuiltVariant,
  type Diagnostic,
  type Instruction,
  type Module,
  type Sample,
} from '@mordant/ir';
import { FEATURES, isSameWay, type FeatureName } from './feature-table.js';
import { profilesFrom, type Platform } from './platforms.js';
import { descriptorOf, TARGETS, type Target } from './registry.js';
import type { Language, TargetDescriptor } from './target.js';

type Uses = Map<FeatureName, Instruction>;

/** Finds a user of each of `features` among the stages of one pass. */
function findUses(modules: readonly Module[], features: readonly FeatureName[]): Uses {
  const uses: Uses = new Map();
  const reads: Sample[] = [];
  for (const module of modules) {
    const surroundings = { module, reads };
    walkModule(module, (instruction) => {
      // `precise` propagates backwards, so the last operation that has it is the nearest to the keyword.
      for (const feature of features)
        if ((feature === 'precise' || !uses.has(feature)) && FEATURES[feature].isUsedBy(instruction, surroundings))
          uses.set(feature, instruction);
      if (isSample(instruction) && !reads.some((earlier) => isSameWay(instruction, earlier))) reads.push(instruction);
    });
  }
  return uses;
}

const cannotExpress = (feature: FeatureName, languages: readonly Language[]): string =>
  `This shader uses ${FEATURES[feature].name}, which Mordant cannot express in ${languages.map(({ language }) => language).join(' or ')}.`;

/** For a language that is no target, and so has no profiles. */
export function findLacking(module: Module, language: Language): Diagnostic[] {
  return [...findUses([module], language.lacks)].map(([feature, instruction]) => ({
    code: 'unsupported',
    message: cannotExpress(feature, [language]),
    position: positionOf(instruction),
    fix: feature === 'precise' ? FEATURES.precise.fix! : 'Do without it, or choose another target.',
  }));
}

/** The first profile of a target, from `least` on, that has all of `features`. */
function profileWith(features: readonly FeatureName[], target: Target, least?: string): string | undefined {
  const { lacks, profiles } = descriptorOf(target);
  if (features.some((feature) => lacks.includes(feature))) return undefined;
  return profilesFrom(target, least).find(
    (name) => !profiles[name]!.lacks?.some((lacked) => features.includes(lacked)),
  );
}

/** The advice is for all that the shader uses, so that one change ends every error. */
function adviseOnProfiles(used: readonly FeatureName[], platforms: readonly Platform[], isForeign: boolean): string {
  const choices = platforms.flatMap(({ target, profile }) => profileWith(used, target, profile) ?? []);
  const flags = choices
    .filter((name) => !platforms.some(({ profile }) => profile === name))
    .map((name) => `--profile ${name}`);
  const canKeepTargets = choices.length === platforms.length;
  if (isForeign) return canKeepTargets ? `Add \`${flags.join(' ')}\`.` : 'Choose another target.';
  const listed = choices.length > 0 ? choices : TARGETS.flatMap((target) => profileWith(used, target) ?? []);
  const own = `Give this shader \`platforms: [${listed.map((name) => `'${name}'`).join(', ')}]\`, and it is built only for those.`;
  return canKeepTargets
    ? `${own} To raise every shader's instead, add \`${flags.join(' ')}\` or set the config's \`profiles\`.`
    : own;
}

function checkUses(uses: Uses, platforms: readonly Platform[], isForeign: boolean): Diagnostic[] {
  return [...uses].flatMap(([feature, instruction]): Diagnostic[] => {
    const languages = platforms
      .map(({ target }) => descriptorOf(target))
      .filter(({ lacks }) => lacks.includes(feature));
    const tooOld = platforms.filter(({ lacks }) => lacks?.includes(feature));
    if (languages.length + tooOld.length === 0) return [];
    const { name, fix } = FEATURES[feature];
    const able = TARGETS.flatMap((target) => {
      const profile = profileWith([feature], target);
      return profile ? [`\`${profile}\` (${target})`] : [];
    });
    const advice = [adviseOnProfiles([...uses.keys()], platforms, isForeign), fix ?? []].flat().join(' ');
    return [
      {
        code: languages.length > 0 ? 'unsupported' : 'platform-limit',
        message:
          languages.length > 0
            ? cannotExpress(feature, languages)
            : `This shader uses ${name}, which is missing from ${tooOld.map(({ profile }) => `\`${profile}\``).join(' and ')}.`,
        position: positionOf(instruction),
        notes: [{ message: `The first profile of each target that has it: ${able.join(', ')}.` }],
        fix: feature === 'precise' ? fix! : advice,
      },
    ];
  });
}

/** GL and Direct3D number each kind of resource separately. Other targets may not. */
function findSharedBinding(module: Module, targets: readonly TargetDescriptor[]): Diagnostic[] {
  const { blocks, textures, samplers, storageBuffers, storageTextures } = interfaceOf(module);
  const uniforms = blocks
    .filter(({ isPushConstant }) => !isPushConstant)
    .map(({ type, placement }) => ({ name: type.name, placement }));
  const kinds = [uniforms, [...textures, ...samplers], storageBuffers, storageTextures];
  const all = kinds.flatMap((resources, kind) =>
    resources.map(({ name, placement }) => ({ name, ...placement!, kind, isStorage: kind >= 2 })),
  );
  for (const [index, one] of all.entries()) {
    for (const rival of all.slice(0, index).filter(({ binding }) => binding === one.binding)) {
      const pair = {
        isSameGroup: rival.group === one.group,
        isSameKind: rival.kind === one.kind,
        isStorage: one.isStorage,
      };
      const target = targets.find(({ foreign }) => foreign.clashes(pair));
      if (!target) continue;
      const place = `${pair.isSameGroup ? `group ${one.group}, ` : ''}binding ${one.binding}`;
      const message = `\`${rival.name}\` and \`${one.name}\` are both at ${place}, which ${target.language} does not allow.`;
      return [{ code: 'binding-clash', message, fix: 'Give each a binding of its own.' }];
    }
  }
  return [];
}

const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];
const DSL_FEATURES = FEATURE_NAMES.filter((feature) => !FEATURES[feature].isOnlyForeign);

export function checkFeatures({ shader, passes }: BuiltVariant, platforms: readonly Platform[]): Diagnostic[] {
  const isForeign = shader.kind === 'foreign';
  const uses = passes.flatMap(({ stages }) => {
    const modules = eachStage(stages).map(({ module }) => module);
    return [...findUses(modules, isForeign ? FEATURE_NAMES : DSL_FEATURES)];
  });
  // The first pass that uses a feature gives its line.
  const firstUses = new Map(
    uses.filter(([feature], index) => uses.findIndex(([other]) => other === feature) === index),
  );
  const lacking = checkUses(firstUses, platforms, isForeign);
  if (!isForeign) return lacking;
  const targets = platforms.map(({ target }) => descriptorOf(target));
  return [...lacking, ...findSharedBinding(passes[0]!.stages[shader.stage]!.module, targets)];
}

/** Features of imported code that some target cannot express. The DSL has none of them. */

import {
  eachStage,
  interfaceOf,
  isPrecise,
  outsideDomain,
  positionOf,
  walkModule,
  type BuiltVariant,
  type Diagnostic,
  type Instruction,
  type Module,
  type StageVariable,
  type TextureRead,
} from '@mordant/ir';
import type { Platform } from './platforms.js';
import { descriptorOf } from './registry.js';
import type { FeatureName, Language, TargetDescriptor } from './target.js';

interface Feature {
  readonly name: string;
  readonly fix?: string;
  /** `reads` are the texture reads that come before the instruction. */
  isUsedBy(instruction: Instruction, reads: ReadonlySet<TextureRead>): boolean;
}

const stageVariableOf = (access: Instruction): StageVariable | undefined =>
  (access.op === 'load' || access.op === 'store') && 'slot' in access.variable && access.variable.space !== 'uniform'
    ? access.variable
    : undefined;

const clashes =
  (test: (read: TextureRead, earlier: TextureRead) => boolean): Feature['isUsedBy'] =>
  (read, reads) =>
    read.op === 'texture' && read.sampler !== undefined && [...reads].some((earlier) => test(read, earlier));

const FEATURES: Readonly<Record<FeatureName, Feature>> = {
  precise: {
    name: '`precise`',
    fix: 'Remove `precise` if this arithmetic may be reordered and fused, or else build only for `spirv` and `hlsl`.',
    isUsedBy: isPrecise,
  },
  pointSize: { name: '`gl_PointSize`', isUsedBy: (access) => stageVariableOf(access)?.slot === 'pointSize' },
  pointCoord: { name: '`gl_PointCoord`', isUsedBy: (access) => stageVariableOf(access)?.slot === 'pointCoord' },
  noperspective: { name: '`noperspective`', isUsedBy: (access) => stageVariableOf(access)?.linear === true },
  invariantVaryings: {
    name: '`invariant` on an output other than the position',
    isUsedBy: (access) => stageVariableOf(access)?.invariant === true && stageVariableOf(access)?.slot !== 'position',
  },
  centroid: { name: '`centroid`', isUsedBy: (access) => stageVariableOf(access)?.centroid === true },
  nonFiniteConstants: {
    name: 'a constant that is infinite or undefined',
    isUsedBy: (operation) => operation.op === 'apply' && outsideDomain(operation) !== undefined,
  },
  bufferLength: {
    name: 'the length of a storage buffer',
    isUsedBy: (measure) => measure.op === 'extent' && measure.memory.space === 'buffer',
  },
  twoSamplersOnOneTexture: {
    name: 'two samplers on one texture',
    isUsedBy: clashes((read, earlier) => read.texture === earlier.texture && read.sampler !== earlier.sampler),
  },
  samplerThatAlsoCompares: {
    name: 'one sampler for both comparisons and plain samples',
    isUsedBy: clashes(
      (read, earlier) => read.sampler === earlier.sampler && read.texture.depth !== earlier.texture.depth,
    ),
  },
};

const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

const isKnownPair = clashes((read, earlier) => read.texture === earlier.texture && read.sampler === earlier.sampler);

export function findLacking(module: Module, languages: readonly Language[], among = FEATURE_NAMES): Diagnostic[] {
  const lacking = (feature: FeatureName): string[] =>
    languages.filter(({ lacks }) => lacks.includes(feature)).map(({ language }) => language);
  const relevant = among.filter((feature) => lacking(feature).length > 0);
  const found = new Map<FeatureName, Instruction>();
  const reads = new Set<TextureRead>();
  walkModule(module, (instruction) => {
    // `precise` propagates backwards, so the last operation that has it is the nearest to the keyword.
    for (const feature of relevant)
      if ((feature === 'precise' || !found.has(feature)) && FEATURES[feature].isUsedBy(instruction, reads))
        found.set(feature, instruction);
    if (instruction.op === 'texture' && instruction.sampler && !isKnownPair(instruction, reads)) reads.add(instruction);
  });
  return [...found].map(([feature, instruction]) => ({
    code: 'unsupported',
    message: `This shader uses ${FEATURES[feature].name}, which Mordant cannot express in ${lacking(feature).join(' or ')}.`,
    position: positionOf(instruction),
    fix: FEATURES[feature].fix ?? 'Do without it, or choose another target.',
  }));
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

export function checkFeatures({ shader, passes }: BuiltVariant, platforms: readonly Platform[]): Diagnostic[] {
  const targets = platforms.map(({ target }) => descriptorOf(target));
  // Of all these features, only one can come with an imported function.
  if (shader.kind !== 'foreign')
    return passes.flatMap(({ stages }) =>
      eachStage(stages).flatMap(({ module }) => findLacking(module, targets, ['precise'])),
    );
  const { module } = passes[0]!.stages[shader.stage]!;
  return [...findLacking(module, targets), ...findSharedBinding(module, targets)];
}

/** What imported code may use that some target cannot express. The DSL has none of it. */

import {
  eachStage,
  interfaceOf,
  isPrecise,
  positionOf,
  walkModule,
  type Diagnostic,
  type Instruction,
  type Module,
  type StageVariable,
  type TextureRead,
} from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import type { Platform } from '../budgets/platforms.js';
import type { BuiltVariant } from '../build-variant.js';
import { outsideDomain } from '../checks/constants.js';

/** The DSL counts as a target here. */
type Language = Target | 'ts';

const LANGUAGE_NAMES: Record<Language, string> = {
  msl: 'MSL',
  'glsl-es': 'GLSL ES',
  wgsl: 'WGSL',
  spirv: 'SPIR-V',
  ts: 'the DSL',
};

interface Feature {
  readonly name: string;
  readonly lackedBy: readonly Language[];
  readonly fix?: string;
  /** `reads` are those before the instruction. */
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

/**
 * GLSL ES has it from version 3.20, and WGSL not at all. MSL has only a pragma for a whole file or function, which the
 * compilers of older devices pass over.
 */
const PRECISE: Feature = {
  name: '`precise`',
  lackedBy: ['msl', 'glsl-es', 'wgsl', 'ts'],
  fix: 'Remove `precise` if this arithmetic may be reordered and fused, or else build for `spirv` alone.',
  isUsedBy: isPrecise,
};

const FEATURES: readonly Feature[] = [
  PRECISE,
  {
    name: '`gl_PointSize`',
    lackedBy: ['wgsl', 'ts'],
    isUsedBy: (access) => stageVariableOf(access)?.slot === 'pointSize',
  },
  {
    name: '`gl_PointCoord`',
    lackedBy: ['wgsl', 'ts'],
    isUsedBy: (access) => stageVariableOf(access)?.slot === 'pointCoord',
  },
  {
    name: '`noperspective`',
    lackedBy: ['glsl-es', 'ts'],
    isUsedBy: (access) => stageVariableOf(access)?.linear === true,
  },
  {
    name: '`invariant` on another output than the position',
    lackedBy: ['msl', 'wgsl', 'ts'],
    isUsedBy: (access) => stageVariableOf(access)?.invariant === true && stageVariableOf(access)?.slot !== 'position',
  },
  { name: '`centroid`', lackedBy: ['ts'], isUsedBy: (access) => stageVariableOf(access)?.centroid === true },
  {
    name: 'a constant that is infinite or undefined',
    lackedBy: ['ts'],
    isUsedBy: (operation) => operation.op === 'apply' && outsideDomain(operation) !== undefined,
  },
  {
    name: 'the length of a storage buffer',
    lackedBy: ['msl'],
    isUsedBy: (measure) => measure.op === 'extent' && measure.memory.space === 'buffer',
  },
  {
    name: 'two samplers on one texture',
    lackedBy: ['glsl-es', 'ts'],
    isUsedBy: clashes((read, earlier) => read.texture === earlier.texture && read.sampler !== earlier.sampler),
  },
  {
    name: 'one sampler both to compare and to sample',
    lackedBy: ['wgsl'],
    isUsedBy: clashes(
      (read, earlier) => read.sampler === earlier.sampler && read.texture.depth !== earlier.texture.depth,
    ),
  },
];

const isKnownPair = clashes((read, earlier) => read.texture === earlier.texture && read.sampler === earlier.sampler);

export function findLacking(module: Module, languages: readonly Language[], features = FEATURES): Diagnostic[] {
  const found = new Map<Feature, Instruction>();
  const reads = new Set<TextureRead>();
  const relevant = features.filter(({ lackedBy }) => lackedBy.some((language) => languages.includes(language)));
  walkModule(module, (instruction) => {
    // `precise` spreads backwards, so the last operation that has it is the nearest to the word.
    for (const feature of relevant)
      if ((feature === PRECISE || !found.has(feature)) && feature.isUsedBy(instruction, reads))
        found.set(feature, instruction);
    if (instruction.op === 'texture' && instruction.sampler && !isKnownPair(instruction, reads)) reads.add(instruction);
  });
  return [...found].map(([{ name, lackedBy, fix = 'Do without it, or choose another target.' }, instruction]) => {
    const lacking = lackedBy
      .filter((language) => languages.includes(language))
      .map((language) => LANGUAGE_NAMES[language]);
    return {
      code: 'unsupported',
      message: `This shader uses ${name}, which Mordant cannot express in ${lacking.join(' or ')}.`,
      position: positionOf(instruction),
      fix,
    };
  });
}

/** GL and Direct3D number each kind of resource apart. Vulkan lets one binding be seen in several ways, and WebGPU does not. */
function findSharedBinding(module: Module, targets: readonly Target[]): Diagnostic[] {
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
      const [isSamePlace, isSameKind] = [rival.group === one.group, rival.kind === one.kind];
      // GL has no groups, and the code states where its storage is.
      const clashesOn = {
        msl: false,
        wgsl: isSamePlace,
        spirv: isSamePlace && !isSameKind,
        'glsl-es': isSameKind && one.isStorage,
      };
      const target = targets.find((name) => clashesOn[name]);
      if (!target) continue;
      const place = `${isSamePlace ? `group ${one.group}, ` : ''}binding ${one.binding}`;
      const message = `\`${rival.name}\` and \`${one.name}\` are both at ${place}, which ${LANGUAGE_NAMES[target]} does not allow.`;
      return [{ code: 'binding-clash', message, fix: 'Give each a binding of its own.' }];
    }
  }
  return [];
}

export function checkFeatures(
  { shader: { foreign }, passes }: BuiltVariant,
  platforms: readonly Platform[],
): Diagnostic[] {
  const targets = platforms.map(({ target }) => target);
  // Of all these features, only one can come with an imported function.
  if (!foreign)
    return passes.flatMap(({ stages }) =>
      eachStage(stages).flatMap(({ module }) => findLacking(module, targets, [PRECISE])),
    );
  const { module } = passes[0]!.stages[foreign]!;
  return [...findLacking(module, targets), ...findSharedBinding(module, targets)];
}

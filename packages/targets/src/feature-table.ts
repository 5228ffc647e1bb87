/** What some language or profile lacks, and how to tell that a stage uses it. */

import {
  comparesDepth,
  contains,
  isGather,
  isKernelInstruction,
  isPrecise,
  isSample,
  outsideDomain,
  type Instruction,
  type Module,
  type Sample,
  type StageVariable,
} from '@mordant/ir';

export interface Surroundings {
  readonly module: Module;
  /** The samples that come before, in any stage of the pass: one for each way of reading a texture. */
  readonly reads: readonly Sample[];
}

export interface Feature {
  /** It follows "uses". */
  readonly name: string;
  /** Another way to the same result. */
  readonly fix?: string;
  /** The DSL cannot use it, or has it in a form that every profile takes. */
  readonly isOnlyForeign?: boolean;
  isUsedBy(instruction: Instruction, surroundings: Surroundings): boolean;
}

const stageVariableOf = (access: Instruction): StageVariable | undefined =>
  (access.op === 'load' || access.op === 'store') && 'slot' in access.variable && access.variable.space !== 'uniform'
    ? access.variable
    : undefined;

const onVariable = (name: string, test: (variable: StageVariable) => unknown): Feature => ({
  name,
  isOnlyForeign: true,
  isUsedBy(access) {
    const variable = stageVariableOf(access);
    return Boolean(variable && test(variable));
  },
});

const clashes =
  (test: (read: Sample, earlier: Sample) => boolean): Feature['isUsedBy'] =>
  (read, { reads }) =>
    isSample(read) && reads.some((earlier) => test(read, earlier));

const isSameTexture = (a: Sample, b: Sample): boolean => a.texture.name === b.texture.name;
const onlyOneCompares = (a: Sample, b: Sample): boolean => comparesDepth(a.mode) !== comparesDepth(b.mode);

export const isSameWay = (a: Sample, b: Sample): boolean =>
  isSameTexture(a, b) && a.sampler === b.sampler && !onlyOneCompares(a, b);

const storageIn = (stage: Module['stage']): Feature => ({
  name: `a storage buffer in the ${stage} stage`,
  fix: 'Or keep the data in a texture or a uniform block.',
  isUsedBy: (access, { module }) => module.stage === stage && isKernelInstruction(access),
});

/** A fragment stage writes no storage, and `dropLateDepth` removes its depth, so only a `discard` shows early tests. */
const showsEarlyTests = ({ op }: Instruction, { earlyFragmentTests }: Module): boolean =>
  op === 'discard' && earlyFragmentTests === true;

export const needsEarlyTests = (module: Module): boolean =>
  contains(module.body, (instruction) => showsEarlyTests(instruction, module));

const TABLE = {
  precise: {
    name: '`precise`',
    fix: 'Remove `precise` if this arithmetic may be reordered and fused, or else build only for `spirv` and `hlsl`.',
    isUsedBy: isPrecise,
  },
  pointSize: onVariable('`gl_PointSize`', ({ slot }) => slot === 'pointSize'),
  pointCoord: onVariable('`gl_PointCoord`', ({ slot }) => slot === 'pointCoord'),
  noperspective: onVariable('`noperspective`', ({ linear }) => linear),
  invariantVaryings: onVariable(
    '`invariant` on an output other than the position',
    ({ invariant, slot }) => invariant && slot !== 'position',
  ),
  centroid: onVariable('`centroid`', ({ centroid }) => centroid),
  nonFiniteConstants: {
    name: 'a constant that is infinite or undefined',
    isOnlyForeign: true,
    isUsedBy: (operation) => operation.op === 'apply' && outsideDomain(operation) !== undefined,
  },
  earlyTests: {
    name: 'early fragment tests with `discard`',
    isOnlyForeign: true,
    isUsedBy: (instruction, { module }) => showsEarlyTests(instruction, module),
  },
  twoSamplersOnOneTexture: {
    name: 'two samplers on one texture',
    isOnlyForeign: true,
    isUsedBy: clashes(
      (a, b) =>
        isSameTexture(a, b) && !onlyOneCompares(a, b) && Boolean(a.sampler && b.sampler) && a.sampler !== b.sampler,
    ),
  },
  samplerThatAlsoCompares: {
    name: 'one sampler for both comparisons and plain samples',
    isOnlyForeign: true,
    isUsedBy: clashes((a, b) => a.sampler === b.sampler && onlyOneCompares(a, b)),
  },
  boundComparisons: {
    name: 'a comparison sampler that its host binds',
    fix: 'Or convert it with `--to ts`, and state the comparison on its texture.',
    isOnlyForeign: true,
    isUsedBy: (read) => read.op === 'texture' && comparesDepth(read.mode),
  },
  comparedAndRawDepth: {
    name: 'a depth texture that is both compared and read raw',
    fix: 'Or declare a second texture for the raw reads, and bind the same image to both.',
    isUsedBy: clashes((a, b) => isSameTexture(a, b) && onlyOneCompares(a, b)),
  },
  gatherInDraws: {
    name: '`gather`',
    fix: 'Or `fetch` the four texels.',
    isUsedBy: (read, { module }) => module.stage !== 'compute' && read.op === 'texture' && isGather(read.mode),
  },
  cubeArrays: {
    name: 'a cube array',
    isUsedBy: (read) => read.op === 'texture' && read.texture.dimension === 'cube-array',
  },
  readWriteTextures: {
    name: 'a storage texture that is both read and written',
    fix: 'Or read one texture and write another.',
    isUsedBy: (access) =>
      isKernelInstruction(access) &&
      access.op !== 'barrier' &&
      access.memory.space === 'image' &&
      access.memory.access === 'read-write',
  },
  vertexStorage: storageIn('vertex'),
  fragmentStorage: storageIn('fragment'),
} satisfies Record<string, Feature>;

export type FeatureName = keyof typeof TABLE;

export const FEATURES: Readonly<Record<FeatureName, Feature>> = TABLE;

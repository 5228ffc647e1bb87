/** What a report says of a shader in words: its masks, proofs, branches and loops, and what moved. */

import type { PassReport, ProofReport, Report, ShaderReport, VariantReport, Witness } from '@mordant/analysis';
import { MAIN_PASS, STAGES, type Diagnostic } from '@mordant/ir';
import { at, counted, spellBound, spellBounds, type Item } from './blocks.js';

export function maskItems({ masks }: ShaderReport): Item[] {
  return [...new Set(masks.map(({ texture }) => texture))].map((name) => {
    const painted = masks.filter(({ texture }) => texture === name);
    return { text: `${name}: ${painted.map((mask) => `${mask.name} in ${mask.channel}`).join(', ')}` };
  });
}

export interface Facts {
  /** What all variants have in common is said once. */
  readonly common: readonly Item[];
  readonly byVariant: readonly { readonly name: string; readonly items: readonly Item[] }[];
}

export function factsOf({ variants, combinations }: ShaderReport): Facts {
  const keyed = variants.map((variant) => new Map(itemsOf(variant).map((item) => [JSON.stringify(item), item])));
  const common = new Map([...(keyed[0] ?? [])].filter(([key]) => keyed.every((items) => items.has(key))));
  const saving = `${counted(variants.length, 'variant')}, where one for each permutation of the switches would be ${combinations}`;
  return {
    common: [...(combinations > variants.length && variants.length > 0 ? [{ text: saving }] : []), ...common.values()],
    byVariant: variants.map(({ name }, index) => ({
      name,
      items: [...keyed[index]!].filter(([key]) => !common.has(key)).map(([, item]) => item),
    })),
  };
}

function itemsOf({ proofs, hoisted, branches, movedSamples, platforms, passes = [] }: VariantReport): Item[] {
  const loops = passes.flatMap(({ stages }) => STAGES.flatMap((stage) => stages[stage]?.loops ?? []));
  const lines = [
    ...workgroupLines(platforms),
    ...hostLines(platforms, passes),
    ...hoistedLines(hoisted),
    ...branches.map(
      ({ owner, position }) => `${isKernel(platforms) ? 'divergent' : 'per-pixel'} branch in ${owner}${at(position)}`,
    ),
    ...loops.map(({ owner, turns, position }) => `loop of ${spellBounds(turns)} iterations in ${owner}${at(position)}`),
    ...movedSamples.map(
      ({ texture, position, outOf }) =>
        `the sample of ${texture}${at(position)} moved before its per-pixel test${at(outOf)}`,
    ),
  ];
  return [...proofs.map(proofItem), ...lines.map((text) => ({ text }))];
}

const KERNEL_LIMITS = {
  workgroupThreads: 'invocations',
  workgroupBytes: 'bytes of workgroup memory',
  storageBuffers: 'storage buffers',
  storageTextures: 'storage textures',
};

const isKernel = ([first]: VariantReport['platforms']): boolean => Boolean(first?.limits.workgroupThreads.used);

/** Workgroup figures, against the lowest limits of the chosen targets. */
function workgroupLines(platforms: VariantReport['platforms']): string[] {
  if (!isKernel(platforms)) return [];
  const figures = (Object.keys(KERNEL_LIMITS) as (keyof typeof KERNEL_LIMITS)[]).map((name) => {
    const least = Math.min(...platforms.map(({ limits }) => limits[name].limit ?? Infinity));
    return `${platforms[0]!.limits[name].used}${least === Infinity ? '' : ` of ${least}`} ${KERNEL_LIMITS[name]}`;
  });
  return [`kernel: ${figures.join(', ')}`];
}

const LIGHTING = {
  none: 'is unlit',
  standard: "is lit by the engine's standard model",
  own: 'has its own response to light',
};

/** For an export: what is taken of each renderer, and who lights each pass. */
function hostLines(platforms: VariantReport['platforms'], passes: readonly PassReport[]): string[] {
  const lines = passes.flatMap(({ name, lighting, perLight }) => {
    if (!lighting) return [];
    const cost =
      perLight &&
      `about ${spellBound(perLight.estimates.arithmetic.longest.total)} operations and ${spellBounds(perLight.samples)} ${perLight.samples.max === 1 ? 'sample' : 'samples'}`;
    return [
      `pass ${name} ${LIGHTING[lighting]}${cost ? `: ${cost} for each light, of which the figures include one` : ''}`,
    ];
  });
  if (lines.length === 0) return [];
  const taken = platforms.map(({ platform, limits }) => {
    const figures = (['textures', 'varyings'] as const).map(
      (name) => `${limits[name].used} of ${limits[name].limit} ${name}`,
    );
    return `${platform}: ${figures.join(' and ')}, with its own`;
  });
  return [...taken, ...lines];
}

/** One line for each owner. The JSON report has each value. */
function hoistedLines(hoisted: VariantReport['hoisted']): string[] {
  return [...new Set(hoisted.map(({ owner }) => owner))].map((name) => {
    const own = hoisted.filter(({ owner }) => owner === name);
    const parameters = new Set(own.flatMap((value) => value.parameters).map((path) => path.split('.').at(-1)));
    const total = (key: 'bytes' | 'saves'): number => own.reduce((sum, value) => sum + value[key], 0);
    return `on the CPU: about ${total('saves')} operations of ${name}, from ${[...parameters].join(', ')}, into ${total('bytes')} bytes`;
  });
}

function proofItem({ effect, holds, witnesses }: ProofReport): Item {
  if (!holds) return { text: `not proved: ${effect} may add samples`, tone: 'bad' };
  const details = witnesses.length > 0 ? witnesses.map(witnessLine) : ['it reads no texture'];
  return { text: `proved: ${effect} adds no samples`, tone: 'good', details };
}

function witnessLine({ texture, mask, channel, owner, pass, stage, position }: Witness): string {
  const reused =
    mask === undefined ? `the sample of ${texture}` : `mask ${mask} from the sample of ${texture}.${channel}`;
  const where = (pass === MAIN_PASS ? '' : ` in pass ${pass}`) + (stage === 'fragment' ? '' : ` in the ${stage} stage`);
  return `it reuses ${reused}${where}, owned by ${owner}${at(position)}`;
}

/** An error or warning as an item, for the formats that have no standard error. */
function diagnosticItem(
  severity: 'error' | 'warning',
  { code, message, position, notes = [], advice = [], fix }: Diagnostic,
): Item {
  return {
    text: `${severity} (${code}): ${message}${at(position)}`,
    tone: severity === 'error' ? 'bad' : undefined,
    details: [
      ...notes.map((note) => note.message + at(note.position)),
      ...advice.map((line) => `Advice: ${line}`),
      `Fix: ${fix}`,
    ],
  };
}

export const diagnosticItems = ({ diagnostics, warnings }: Pick<Report, 'diagnostics' | 'warnings'>): Item[] => [
  ...diagnostics.map((fault) => diagnosticItem('error', fault)),
  ...warnings.map((warning) => diagnosticItem('warning', warning)),
];

export function verdictOf(report: Report): string {
  const variants = report.shaders.flatMap((shader) => shader.variants);
  const shaders = counted(report.shaders.length, 'shader') + (report.host === undefined ? '' : ` for ${report.host}`);
  return verdictAbout(report, shaders, counted(variants.length, 'variant'));
}

export function verdictAbout(
  { ok, diagnostics, warnings }: Pick<Report, 'ok' | 'diagnostics' | 'warnings'>,
  ...subjects: string[]
): string {
  const counts = [...subjects, counted(diagnostics.length, 'error'), counted(warnings.length, 'warning')];
  return `${ok ? 'Passed' : 'Failed'}: ${counts.join(', ')}`;
}

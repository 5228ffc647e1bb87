/** The report as a person reads it: one table of budgets, then each shader's proofs and branches. */

import { stripVTControlCharacters } from 'node:util';
import type { LimitName, ProofReport, Report, ShaderReport, VariantReport, Witness } from '@mordant/compiler';
import { MAIN_PASS, type SourcePosition } from '@mordant/ir';
import { markdownTable } from 'markdown-table';
import { displayPosition, printable, type Paint } from './text.js';

const HEADINGS = ['Shader', 'Variant', 'Textures', 'Samples', 'Uniform bytes', 'With engine', 'Samplers', 'Buffers'];

export function renderReport({ shaders }: Report, paint: Paint): string {
  const rows = shaders.flatMap((shader) =>
    shader.variants.map((variant, index) => [index === 0 ? shader.name : '', ...cellsOf(variant, paint)]),
  );
  if (rows.length === 0) return '';
  const table = markdownTable([HEADINGS, ...rows], {
    align: HEADINGS.map((_, column) => (column < 2 ? '' : 'r')),
    stringLength: (cell) => stripVTControlCharacters(cell).length,
  });
  const details = shaders.flatMap((shader) => detailsOf(shader, paint));
  return `${[table, ...details].join('\n')}\n`;
}

function cellsOf(
  { name, materialTextures, textureBudget, samples, uniformBytes, platforms }: VariantReport,
  paint: Paint,
): string[] {
  const share = (used: number, limit: number | null): string =>
    limit === null ? String(used) : used > limit ? paint('red', `${used} / ${limit} !`) : `${used} / ${limit}`;
  // Of the chosen targets, the one that leaves least room.
  const tightest = (limit: LimitName): string => {
    const room = ({ used, limit: most }: { used: number; limit: number | null }): number => (most ?? Infinity) - used;
    const [first] = platforms.map(({ limits }) => limits[limit]).toSorted((a, b) => room(a) - room(b));
    return first ? share(first.used, first.limit) : '';
  };
  const sampleCount = samples.min === samples.max ? String(samples.min) : `${samples.min} to ${samples.max ?? 'any'}`;
  return [
    name,
    share(materialTextures, textureBudget),
    sampleCount,
    String(uniformBytes),
    tightest('textures'),
    tightest('samplers'),
    tightest('buffers'),
  ];
}

const at = (position: SourcePosition | undefined): string => (position ? ` (${displayPosition(position)})` : '');

/** What all variants have in common is said once, under the shader's name. */
function detailsOf(shader: ShaderReport, paint: Paint): string[] {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ['', paint('bold', title), ...lines.map((line) => `  ${line.replaceAll('\n', '\n  ')}`)];
  const perVariant = shader.variants.map((variant) => new Set(factsOf(variant, paint)));
  const common = [...(perVariant[0] ?? [])].filter((fact) => perVariant.every((facts) => facts.has(fact)));
  return [
    ...section(shader.name, [...renderCombinations(shader), ...renderMasks(shader), ...common]),
    ...shader.variants.flatMap(({ name }, index) =>
      section(
        `${shader.name}, ${name}`,
        [...perVariant[index]!].filter((fact) => !common.includes(fact)),
      ),
    ),
  ];
}

function renderCombinations({ variants: { length }, combinations }: ShaderReport): string[] {
  const count = `${length} ${length === 1 ? 'variant' : 'variants'}`;
  return combinations > length ? [`${count}, where one for each combination of switches would be ${combinations}`] : [];
}

function renderMasks({ masks }: ShaderReport): string[] {
  return [...new Set(masks.map(({ texture }) => texture))].map((name) => {
    const painted = masks.filter(({ texture }) => texture === name);
    return printable(`${name}: ${painted.map((mask) => `${mask.name} in ${mask.channel}`).join(', ')}`);
  });
}

function factsOf(variant: VariantReport, paint: Paint): string[] {
  return [
    ...variant.proofs.map((proof) => renderProof(proof, paint).join('\n')),
    ...renderHoisted(variant.hoisted),
    ...variant.branches.map(({ owner, position }) => `per-pixel branch in ${printable(owner)}${at(position)}`),
    ...variant.movedSamples.map(
      ({ texture, position, outOf }) =>
        `the sample of ${printable(texture)}${at(position)} moved before its per-pixel test${at(outOf)}`,
    ),
  ];
}

/** One line for each owner. The JSON report has each value. */
function renderHoisted(hoisted: VariantReport['hoisted']): string[] {
  return [...new Set(hoisted.map(({ owner }) => owner))].map((name) => {
    const own = hoisted.filter(({ owner }) => owner === name);
    const parameters = [...new Set(own.flatMap((value) => value.parameters))].map((path) => path.split('.').at(-1));
    const total = (key: 'bytes' | 'saves'): number => own.reduce((sum, value) => sum + value[key], 0);
    return printable(
      `on the CPU: about ${total('saves')} operations of ${name}, from ${parameters.join(', ')}, into ${total('bytes')} bytes`,
    );
  });
}

function renderProof({ effect, holds, witnesses }: ProofReport, paint: Paint): string[] {
  if (!holds) return [`${paint('red', 'not proved')}: ${printable(effect)} may add samples`];
  const reasons = witnesses.length > 0 ? witnesses.map(renderWitness) : ['it reads no texture'];
  return [
    `${paint('green', 'proved')}: ${printable(effect)} adds no samples`,
    ...reasons.map((reason) => `  ${reason}`),
  ];
}

function renderWitness({ texture, mask, channel, owner, pass, stage, position }: Witness): string {
  const reused =
    mask === undefined ? `the sample of ${texture}` : `mask ${mask} from the sample of ${texture}.${channel}`;
  const where = (pass === MAIN_PASS ? '' : ` in pass ${pass}`) + (stage === 'fragment' ? '' : ` in the ${stage} stage`);
  return printable(`it reuses ${reused}${where}, owned by ${owner}`) + at(position);
}

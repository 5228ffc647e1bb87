import type { Change, Report, ShaderReport } from '@mordant/compiler';
import { bakeItems } from './bake-facts.js';
import { bandwidthBlocks } from './bandwidth.js';
import { counted, list, section, spellBound, table, type Block } from './blocks.js';
import { budgetTable } from './budget-table.js';
import { effectTable, ESTIMATES_NOTE, stageTables } from './cost-tables.js';
import { factsOf, maskItems } from './facts.js';

/** The whole report but for its faults and warnings. */
export const outline = (report: Report): Block[] => [
  ...budgetTable(report),
  ...bandwidthBlocks(report),
  ...shaderBlocks(report),
  ...gateBlocks(report),
];

export function shaderBlocks({ shaders }: Report): Block[] {
  const hasCosts = shaders.some(({ variants }) => variants.some(({ passes }) => passes));
  return [...shaders.flatMap((shader) => blocksOf(shader, shaders)), ...(hasCosts ? [ESTIMATES_NOTE] : [])];
}

function blocksOf(shader: ShaderReport, all: readonly ShaderReport[]): Block[] {
  const { common, byVariant } = factsOf(shader);
  return [
    ...section(shader.name, [
      ...list([...maskItems(shader), ...bakeItems(shader, all), ...common]),
      ...effectTable(shader),
      ...stageTables(shader),
    ]),
    ...byVariant.flatMap(({ name, items }) => section(`${shader.name}, ${name}`, list(items))),
  ];
}

/** What the baseline and the presets gave. */
export function gateBlocks({ changes, presets }: Report): Block[] {
  const faulty = presets?.filter(({ ok }) => !ok).length;
  const text = `${counted(presets?.length ?? 0, 'file')} checked, ${faulty || 'none'} with faults`;
  return [
    ...(changes
      ? section(
          'Against the baseline',
          changes.length > 0 ? changeTable(changes) : list([{ text: 'nothing has changed' }]),
        )
      : []),
    ...(presets ? section('Presets', list([{ text, tone: faulty ? 'bad' : 'good' }])) : []),
  ];
}

function changeTable(changes: readonly Change[]): Block[] {
  const rows = changes.map(({ shader, variant = '', subject, before, after, regression }) => [
    shader,
    variant,
    subject,
    spellBound(before),
    regression ? { text: `${spellBound(after)} !`, tone: 'bad' as const } : spellBound(after),
  ]);
  return table(['Shader', 'Variant', 'What', 'Before', 'After'], 3, rows);
}

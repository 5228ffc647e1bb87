import { PARTIAL_BASELINE, type Change, type Report, type ShaderReport } from '@mordant/analysis';
import { bakeItems } from './bake-facts.js';
import { bandwidthBlocks } from './bandwidth.js';
import { counted, list, section, spellBound, table, type Block, type Item } from './blocks.js';
import { budgetTable } from './budget-table.js';
import { effectTable, ESTIMATES_NOTE, stageTables } from './cost-tables.js';
import { diagnosticItems, factsOf, maskItems } from './facts.js';

/** The whole report, without its errors and warnings. */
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

/** The results of the baseline comparison and of the preset checks. */
function gateBlocks({ changes, presets, warnings }: Report): Block[] {
  const faulty = presets?.filter(({ ok }) => !ok).length;
  const text = `${counted(presets?.length ?? 0, 'file')} checked, ${faulty || 'none'} with faults`;
  return [
    ...(changes ? section('Against the baseline', changeBlocks(changes, warnings)) : []),
    ...(presets ? section('Presets', list([{ text, tone: faulty ? 'bad' : 'good' }])) : []),
  ];
}

/** The interface's changes are in words, since a default or a type may be too wide for a column. */
function changeBlocks(changes: readonly Change[], warnings: Report['warnings']): Block[] {
  const items = changes.flatMap(({ shader, variant, summary, regression }): Item[] => {
    if (summary === undefined) return [];
    const text = `${variant === undefined ? shader : `${shader}, ${variant}`}: ${summary}`;
    return [regression ? { text: `${text} !`, tone: 'bad' } : { text }];
  });
  if (warnings.some(({ code }) => code === PARTIAL_BASELINE))
    items.push({ text: 'only a part could be compared, as the warnings say' });
  else if (changes.length === 0) items.push({ text: 'nothing has changed' });
  return [...list(items), ...changeTable(changes.filter(({ summary }) => summary === undefined))];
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

/** What Markdown and the page show first, with the rest folded away. */
export const summaryBlocks = (report: Report): Block[] => [
  ...list(diagnosticItems(report)),
  ...budgetTable(report),
  ...bandwidthBlocks(report),
  ...gateBlocks(report),
];

import type { ShaderReport, StageCost, Totals, VariantReport } from '@mordant/analysis';
import { MAIN_PASS, STAGES } from '@mordant/ir';
import { spellBound, spellBounds, table, type Block, type Text } from './blocks.js';
import { against } from './budget-table.js';

export const ESTIMATES_NOTE: Block = {
  kind: 'note',
  text: "~ marks an estimate, from a model of a GPU and not from a phone's compiler. Arithmetic is in scalar operations, and its classes are float, transcendental, integer and logic, on the longest path. Length is in machine instructions, and Threads is the occupancy of a Mali core.",
};

/** The parts of a variant's cost, which add up to its total. */
export function partsOf({ costs }: VariantReport): (Totals & { readonly name: string })[] {
  if (!costs || costs.effects.length === 0) return [];
  const shared = costs.effects.length > 1 ? [{ ...costs.shared, name: '(shared)' }] : [];
  return [{ ...costs.base, name: '(base and engine)' }, ...costs.effects, ...shared];
}

const TOTALS: Record<string, keyof Totals> = {
  Textures: 'textures',
  Samples: 'samples',
  Bytes: 'uniformBytes',
  '~Arithmetic': 'arithmetic',
  '~Length': 'instructions',
  '~Registers': 'registers',
};

export function effectTable({ variants }: ShaderReport): Block[] {
  const rows = variants.flatMap((variant) =>
    partsOf(variant).map((part, index) => [
      index === 0 ? variant.name : '',
      part.name,
      ...Object.values(TOTALS).map((key) => spellBound(part[key])),
    ]),
  );
  return table(['Variant', 'Cost of', ...Object.keys(TOTALS)], 2, rows);
}

export function stageTables({ variants, foreign }: ShaderReport): Block[] {
  const stages = variants.flatMap(({ name, passes = [], budget }) =>
    passes.flatMap((pass) =>
      STAGES.filter((stage) => pass.stages[stage] && stage === (foreign ?? stage)).map((stage) => ({
        title: [...(variants.length > 1 ? [name] : []), ...(pass.name === MAIN_PASS ? [] : [pass.name]), stage].join(
          ' ',
        ),
        cost: pass.stages[stage]!,
        budget,
      })),
    ),
  );
  return [
    ...table(
      ['Stage', 'Samples', 'Dependent', 'Uniform if', 'Divergent', 'Loops', 'Bytes', 'Padding'],
      1,
      stages.map(({ title, cost, budget }) => [title, ...countsOf(cost, budget)]),
    ),
    ...table(
      ['Stage', '~Arithmetic', '~Classes', '~Length', '~Registers', '~Threads', '~Half'],
      1,
      stages.map(({ title, cost, budget }) => [title, ...estimatesOf(cost, budget)]),
    ),
  ];
}

function countsOf(
  { samples, dependentReads, branches, loops, uniformBytes, paddingBytes }: StageCost,
  budget: VariantReport['budget'],
): (Text | string)[] {
  return [
    against(samples.max, budget.samples, spellBounds(samples)),
    ...[dependentReads, branches.uniform, branches.divergent, loops.length, uniformBytes, paddingBytes].map(String),
  ];
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function estimatesOf({ estimates }: StageCost, budget: VariantReport['budget']): (Text | string)[] {
  const {
    arithmetic: { shortest, longest },
    instructions,
    registers,
    occupancy,
    spills,
    halfShare,
  } = estimates;
  return [
    against(longest.total, budget.arithmetic, spellBounds({ min: shortest.total ?? 0, max: longest.total })),
    [longest.float, longest.transcendental, longest.integer, longest.logic].map(spellBound).join('+'),
    String(instructions),
    against(registers, budget.registers),
    spills ? { text: 'spills', tone: 'bad' } : percent(occupancy),
    percent(halfShare),
  ];
}

/** How a report differs from an earlier one, and which of the differences fail the gate. */

import { append, type Diagnostic } from '@mordant/ir';
import type { Change, Report } from '../report.js';
import type { Tolerance } from '../rules.js';
import type { Baseline } from './baseline.js';
import { compareCosts, DRIFT, isSameModel, screenOf } from './compare-costs.js';
import { compareInterfaces } from './compare-interfaces.js';

/** The code of each warning that says what could not be compared. */
export const PARTIAL_BASELINE = 'partial-baseline';

/** The report with its `changes`, and a fault for each break and regression. A new shader or variant is neither. */
export function compareWithBaseline(report: Report, baseline: Baseline, tolerance: Tolerance = {}): Report {
  if (report.host !== baseline.host)
    return { ...report, ok: false, diagnostics: [...report.diagnostics, otherHost(report, baseline)] };
  const ofInterface = compareInterfaces(baseline.shaders, report.shaders, report.ok);
  const ofCosts = compareCosts(baseline, report, tolerance);
  const unrelated = checkOverlap(report, baseline);
  const diagnostics = [
    ...report.diagnostics,
    ...(unrelated.length > 0 ? unrelated : describeBreaks(ofInterface)),
    ...checkScreen(report, baseline),
    ...describeRegressions(ofCosts),
  ];
  const warnings = [...report.warnings, ...warnOfGaps(report, baseline)];
  return { ...report, ok: diagnostics.length === 0, diagnostics, warnings, changes: [...ofInterface, ...ofCosts] };
}

/** An export has other code than a bundle, and so has each engine's. */
function otherHost(report: Report, baseline: Baseline): Diagnostic {
  const subjectOf = ({ host }: Baseline): string => (host === undefined ? 'a build' : `an export to ${host}`);
  return {
    code: 'unrelated-baseline',
    message: `The baseline is of ${subjectOf(baseline)} and this report of ${subjectOf(report)}, so nothing was compared.`,
    fix: `${baseline.host === undefined ? 'Leave out --to' : `Give \`--to ${baseline.host}\``}, or keep a baseline for each.`,
  };
}

/** The baseline of another project, or one from before the tiers were renamed, would let every regression through. */
function checkOverlap(report: Report, baseline: Baseline): Diagnostic[] {
  const namesIn = ({ shaders }: Baseline): string[] =>
    shaders.flatMap(({ name, variants }) => variants.map((variant) => `${name}.${variant.name}`));
  const known = new Set(namesIn(baseline));
  if (!report.ok || namesIn(report).some((name) => known.has(name))) return [];
  return [
    {
      code: 'unrelated-baseline',
      message: 'The baseline has none of these variants, so nothing was compared.',
      fix: 'Name the baseline of these shaders, or save this report as the new one.',
    },
  ];
}

/** Sizes are rounded, so bytes for one screen do not give those for another. All the chains of a report share one. */
function checkScreen(report: Report, baseline: Baseline): Diagnostic[] {
  const [before, after] = [baseline, report].map(({ shaders }: Baseline) =>
    shaders.flatMap(({ variants }) => variants.map(screenOf)).find((screen) => screen !== undefined),
  );
  if (before === undefined || after === undefined || before === after) return [];
  return [
    {
      code: 'unrelated-baseline',
      message: `The baseline's bandwidth is for ${before} and this report's for ${after}, so they were not compared.`,
      fix: `Add \`--screen ${before}\`, or save this report as the new baseline.`,
    },
  ];
}

function warnOfGaps(report: Report, baseline: Baseline): Diagnostic[] {
  const writerOf = ({ mordantVersion = '0.1.0', costModel }: Baseline): string =>
    `Mordant ${mordantVersion}${costModel === undefined ? '' : ` with cost model ${costModel}`}`;
  const past = (name: 'arithmetic' | 'registers'): string =>
    `${DRIFT[name].factor} times the baseline's ${name} plus ${DRIFT[name].extra}`;
  const gaps = [
    baseline.shaders.some((shader) => !shader.interface) &&
      'The baseline does not record the interface. Parameters, presets, attributes, blocks and the types of textures were not compared.',
    !isSameModel(baseline, report) &&
      `The baseline is from ${writerOf(baseline)}, and this is ${writerOf(report)}, which may count the same shader ` +
        `differently. So an estimate fails only past ${past('arithmetic')}, or ${past('registers')}.`,
    baseline.ok === false &&
      'The baseline is the report of a run that failed, so it may lack variants or hold a regression.',
  ];
  return gaps
    .filter((message) => message !== false)
    .map((message) => ({ code: PARTIAL_BASELINE, message, fix: 'Check the changes, and save a new baseline.' }));
}

/** The changes that fail, in words, under the title of their shader or variant. */
function listFailures(changes: readonly Change[]): [string, string][] {
  const lists = new Map<string, string[]>();
  for (const { shader, variant, subject, before, after, summary } of changes.filter(({ regression }) => regression)) {
    const title = variant === undefined ? `\`${shader}\`` : `Variant \`${variant}\` of \`${shader}\``;
    append(lists, title, summary ?? `${subject} from ${before} to ${after ?? 'no bound'}`);
  }
  return [...lists].map(([title, list]) => [title, list.join('; ')]);
}

function describeBreaks(changes: readonly Change[]): Diagnostic[] {
  const breaks = listFailures(changes.filter((change) => !isLostShader(change))).map(([title, list]) => ({
    message: `${title} breaks the saved values or the hosts of the baseline: ${list}.`,
    fix: 'Undo the change, or update those values and hosts and then save a new baseline.',
  }));
  const lost = changes.filter(isLostShader).map(({ summary }) => summary);
  const losses = {
    message: `This run lacks what the hosts of the baseline may ask for: ${lost.join('; ')}.`,
    fix: 'To check only some shaders, add --subset. Otherwise undo the change, or update those hosts and then save a new baseline.',
  };
  return [...(lost.length > 0 ? [losses] : []), ...breaks].map((fault) => ({ code: 'breaking-change', ...fault }));
}

const isLostShader = ({ subject, regression }: Change): boolean => regression && subject === 'the shader';

const describeRegressions = (changes: readonly Change[]): Diagnostic[] =>
  listFailures(changes).map(([title, list]) => ({
    code: 'regression',
    message: `${title} is worse than in the baseline: ${list}.`,
    fix: 'Undo the change, or accept it by saving this report as the new baseline.',
  }));

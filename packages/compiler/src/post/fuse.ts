/** Decides which passes are computed inside the shader that reads them. Each saves a write and a read of its target. */

import { countSamples } from '@mordant/analysis';
import { interfaceOf, type Fusion, type ParameterBlock } from '@mordant/ir';
import { declaredRanges } from '@mordant/passes';
import type { Survey, SurveyedNode } from './survey.js';

/** The passes of one shader. */
export interface Group {
  /** The one whose image is stored. */
  readonly node: SurveyedNode;
  readonly inlined: SurveyedNode[];
  /** Why the group is not itself inlined into its reader. */
  readonly keptBecause: string | undefined;
}

/** Past these, running a pass again at each tap is likely to cost more than the bytes that it saves. */
const MAX_RUNS = 4;
const MAX_SAMPLES = 16;

/** Half of what the smallest platform has, so that fusion never takes slots that an engine has reserved. */
const MAX_TEXTURES = 8;

/** Where a pass runs, for one pixel of its group. */
interface Runs {
  readonly ownPixel: boolean;
  readonly elsewhere: number;
}

const totalOf = ({ ownPixel, elsewhere }: Runs): number => Number(ownPixel) + elsewhere;

/** Each group comes after all the groups that it reads. */
export function fuse(survey: Survey, fusion: Fusion, parameters: ParameterBlock): Group[] {
  const groups: Group[] = [];
  const placed = new Map<SurveyedNode, Runs & { readonly group: Group }>();
  for (const node of [...survey.nodes.values()].filter(({ isInput }) => !isInput).toReversed()) {
    const readers = [...placed].filter(([{ reads }]) => reads.has(node.name));
    const [group, ...others] = new Set(readers.map(([, reader]) => reader.group));
    const runs = runsOf(node, readers);
    const keptBecause =
      group &&
      (refusal(node, group, others, runs, fusion) ?? excess(survey, node, group, runs.elsewhere > 0, parameters));
    if (group && !keptBecause) {
      group.inlined.unshift(node);
      placed.set(node, { ...runs, group });
    } else {
      groups.unshift({ node, inlined: [], keptBecause });
      placed.set(node, { ownPixel: true, elsewhere: 0, group: groups[0]! });
    }
  }
  return groups;
}

function runsOf({ name }: SurveyedNode, readers: readonly (readonly [SurveyedNode, Runs])[]): Runs {
  let [ownPixel, elsewhere] = [false, 0];
  for (const [{ reads }, runs] of readers) {
    const taps = reads.get(name)!;
    ownPixel ||= runs.ownPixel && taps.ownPixel;
    elsewhere += (taps.ownPixel ? runs.elsewhere : 0) + totalOf(runs) * taps.texels;
  }
  return { ownPixel, elsewhere };
}

function refusal(
  node: SurveyedNode,
  group: Group,
  others: readonly Group[],
  runs: Runs,
  fusion: Fusion,
): string | undefined {
  if (fusion === 'none') return 'fusion is off';
  if (others.length > 0) return `${others.length + 1} steps read it`;
  if (node.scale !== group.node.scale) return 'its reader has a different size';
  // On an odd-sized image a derivative reads past the edge, where a stored image repeats and a computed one would not.
  if ([group.node, ...group.inlined].some(({ reads, measuresSlopes }) => measuresSlopes && reads.has(node.name)))
    return 'its reader takes derivatives';
  if (runs.elsewhere === 0) return undefined;
  if (fusion === 'pixel') return 'its neighbours are read';
  if (node.takesDerivatives) return 'it takes derivatives, and its neighbours are read';
  if (runs.elsewhere === Infinity) return 'it is read in a loop';
  return totalOf(runs) > MAX_RUNS ? `it would run ${totalOf(runs)} times for each pixel` : undefined;
}

/** The limit that the fused shader would exceed, if any. */
function excess(
  survey: Survey,
  node: SurveyedNode,
  group: Group,
  repeats: boolean,
  parameters: ParameterBlock,
): string | undefined {
  const code = survey.codeOf({ draws: group.node.name, inlined: [node, ...group.inlined].map(({ name }) => name) });
  const { length } = interfaceOf(code).textures;
  if (length > MAX_TEXTURES) return `its reader would bind ${length} textures`;
  const { max } = countSamples(code.body, declaredRanges(parameters));
  return repeats && (max ?? Infinity) > MAX_SAMPLES
    ? `its reader would take ${max ?? 'any number of'} samples`
    : undefined;
}

/** Puts a chain's shaders in order, and finds which of them a frame can skip and which can use framebuffer fetch. */

import type { Group } from './fuse.js';
import type { Survey, SurveyedNode } from './survey.js';

export interface Step extends Group {
  /** The stored images that it reads, a fetched one included. */
  readonly reads: readonly SurveyedNode[];
  /** The image that it fetches, which the step before it draws, or the host if this is the first step. */
  readonly fetched: SurveyedNode | undefined;
  /** The step runs when all the switches of any one list are on. */
  readonly runsWhen: Condition;
}

type Condition = readonly (readonly string[])[];

const membersOf = ({ node, inlined }: Group): SurveyedNode[] => [...inlined, node];

/**
 * Of the steps that are ready, one that can fetch goes first, and then one of the size last drawn, since some GPUs
 * flush their tiles when the size changes. Otherwise the larger goes first, while its input may still be in a cache.
 */
export function schedule(survey: Survey, groups: readonly Group[], mayFetch: boolean): Step[] {
  const conditions = conditionsOf(survey);
  const waiting = new Set(
    groups.map((group) => ({ ...group, reads: readsOf(survey, group), runsWhen: conditions.get(group.node.name)! })),
  );
  const steps: Step[] = [];
  const isDrawn = (image: SurveyedNode): boolean => image.isInput || steps.some(({ node }) => node === image);
  while (waiting.size > 0) {
    const previous = steps.at(-1);
    const ready = [...waiting].filter(({ reads }) => reads.every(isDrawn));
    const fetching = mayFetch ? ready.find((step) => fetchableBy(survey, step, previous)) : undefined;
    const next =
      fetching ??
      ready.find(({ node }) => node.scale === previous?.node.scale) ??
      ready.toSorted((a, b) => b.node.scale - a.node.scale)[0]!;
    steps.push({ ...next, fetched: fetching && fetchableBy(survey, fetching, previous) });
    waiting.delete(next);
  }
  return steps;
}

function readsOf({ nodes }: Survey, group: Group): SurveyedNode[] {
  const isRead = ({ name }: SurveyedNode): boolean => membersOf(group).some(({ reads }) => reads.has(name));
  return [...nodes.values()].filter((node) => isRead(node) && !group.inlined.includes(node));
}

/** The two steps share a render pass, so they need the same size and the same frames. At most two attachments fit. */
function fetchableBy(
  survey: Survey,
  step: Omit<Step, 'fetched'>,
  previous: Step | undefined,
): SurveyedNode | undefined {
  const image = previous ? previous.node : step.reads[0];
  if (!image || previous?.fetched || !step.reads.includes(image) || image.scale !== step.node.scale) return undefined;
  if (JSON.stringify(step.runsWhen) !== JSON.stringify(previous?.runsWhen ?? [[]])) return undefined;
  // The host's other inputs may come from the same render pass, and so not be stored yet.
  if (!previous && [...survey.nodes.values()].filter(({ isInput }) => isInput).length > 1) return undefined;
  return readsNeighbours(step, image) ? undefined : image;
}

/** Whether the group reads an image at other pixels, by its own tap or through an inlined pass. */
function readsNeighbours(group: Group, { name }: SurveyedNode): boolean {
  return membersOf(group).some((reader) => {
    const taps = reader.reads.get(name);
    return taps !== undefined && (taps.texels > 0 || readsNeighbours(group, reader));
  });
}

/** A pass that is switched off reads only the image that it passes through. */
function conditionsOf({ nodes, output }: Survey): Map<string, Condition> {
  const conditions = new Map<string, Condition>([[output.name, [[]]]]);
  for (const { name, reads, bypass } of [...nodes.values()].toReversed()) {
    for (const image of reads.keys()) {
      const added = bypass === undefined || bypass === image ? [] : [name];
      const lists = conditions.get(name)!.map((list) => [...list, ...added].toSorted());
      conditions.set(image, simplest([...(conditions.get(image) ?? []), ...lists]));
    }
  }
  return conditions;
}

/** A list of switches is redundant if another list is a subset of it. */
function simplest(lists: Condition): Condition {
  const kept: (readonly string[])[] = [];
  for (const list of lists.toSorted((a, b) => a.length - b.length))
    if (!kept.some((shorter) => shorter.every((name) => list.includes(name)))) kept.push(list);
  return kept;
}

/** Whether the image must leave the GPU's tile: it is the output, or a step reads it as a texture. */
export function isStored(image: SurveyedNode, steps: readonly Step[]): boolean {
  return image === steps.at(-1)!.node || steps.some(({ reads, fetched }) => reads.includes(image) && fetched !== image);
}

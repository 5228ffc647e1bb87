/** Gives each stored image a target, and writes the plan that hosts run. */

import type { PostPlan, PostStep, PostTarget } from '@mordant/format';
import { MAIN_PASS } from '@mordant/ir';
import { isStored, type Step } from './schedule.js';
import type { SurveyedNode } from './survey.js';

export const passNameOf = (step: Step, steps: readonly Step[]): string =>
  step === steps.at(-1) ? MAIN_PASS : step.node.name;

export function planOf(steps: readonly Step[]): PostPlan {
  const targets = assignTargets(steps);
  const storeOf = (image: SurveyedNode): PostStep['store'] => (isStored(image, steps) ? 'store' : 'discard');
  const describe = (step: Step): PostStep => {
    const { node, inlined, reads, fetched, runsWhen } = step;
    return {
      pass: passNameOf(step, steps),
      computes: [...inlined, node].map(({ name }) => name),
      reads: reads
        .filter((image) => image !== fetched)
        .map((image) => ({ texture: image.name, target: targets.get(image)!.name })),
      target: targets.get(node)!.name,
      load: 'dont-care',
      store: storeOf(node),
      ...(fetched && { fetches: { target: targets.get(fetched)!.name, store: storeOf(fetched) } }),
      ...(runsWhen[0]!.length > 0 && { runsWhen }),
    };
  };
  return { targets: [...new Set(targets.values())], steps: steps.map(describe) };
}

/** A target is named after its first image. The host's targets are never reused, since it may need them later. */
function assignTargets(steps: readonly Step[]): Map<SurveyedNode, PostTarget> {
  const targets = new Map<SurveyedNode, PostTarget>();
  const create = ({ name, format, scale }: SurveyedNode, role: PostTarget['role']): PostTarget => ({
    name,
    role,
    format,
    scale,
  });
  for (const image of steps.flatMap(({ reads }) => reads))
    if (image.isInput) targets.set(image, create(image, 'input'));
  steps.forEach(({ node, fetched }, index) => {
    // A step that fetches has its target attached while the step before it is still reading.
    const remaining = steps.slice(fetched ? Math.max(index - 1, 0) : index);
    const busy = new Set(remaining.flatMap(({ reads }) => reads.map((image) => targets.get(image))));
    const free = [...targets.values()].find(
      (target) =>
        target.role === 'intermediate' &&
        target.format === node.format &&
        target.scale === node.scale &&
        !busy.has(target),
    );
    targets.set(node, index === steps.length - 1 ? create(node, 'output') : (free ?? create(node, 'intermediate')));
  });
  return targets;
}

/** A post chain's plan as C constants. Targets go by their indices, so that a host can keep its own in an array. */

import type { PostPlan, PostStep, PostTarget } from '@mordant/format';
import type { Constants } from './constants.js';
import { ENUMS } from './enums.js';
import { braced, cFloat, cString } from './literals.js';

/** Declares the plan, and returns its address. */
export function declarePlan(constants: Constants, { targets, steps }: PostPlan): string {
  const stepRows = steps.map((step) => stepRow(constants, step, targets));
  const initialiser = braced(
    constants.table('MordantTargetInfo', 'plan_targets', targets, targetRow),
    constants.table('MordantStepInfo', 'steps', stepRows),
  );
  return constants.one('MordantPlanInfo', 'plan', initialiser);
}

const targetRow = ({ name, role, format, scale }: PostTarget): string =>
  braced(cString(name), ENUMS.role.constants[role], ENUMS.postFormat.constants[format], cFloat(scale));

function stepRow(constants: Constants, step: PostStep, targets: readonly PostTarget[]): string {
  const { pass, reads, target, store, fetches, runsWhen = [] } = step;
  const indexOf = (wanted: string | undefined): number => targets.findIndex(({ name }) => name === wanted);
  const readRows = reads.map((read) => braced(cString(read.texture), indexOf(read.target)));
  const conditions = runsWhen.map((names) => braced(constants.table('char *const', 'switches', names, cString)));
  return braced(
    cString(pass),
    constants.table('MordantReadInfo', 'reads', readRows),
    indexOf(target),
    store === 'store',
    indexOf(fetches?.target),
    fetches?.store === 'store',
    constants.table('MordantConditionInfo', 'conditions', conditions),
  );
}

/** A preset as the controls edit it. It holds only what was set, so that a default which the author changes shows. */

import { childOf, withDefaults, type Parameter } from '@mordant/format';

export type Path = readonly (string | number)[];

function stepInto(parameter: Parameter, value: unknown, step: string | number): [Parameter, unknown] {
  if (parameter.kind === 'list') return [parameter.element, childOf(value ?? parameter.default, step)];
  const field = parameter.kind === 'group' ? parameter.fields.find(({ name }) => name === step) : undefined;
  return [field!.parameter, childOf(value, step)];
}

export const valueAt = (parameter: Parameter, value: unknown, [step, ...rest]: Path): unknown =>
  step === undefined ? withDefaults(parameter, value) : valueAt(...stepInto(parameter, value, step), rest);

/** A copy, in which `change` has replaced what was set at a path. It receives a list's default, where none was set. */
export function changedAt(
  parameter: Parameter,
  value: unknown,
  [step, ...rest]: Path,
  change: (old: unknown) => unknown,
): unknown {
  const own = parameter.kind === 'list' ? (value ?? parameter.default) : value;
  if (step === undefined) return change(own);
  const changed = changedAt(...stepInto(parameter, own, step), rest, change);
  return parameter.kind === 'list'
    ? (own as unknown[]).with(step as number, changed)
    : { ...(own as object), [step]: changed };
}

/** A preset as the controls edit it. It holds only what was set, so that a default which the author changes shows. */

import type { Parameter } from '@mordant/format';

export type Path = readonly (string | number)[];

type Branch = Record<string | number, unknown>;

const childOf = (value: unknown, step: string | number): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, step) ? (value as Branch)[step] : undefined;

function stepInto(parameter: Parameter, value: unknown, step: string | number): [Parameter, unknown] {
  if (parameter.kind === 'list') return [parameter.element, childOf(value ?? parameter.default, step)];
  const field = parameter.kind === 'group' ? parameter.fields.find(({ name }) => name === step) : undefined;
  return [field!.parameter, childOf(value, step)];
}

/** With defaults for all that is left out. */
export function completed(parameter: Parameter, value: unknown): unknown {
  if (parameter.kind === 'group')
    return Object.fromEntries(
      parameter.fields.map(({ name, parameter: field }) => [name, completed(field, childOf(value, name))]),
    );
  const own = value ?? parameter.default;
  return parameter.kind === 'list' ? (own as unknown[]).map((item) => completed(parameter.element, item)) : own;
}

export const valueAt = (parameter: Parameter, value: unknown, [step, ...rest]: Path): unknown =>
  step === undefined ? completed(parameter, value) : valueAt(...stepInto(parameter, value, step), rest);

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
    : { ...(own as Branch), [step]: changed };
}

import { EvaluationError } from '../plain-values.js';

/** Finds what a caller has named, or throws an error that lists the choices. */
export function choose<T extends { readonly name: string }>(kind: string, items: readonly T[], name: string): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new EvaluationError(
    `There is no ${kind} ${name}. The choices are: ${[...new Set(items.map((item) => item.name))].join(', ') || 'none'}.`,
  );
}

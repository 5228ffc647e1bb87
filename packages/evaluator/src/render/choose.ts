import { describeChoices, named } from '@mordant/format';
import { EvaluationError } from '../plain-values.js';

/** Finds what a caller has named, or throws an error that lists the choices. */
export function choose<T extends { readonly name: string }>(kind: string, items: readonly T[], name: string): T {
  const found = named(items, name);
  if (found) return found;
  throw new EvaluationError(describeChoices(kind, name, items));
}

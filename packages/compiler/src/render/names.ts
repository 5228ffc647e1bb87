/** Checks the names that a caller of `render` gives. */

import { EvaluationError, type Bindings } from '@mordant/evaluator';
import { buildVariant, type BuiltVariant } from '../build-variant.js';

export function choose<T extends { readonly name: string }>(kind: string, items: readonly T[], name: string): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new EvaluationError(
    `There is no ${kind} ${name}. The choices are: ${[...new Set(items.map((item) => item.name))].join(', ') || 'none'}.`,
  );
}

/** A misspelt name would leave a neutral texture in the picture. One that only another variant uses is no fault. */
export function checkNames(built: BuiltVariant, { textures = {}, uniforms = {} }: Bindings): void {
  const { shader, options } = built;
  for (const [kind, label, names] of [
    ['textures', 'texture', Object.keys(textures)],
    ['blocks', 'uniform block', Object.keys(uniforms)],
  ] as const) {
    const usedBy = ({ passes }: BuiltVariant): { name: string }[] =>
      passes.flatMap(({ resources }) => [...resources[kind]]);
    const strays = names.filter((name) => !usedBy(built).some((used) => used.name === name));
    const everywhere =
      strays.length === 0 ? [] : shader.variants.flatMap((variant) => usedBy(buildVariant(shader, variant, options)));
    for (const name of strays) choose(label, everywhere, name);
  }
}

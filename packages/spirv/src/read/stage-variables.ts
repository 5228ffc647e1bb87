import type { BuiltinVariable, StageVariable } from '@mordant/ir';
import { BUILTIN_VARIABLES, Decoration } from '../grammar.js';
import type { Annotations } from './annotations.js';
import { OTHER_BUILTINS } from './features.js';
import { keyOf, unsupported } from './stream.js';

/** `target` is a variable's id, or a struct's and a member. */
export function builtinAt(annotations: Annotations, target: readonly number[]): BuiltinVariable | undefined {
  const number = annotations.decoration(target, Decoration.BuiltIn);
  if (number === undefined) return undefined;
  return (
    keyOf(BUILTIN_VARIABLES, (known) => known === number) ??
    unsupported(OTHER_BUILTINS[number] ?? `built-in variable ${number}`)
  );
}

/** The qualifiers that any of these decoration targets has. */
export function qualifiersAt(
  annotations: Annotations,
  targets: readonly (readonly number[])[],
): Pick<StageVariable, 'flat' | 'invariant' | 'linear' | 'centroid' | 'fetched'> {
  const has = (decoration: number): boolean => targets.some((target) => annotations.has(target, decoration));
  return {
    flat: has(Decoration.Flat),
    invariant: has(Decoration.Invariant),
    linear: has(Decoration.NoPerspective),
    centroid: has(Decoration.Centroid),
    ...(has(Decoration.InputAttachmentIndex) && { fetched: true }),
  };
}

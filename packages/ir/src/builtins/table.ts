/** The one definition of every built-in. The DSL, the validator, constant folding and each target are keyed by it. */

import { floatToHalfBits, halfBitsToFloat } from '@mordant/format';
import { scalarOf, type Type } from '../types.js';
import { COMPONENTWISE } from './componentwise.js';
import type { Builtin, ComponentwiseName, Overload, ScalarMath } from './definition.js';
import { GEOMETRIC } from './geometric.js';
import { MATRICES } from './matrices.js';
import { PACKING } from './packing.js';

export type BuiltinName = ComponentwiseName | keyof typeof GEOMETRIC | keyof typeof MATRICES | keyof typeof PACKING;

export const BUILTINS: Readonly<Record<BuiltinName, Builtin>> = {
  ...COMPONENTWISE,
  ...GEOMETRIC,
  ...MATRICES,
  ...PACKING,
};

export const BUILTIN_NAMES = Object.keys(BUILTINS) as BuiltinName[];

export function findOverload(name: BuiltinName, operands: readonly { readonly type: Type }[]): Overload | undefined {
  for (const overload of BUILTINS[name].overloads) {
    const { parameters } = overload;
    if (parameters.length !== operands.length) continue;
    let matched = 0;
    while (matched < parameters.length && parameters[matched] === operands[matched]!.type) matched++;
    if (matched === parameters.length) return overload;
  }
  return undefined;
}

/** The flattened components of a built-in's result, in whatever `math` computes with. */
export function expandBuiltin<T>(
  math: ScalarMath<T>,
  name: BuiltinName,
  overload: Overload,
  operands: readonly (readonly T[])[],
): T[] {
  const { define } = BUILTINS[name];
  if (define) return define(math, operands, overload);
  const scalar = scalarOf(overload.parameters[overload.parameters.length - 1]!);
  return operands[0]!.map((_, index) =>
    math.apply(name as ComponentwiseName, scalar, ...operands.map((operand) => operand[index]!)),
  );
}

/** Computes on plain numbers, rounding to 32 bits after each step. */
export const NUMBER_MATH: ScalarMath<number> = {
  constant: (_, value) => value,
  apply: (name, scalar, first, second, third) => BUILTINS[name].scalars![scalar]!(first!, second!, third!),
  toHalfBits: floatToHalfBits,
  fromHalfBits: halfBitsToFloat,
};

import type { Builder } from '../builder.js';
import { constant, filled } from '../constants.js';
import type { Value } from '../instructions.js';
import { componentsOfPart, F32, isScalar, partTypes, VEC2, vectorType, type Type } from '../types.js';
import type { ScalarMath } from './definition.js';
import { expandBuiltin, type BuiltinName } from './table.js';

/** Emits a built-in as the scalar arithmetic that defines it. */
export function writeOut(builder: Builder, name: BuiltinName, operands: readonly Value[], result: Type): Value {
  const overload = { parameters: operands.map((operand) => operand.type), result };
  const components = operands.map((operand) => scalarsOf(builder, operand));
  return assemble(builder, result, expandBuiltin(emittingMath(builder), name, overload, components));
}

export const toHalfBits = (builder: Builder, value: Value): Value =>
  builder.apply('packHalf2x16', builder.construct(VEC2, [value, filled(F32, 0)]));

export const fromHalfBits = (builder: Builder, bits: Value): Value =>
  builder.extract(builder.apply('unpackHalf2x16', bits), 0);

const emittingMath = (builder: Builder): ScalarMath<Value> => ({
  constant: (scalar, value) => constant(vectorType(scalar, 1), [value]),
  apply: (name, _, ...operands) => builder.apply(name, ...operands),
  toHalfBits: (value) => toHalfBits(builder, value),
  fromHalfBits: (bits) => fromHalfBits(builder, bits),
});

function scalarsOf(builder: Builder, value: Value): Value[] {
  return isScalar(value.type) ? [value] : builder.parts(value).flatMap((part) => scalarsOf(builder, part));
}

function assemble(builder: Builder, type: Type, scalars: readonly Value[]): Value {
  if (isScalar(type)) return scalars[0]!;
  const parts = partTypes(type).map((part, index) => assemble(builder, part, componentsOfPart(type, index, scalars)));
  return builder.construct(type, parts);
}

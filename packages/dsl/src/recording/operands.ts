/** How JavaScript numbers and shader values become operands: literals take their neighbour's type, and scalars widen. */

import {
  BUILTINS,
  constant,
  F32,
  findOverload,
  I32,
  isScalar,
  partCount,
  SCALAR_RANGES,
  scalarOf,
  U32,
  vectorType,
  type BuiltinName,
  type Constant,
  type Scalar,
  type Type,
  type Value,
} from '@mordant/ir';
import { describe, fail, failType } from '../errors.js';
import { builder } from './recorder.js';
import { termOf, use } from './term.js';

export const describeOperand = (operand: unknown): string => termOf(operand)?.type.name ?? describe(operand);

export function literal(value: unknown, scalar: Scalar): Constant {
  const type = vectorType(scalar, 1);
  if (typeof value !== 'number' && typeof value !== 'boolean') {
    fail(
      'not-a-value',
      `Expected a shader value or a number, but got ${describe(value)}.`,
      'Check where this operand comes from. Build vectors with `vec2`, `vec3` or `vec4`.',
    );
  }
  if ((typeof value === 'boolean') !== (scalar === 'bool')) {
    fail(
      'type-mismatch',
      `Expected ${type.name}, but got ${value}.`,
      'Numbers and booleans do not convert: compare with `!== 0`, or convert with `f32()`.',
    );
  }
  const number = scalar === 'f32' ? Math.fround(Number(value)) : Number(value) + 0;
  if (!Number.isFinite(number)) {
    fail(
      'not-finite',
      `${value} is not a finite 32-bit number.`,
      'Check the JavaScript arithmetic that produced it; shaders cannot hold NaN or infinite constants.',
    );
  }
  if (scalar === 'i32' || scalar === 'u32') {
    const [min, max] = SCALAR_RANGES[scalar];
    if (!Number.isInteger(number) || number < min || number > max) {
      fail(
        'not-an-integer',
        `${value} does not fit in ${scalar}.`,
        `Use a whole number from ${min} to ${max}, or convert the other operand with \`f32()\`.`,
      );
    }
  }
  return constant(type, [number]);
}

/** An operand in its own type, where a bare number counts as `numbersAre`. */
export function toValue(operand: unknown, numbersAre: Scalar = 'f32'): Value {
  const term = termOf(operand);
  return term ? use(term) : literal(operand, typeof operand === 'boolean' ? 'bool' : numbersAre);
}

/** An operand as exactly `type`, widening a scalar if that is all it takes. */
export function toType(operand: unknown, type: Type, subject: string): Value {
  const term = termOf(operand);
  const value = term ? use(term) : literal(operand, scalarOf(type));
  if (value.type === type) return value;
  if (type.kind === 'vector' && value.type === vectorType(type.scalar, 1)) return builder().splat(value, type.size);
  return failType('type-mismatch', `${subject} must be ${type.name}, but is ${value.type.name}.`, CONVERSION_FIX);
}

export const CONVERSION_FIX =
  'Nothing converts by itself: use a constructor such as `f32()` or `vec3()`, or a swizzle such as `.xyz`.';

export function toInteger(operand: unknown, subject: string): Value {
  const value = toValue(operand, 'i32');
  if (value.type === I32 || value.type === U32) return value;
  return fail('type-mismatch', `${subject} must be i32 or u32, but is ${value.type.name}.`, 'Convert it with `i32()`.');
}

export function toIndex(operand: unknown, indexed: Type): Value {
  const index = toInteger(operand, 'An index');
  const count = partCount(indexed);
  if (count === 0) fail('type-mismatch', `${indexed.name} has no parts to index.`, 'Use the value itself.');
  const position = index.op === 'constant' ? index.components[0]! : 0;
  if (position >= 0 && position < count) return index;
  return fail(
    'index-out-of-range',
    `Index ${position} is outside ${indexed.name}.`,
    `Use an index from 0 to ${count - 1}.`,
  );
}

/** Gives literals the scalar type of the first shader value among them, and scalars the size of the widest vector. */
export function unify(operands: readonly unknown[], minimumSize = 1): Value[] {
  let scalar: Scalar | undefined;
  let size = minimumSize;
  for (const operand of operands) {
    const type = termOf(operand)?.type;
    if (type?.kind !== 'vector') continue;
    scalar ??= type.scalar;
    size = Math.max(size, type.size);
  }
  return operands.map((operand) => {
    const value = toValue(operand, scalar === 'bool' ? 'f32' : scalar);
    return isScalar(value.type) ? builder().splat(value, size) : value;
  });
}

/** Applies a built-in to the author's operands. `spelling` is the name that the author wrote, where that differs. */
export function operate(name: BuiltinName, operands: readonly unknown[], spelling: string = name): Value {
  const { scalars, overloads } = BUILTINS[name];
  const values = scalars
    ? unify(operands)
    : operands.map((operand, index) => toValue(operand, scalarOf(overloads[0]!.parameters[index] ?? F32)));
  return findOverload(name, values) ? builder().apply(name, ...values) : failOperands(spelling, operands);
}

export function failOperands(spelling: string, operands: readonly unknown[]): never {
  return failType(
    'type-mismatch',
    `\`${spelling}\` does not take (${operands.map(describeOperand).join(', ')}).`,
    fixForOperands(spelling, operands),
  );
}

function fixForOperands(spelling: string, operands: readonly unknown[]): string {
  const scalars = operands
    .map((operand) => termOf(operand)?.type)
    .map((type) => type?.kind === 'vector' && type.scalar);
  if (operands.some((operand) => typeof operand === 'function')) return 'Call the function, as in `time()`.';
  if (operands.includes(undefined)) return 'Check the spelling of that operand, and that it is declared.';
  if (spelling.startsWith('^') && scalars.includes('f32')) return 'For a power, write `**`. `^` takes integers.';
  if (scalars.includes('bool') && /^[<>]=?$/.test(spelling)) return 'Join comparisons with `and(a < b, b < c)`.';
  if (scalars.includes('bool') && /^[-+*/]=?$/.test(spelling))
    return 'Use `select(test, a, b)`, or `f32(test)` for 1 or 0.';
  return CONVERSION_FIX;
}

import { floatToHalfBits, halfBitsToFloat } from '@mordant/format';
import { BUILTINS, type ComponentwiseName, type Scalar, type ScalarMath } from '@mordant/ir';
import { literal, type Source } from './source.js';
import { TOTAL_OPERATIONS } from './total-operations.js';

type Spelling = (a: string, b: string, c: string) => string;

const rounded =
  (operator: string): Spelling =>
  (a, b) =>
    `Math.fround(${a} ${operator} ${b})`;
const test =
  (operator: string): Spelling =>
  (a, b) =>
    `+(${a} ${operator} ${b})`;

/**
 * The commonest operations, written inline. The rest call their function in the table of built-ins, and a JavaScript
 * engine inlines only a limited number of such calls.
 */
const ON_ANY: Partial<Record<ComponentwiseName, Spelling>> = {
  lt: test('<'),
  le: test('<='),
  gt: test('>'),
  ge: test('>='),
  eq: test('==='),
  ne: test('!=='),
  select: (a, b, c) => `${a} ? ${b} : ${c}`,
  min: (a, b) => `Math.min(${a}, ${b})`,
  max: (a, b) => `Math.max(${a}, ${b})`,
};

const ON_FLOATS: typeof ON_ANY = {
  ...ON_ANY,
  add: rounded('+'),
  sub: rounded('-'),
  mul: rounded('*'),
  div: rounded('/'),
  neg: (a) => `-${a}`,
  sqrt: (a) => `Math.fround(Math.sqrt(${a}))`,
  mix: (a, b, t) => `Math.fround(${a} * (1 - ${t}) + ${b} * ${t})`,
};

/** Arithmetic whose numbers are JavaScript expressions. Each result is a new constant in the source. */
export function sourceMath(source: Source): ScalarMath<string> {
  const call = (operation: unknown, operands: readonly string[]): string =>
    `${source.capture(operation)}(${operands.join(', ')})`;
  return {
    constant: (_, value) => literal(value),
    apply(name: ComponentwiseName, scalar: Scalar, ...operands: string[]) {
      const spelling = (scalar === 'f32' ? ON_FLOATS : ON_ANY)[name];
      const operation = TOTAL_OPERATIONS[name]?.[scalar] ?? BUILTINS[name].scalars![scalar];
      return source.temporary(spelling?.(...(operands as Parameters<Spelling>)) ?? call(operation, operands));
    },
    toHalfBits: (value) => source.temporary(call(floatToHalfBits, [value])),
    fromHalfBits: (bits) => source.temporary(call(halfBitsToFloat, [bits])),
  };
}

/** Which built-ins are printed as operators, and what the others are called. */

import { isScalar, scalarOf, type Apply, type BuiltinName } from '@mordant/ir';
import type { InfixOperator } from '../text/expression.js';

// prettier-ignore
const INFIXES: Partial<Record<BuiltinName, InfixOperator>> = {
  add: '+', sub: '-', mul: '*', matrixMultiply: '*', div: '/', rem: '%', bitAnd: '&', bitOr: '|', bitXor: '^',
  shiftLeft: '<<', shiftRight: '>>', lt: '<', le: '<=', gt: '>', ge: '>=', eq: '===', ne: '!==',
};

const PREFIXES: Partial<Record<BuiltinName, string>> = { neg: '-', bitNot: '~', not: '!' };

// prettier-ignore
const FUNCTION_NAMES: Partial<Record<BuiltinName, string>> = {
  atan2: 'atan', lt: 'lessThan', le: 'lessThanEqual', gt: 'greaterThan', ge: 'greaterThanEqual', eq: 'equal', ne: 'notEqual',
};

export const functionNameOf = (builtin: BuiltinName): string => FUNCTION_NAMES[builtin] ?? builtin;

/** To `tsc` a test is one `boolean`, which cannot stand for a vector, nor be compared with a `Bool`. */
function needsFunction({ builtin, type, operands }: Apply): boolean {
  const comparesBools = builtin !== 'not' && scalarOf(operands[0]!.type) === 'bool';
  return scalarOf(type) === 'bool' && (!isScalar(type) || comparesBools);
}

export const infixOf = (apply: Apply): InfixOperator | undefined =>
  needsFunction(apply) ? undefined : INFIXES[apply.builtin];

export const prefixOf = (apply: Apply): string | undefined =>
  needsFunction(apply) ? undefined : PREFIXES[apply.builtin];

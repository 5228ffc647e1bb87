/**
 * What JavaScript's operators mean for shader values. The loader rewrites `a * b` so that, if an operand is an object, it first
 * looks for a method through `OPERATOR_GLOBAL`. Without that global there are no shader values, so rewritten code runs anywhere.
 */

import { F32, isScalar, scalarOf, type BuiltinName, type Scalar, type Value } from '@mordant/ir';
import { OPERATOR_KEY } from '../errors.js';
import { failOperands, operate, toValue } from '../recording/operands.js';
import { activeRecorder, builder } from '../recording/recorder.js';
import { stepped } from '../recording/results.js';
import { termOf } from '../recording/term.js';
import { byColumns, nameValue, ShaderObject, wrap } from '../values/objects.js';
import { holdsVariables, VariableObject } from '../variable.js';
import { isOperand, refuseTest } from './decisions.js';

// prettier-ignore
const BINARY: Readonly<Record<string, BuiltinName>> = {
  '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '%': 'rem', '**': 'pow',
  '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge', '==': 'eq', '===': 'eq', '!=': 'ne', '!==': 'ne',
  '&': 'bitAnd', '|': 'bitOr', '^': 'bitXor', '<<': 'shiftLeft', '>>': 'shiftRight', '>>>': 'shiftRight',
};

const ON_BOOLS: Partial<Record<BuiltinName, BuiltinName>> = { bitAnd: 'and', bitOr: 'or', bitXor: 'ne' };

const UNARY: Readonly<Record<string, BuiltinName>> = { '-': 'neg', '~': 'bitNot', '!': 'not' };

const COMPARISON = /^(?:[<>]=?|[=!]==?|!)$/;

const isMatrix = (operand: unknown): boolean => termOf(operand)?.type.kind === 'matrix';

function scalarIn(operand: unknown): Scalar | undefined {
  const type = termOf(operand)?.type;
  return type?.kind === 'vector' ? type.scalar : undefined;
}

const isInteger = (operand: unknown): boolean => scalarIn(operand) === 'i32' || scalarIn(operand) === 'u32';

/** JavaScript makes `~3` and `1 << 31` negative, and `0xff000000` too large for an `i32`. To a bit operator they are 32 bits. */
function asBits(operand: unknown, scalar: Scalar | undefined): unknown {
  if (typeof operand !== 'number' || (operand !== (operand | 0) && operand !== operand >>> 0)) return operand;
  if (scalar === 'u32') return operand >>> 0;
  return scalar === 'i32' ? operand | 0 : operand;
}

function unary(operator: string, operand: unknown): Value {
  const { type } = termOf(operand)!;
  // On anything but a bool, `!` asks whether a value is there or is zero, which is JavaScript's test.
  if (operator === '!' && scalarIn(operand) !== 'bool') refuseTest(operand);
  if (operator === '++' || operator === '--') {
    stepped.add(operand as object);
    return binary(operator, BINARY[operator[0]!]!, operand, 1);
  }
  if (operator === '-' && isMatrix(operand)) return byColumns('neg', operand, [], operator);
  if (operator !== '+') return operate(UNARY[operator]!, [operand], operator);
  return isMatrix(operand) || (type.kind === 'vector' && scalarOf(type) !== 'bool')
    ? toValue(operand)
    : failOperands(operator, [operand]);
}

function binary(operator: string, name: BuiltinName, left: unknown, right: unknown): Value {
  const operands = [left, right];
  const isBool = (operand: unknown): boolean => typeof operand === 'boolean' || scalarIn(operand) === 'bool';
  if (!operands.every(isOperand) || isBool(left) !== isBool(right)) return failOperands(operator, operands);
  if (operands.some(isMatrix)) return withMatrix(operator, name, left, right);
  if (name === 'shiftLeft' || name === 'shiftRight') return shift(operator, name, left, right);
  if (name in ON_BOOLS && !isBool(left)) {
    const scalar = scalarIn(left) ?? scalarIn(right);
    return operate(name, [asBits(left, scalar), asBits(right, scalar)], operator);
  }
  return operate((isBool(left) && ON_BOOLS[name]) || name, operands, operator);
}

function withMatrix(operator: string, name: BuiltinName, left: unknown, right: unknown): Value {
  const [matrix, other] = isMatrix(left) ? [left, right] : [right, left];
  const scales = isScalar(termOf(other)?.type ?? F32);
  if (name === 'mul' && !scales) return operate('matrixMultiply', [left, right], operator);
  const fits = name === 'mul' || (matrix === left && (name === 'add' || name === 'sub' || (name === 'div' && scales)));
  return fits ? byColumns(name, matrix, [other], operator) : failOperands(operator, [left, right]);
}

/** The count may be of either integer type. As in JavaScript, `>>>` reads its left side as unsigned, and gives that. */
function shift(operator: string, name: BuiltinName, left: unknown, right: unknown): Value {
  const operands = [left, right];
  if (!operands.every((operand) => isInteger(operand) || typeof operand === 'number'))
    return failOperands(operator, operands);
  const keepsSign = name === 'shiftRight' && typeof left === 'number' && left < 0;
  const scalar = operator.startsWith('>>>') ? 'u32' : keepsSign ? 'i32' : (scalarIn(left) ?? scalarIn(right)!);
  const converted = (operand: unknown): unknown => {
    if (typeof operand === 'number') return asBits(operand, scalar);
    return scalarIn(operand) === scalar ? operand : wrap(builder().convert(toValue(operand), scalar));
  };
  return operate(name, operands.map(converted), operator);
}

/** A comparison keeps the author's line, since the compiler may find that its rate is wrong for what tests it. */
function compare(record: () => Value): Value {
  const recorder = activeRecorder();
  return recorder ? recorder.withOrigin(recorder.siteOrigin(), record) : record();
}

/**
 * Undefined where JavaScript's own meaning holds. `target` is the name of the `const` that the result goes into, or for a
 * compound assignment the object whose property it is.
 */
function applyOperator(operator: string, operands: readonly unknown[], target?: unknown): unknown {
  const [left, right] = operands;
  const builtin = BINARY[operator] ?? BINARY[operator.slice(0, -1)]!;
  // A comparison with `undefined`, a string or some other object asks which thing this is.
  if (/^[=!]=/.test(operator) && !operands.every(isOperand)) return undefined;
  for (const operand of operands) if (operand instanceof VariableObject) operand[Symbol.toPrimitive]();
  const record = (): Value => (operands.length === 1 ? unary(operator, left) : binary(operator, builtin, left, right));
  const value = COMPARISON.test(operator) ? compare(record) : record();
  if (holdsVariables(target) && value.type !== termOf(left)?.type) failOperands(operator, operands);
  const result = wrap(value);
  if (typeof target === 'string') nameValue(result, target);
  return result;
}

export const OPERATOR_GLOBAL = '__mordantOperator';

const KEY = Symbol.for(OPERATOR_KEY);

/** It asks the prototype, since a proxy may answer or refuse any key. That also serves the values of another copy of Mordant. */
function methodOf(operand: unknown): unknown {
  if (typeof operand !== 'object' || operand === null) return undefined;
  try {
    return (Object.getPrototypeOf(operand) as { [KEY]?: unknown } | null)?.[KEY];
  } catch {
    // A revoked proxy has no prototype, and can still be compared.
    return undefined;
  }
}

export function installOperators(): void {
  const value = (left: unknown, right?: unknown): unknown => methodOf(left) ?? methodOf(right);
  if (!(OPERATOR_GLOBAL in globalThis))
    Object.defineProperty(globalThis, OPERATOR_GLOBAL, { value, configurable: true });
  for (const { prototype } of [ShaderObject, VariableObject])
    Object.defineProperty(prototype, KEY, { value: applyOperator });
}

/** JavaScript decides nothing from a shader value. The value is an object, which is always true and equals no number. */

import { termOf } from '../recording/term.js';
import type { Typed } from '../values/types.js';
import { VariableObject } from '../variable.js';
import { failInJavaScript } from './faults.js';

/** Tells a shader value, or a `variable`, from a plain number. `typeof` does too, but `tsc` takes both for numbers. */
export const isShaderValue = (value: unknown): value is Typed =>
  termOf(value) !== undefined || value instanceof VariableObject;

const isLiteral = (value: unknown): boolean => typeof value === 'number' || typeof value === 'boolean';
export const isOperand = (value: unknown): boolean => isLiteral(value) || isShaderValue(value);

export function refuseTest<T>(value: T): T {
  if (!isShaderValue(value)) return value;
  return failInJavaScript(
    'javascript-test',
    'JavaScript cannot test a shader value: it has no value until the GPU runs, so this would always be true.',
    'Use `when`, `uniformIf` or `select` in place of `if` and `?:`, and `and(a, b)` and `or(a, b)` in place of `&&` and `||`. To ask whether a value was given, use `!== undefined`.',
  );
}

function failComparison(): never {
  return failInJavaScript(
    'javascript-operator',
    'JavaScript cannot compare shader values: they have none until the GPU runs.',
    'Compare with `===` in your own module, and give the result to `select` or `when`.',
  );
}

export function refuseEquality(left: unknown, right: unknown): void {
  if ((isShaderValue(left) && isOperand(right)) || (isShaderValue(right) && isOperand(left))) failComparison();
}

/** Looking for a shader value among others is a fair question of identity. Among numbers it would never be found. */
export function refuseSearch(sought: unknown, candidates: readonly unknown[]): void {
  if (!isOperand(sought) || Array.prototype.includes.call(candidates, sought)) return;
  if (Array.prototype.some.call(candidates, isLiteral(sought) ? isShaderValue : isLiteral)) failComparison();
}

export function refuseCount(count: unknown): void {
  if (!isShaderValue(count)) return;
  failInJavaScript(
    'javascript-operator',
    'JavaScript cannot take a shader value as a number: it has none until the GPU runs.',
    'Use `loop` for a count that the GPU knows, and `isnan` or `isinf` to test one. To tell a plain number, use `!isShaderValue(value)`.',
  );
}

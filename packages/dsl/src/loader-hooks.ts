import { diagnose, fail } from './errors.js';
import { termOf } from './recording/term.js';
import { nameValue } from './values/objects.js';
import { VariableObject } from './variable.js';

const isShaderValue = (value: unknown): boolean => termOf(value) !== undefined || value instanceof VariableObject;

/** What a module loader weaves into the author's code. Authors never call these. */
export const loaderHooks = {
  /** Wraps whatever JavaScript is about to test for truth. */
  test<T>(value: T): T {
    if (!isShaderValue(value)) return value;
    return fail(
      'javascript-test',
      'JavaScript cannot test a shader value: it has no value until the GPU runs, so this would always be true.',
      'Use `when`, `uniformIf` or `select` in place of `if` and `?:`, and `.and()`, `.or()` and `.not()` in place of `&&`, `||` and `!`. To ask whether a value was given, use `!== undefined`.',
    );
  },

  /** Wraps `===` and its relatives, which `operator` performs. */
  compare(left: unknown, right: unknown, operator: (left: unknown, right: unknown) => boolean): boolean {
    const isOperand = (value: unknown): boolean =>
      typeof value === 'number' || typeof value === 'boolean' || isShaderValue(value);
    if (!(isShaderValue(left) && isOperand(right)) && !(isShaderValue(right) && isOperand(left)))
      return operator(left, right);
    return fail(
      'javascript-operator',
      'JavaScript cannot compare shader values: they have none until the GPU runs.',
      'Use `.eq()` or `.ne()`.',
    );
  },

  /** Wraps the value of a `const`, so that generated code can use the author's name for it. */
  name<T>(value: T, name: string): T {
    if (value instanceof VariableObject) value.suggestName(name);
    else nameValue(value, name);
    return value;
  },

  diagnose,
};

import { diagnose, fail } from './errors.js';
import { activeRecorder, type Scope } from './recording/recorder.js';
import { termOf } from './recording/term.js';
import { expose, nameValue } from './values/objects.js';
import { VariableObject } from './variable.js';

const isShaderValue = (value: unknown): boolean => termOf(value) !== undefined || value instanceof VariableObject;

const isLiteral = (value: unknown): boolean => typeof value === 'number' || typeof value === 'boolean';
const isOperand = (value: unknown): boolean => isLiteral(value) || isShaderValue(value);

/** The branches and loops that have been entered since `home`, innermost first. */
function scopesSince(home: Scope | undefined): Scope[] {
  const entered: Scope[] = [];
  for (let scope = activeRecorder()?.scope; scope; scope = scope.parent) {
    if (scope === home) return entered;
    entered.push(scope);
  }
  return [];
}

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
    if (!(isShaderValue(left) && isOperand(right)) && !(isShaderValue(right) && isOperand(left)))
      return operator(left, right);
    return fail(
      'javascript-operator',
      'JavaScript cannot compare shader values: they have none until the GPU runs.',
      'Use `.eq()` or `.ne()`.',
    );
  },

  /** Wraps the callback of `some`, `filter` and their like, whose result is tested. */
  predicate<T>(callback: T): T {
    if (typeof callback !== 'function') return callback;
    return function (this: unknown, ...args: unknown[]) {
      return loaderHooks.test(callback.apply(this, args));
    } as T;
  },

  /** Called on entry to a function whose variables are assigned to by functions inside it. */
  home: (): Scope | undefined => activeRecorder()?.scope,

  /** Wraps what such an assignment stores. Even a constant, once it depends on a branch, must not leave the branch. */
  confine<T>(home: Scope | undefined, value: T): T {
    const [scope] = scopesSince(home);
    const term = termOf(value);
    if (!scope || !term) return value;
    const confined = expose<T>({ ...term, scope });
    scope.recorder.lastAssigned = confined;
    return confined;
  },

  /** Wraps such an assignment. The callback around it runs once, whatever the GPU's branch or loop then does. */
  reassign<T>(home: Scope | undefined, name: string, before: unknown, result: T): T {
    const entered = scopesSince(home);
    const carrier = isLiteral(result)
      ? entered[0]
      : entered.find(({ opener }) => opener === 'loop' && isOperand(before));
    if (!carrier) return result;
    return fail(
      'javascript-assignment',
      `\`${name}\` is a JavaScript variable, so it changes once, at build time, whatever this \`${carrier.opener}\` does on the GPU.`,
      `Make it a \`variable\` and use \`get\` and \`set\`, or declare it inside the \`${carrier.opener}\`.`,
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

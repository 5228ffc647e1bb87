/** What a module loader weaves into the code that it loads. Authors never call these. The rules are in `javascript/`. */

import { diagnose, HOOKS_GLOBAL } from './errors.js';
import { isShaderValue, refuseEquality, refuseTest } from './javascript/decisions.js';
import { isObject, noteHeld, noteLibraryAtWork } from './javascript/held.js';
import { checkIteration, NATIVE_NAMES, noteIterator, twinsFor, type TwinOf } from './javascript/natives.js';
import { installOperators, OPERATOR_GLOBAL } from './javascript/operators.js';
import { checkProperty, noteAccessor, targetOf } from './javascript/properties.js';
import type { Save } from './javascript/snapshots.js';
import { checkChange, isWatched, isWatching, noteMade, type Writer } from './javascript/state.js';
import { nameValue } from './values/objects.js';
import { VariableObject } from './variable.js';

// The library's own code has operators, with or without a loader.
installOperators();

/** A bound function adds no frame to a stack. */
const bound = (method: unknown, self: unknown): unknown =>
  typeof method === 'function' ? Function.prototype.bind.call(method, self) : method;

class Hooks {
  /** Wraps a global such as `Boolean` or `Array`, where it is called. */
  readonly global: TwinOf;
  private readonly twinOf: TwinOf;
  private hasShortCircuited = false;

  constructor(private readonly writer: Writer) {
    ({ method: this.twinOf, global: this.global } = twinsFor(writer));
  }

  /** Wraps whatever JavaScript is about to test for truth, or to match in a `switch`. */
  readonly test = refuseTest;

  /** Wraps a library's `===` and its relatives, which `operator` performs. */
  compare(left: unknown, right: unknown, operator: (left: unknown, right: unknown) => boolean): boolean {
    refuseEquality(left, right);
    return operator(left, right);
  }

  /** Wraps the callback of `some`, `filter` and their like, whose result is tested. */
  predicate<T>(callback: T): T {
    if (typeof callback !== 'function') return callback;
    return new Proxy(callback, { apply: (target, self, args) => refuseTest(Reflect.apply(target, self, args)) });
  }

  /** Wraps each object that a function makes. */
  made<T>(object: T): T {
    if (this.writer === 'library') noteLibraryAtWork();
    return this.hold(noteMade(object));
  }

  /** Makes what stands for one call of a function, as the home of its variables. One during a recording is no cache. */
  home(): object {
    return isWatching() ? noteHeld(noteMade({})) : {};
  }

  /** Comes before the fields of a class, for each that is declared with `accessor`. */
  readonly accessor = noteAccessor;

  /** Wraps each object that the top of an author's module makes or stores. */
  readonly held = noteHeld;

  /** Comes before a write to a variable of an outer function. `home` is an object that its call made, or its module's name. */
  variable(home: object | string, name: string, save: Save): void {
    if (isWatched(home)) checkChange({ owner: home, part: name, title: `\`${name}\``, save }, this.writer);
  }

  /** Wraps an object whose private field is written. Only code in its class can save that. */
  field<T extends object>(object: T, name: string, save: (object: T) => ReturnType<Save>): T {
    if (isWatched(object))
      checkChange({ owner: object, part: name, title: `\`${name}\``, save: () => save(object) }, this.writer);
    return object;
  }

  /** Comes before a write to `super.key`. */
  property(object: object, key: string): void {
    checkProperty(object, key, this.writer);
  }

  /** Wraps an object whose property is written or deleted. */
  target<T>(object: T, isTested: boolean): T {
    return targetOf(object, this.writer, isTested);
  }

  /** Wraps an object whose method may be one of JavaScript's own. */
  receiver<T>(object: T): T {
    if (!isWatching() || object === undefined || object === null || isShaderValue(object)) return object;
    const get = (_: object, key: PropertyKey): unknown =>
      bound(this.twinOf((object as Record<PropertyKey, unknown>)[key]), object);
    return new Proxy({}, { get }) as T;
  }

  /** The same for `super.method`. */
  inherited(method: unknown, self: unknown): unknown {
    return bound(this.twinOf(method), self);
  }

  /** Wraps a value that is stored or passed on, and may be one of JavaScript's own functions, or an iterator. */
  value<T>(value: T): T {
    return this.hold(noteIterator(this.twinOf(value)));
  }

  /** Wraps an object from which a pattern may take such functions, as in `const { assign } = Object`. */
  members<T>(object: T): T {
    if (!isObject(object)) return object;
    const get = (_: object, key: PropertyKey): unknown => this.twinOf(Reflect.get(object, key));
    return new Proxy({}, { get }) as T;
  }

  /** Wraps what `for…of`, a spread or a pattern steps through. */
  iterable<T>(iterable: T): T {
    return checkIteration(iterable, this.writer);
  }

  /** Wraps the value of a `const`, so that generated code can use the author's name for it. */
  name<T>(value: T, name: string): T {
    if (value instanceof VariableObject) value.suggestName(name);
    else nameValue(value, name);
    return value;
  }

  /** These two are the comma operator, in a form that can start a statement after a line with no semicolon. */
  first<T>(value: T): T {
    return value;
  }

  last(...values: unknown[]): unknown {
    return values.at(-1);
  }

  /**
   * A hook around `a?.b` ends that optional chain, so the loader goes on with another `?.`. These two wrap `a` and `a?.b`,
   * so that a `b` which is missing still throws.
   */
  optional<T>(object: T): T {
    this.hasShortCircuited = object === undefined || object === null;
    return object;
  }

  required<T>(value: T): T {
    if (this.hasShortCircuited || (value !== undefined && value !== null)) return value;
    throw new TypeError(`Cannot read properties of ${String(value)}`);
  }

  private hold<T>(value: T): T {
    return this.writer === 'author' && isWatching() && !isShaderValue(value) ? noteHeld(value) : value;
  }
}

/** What Mordant's loader weaves into modules, to check their JavaScript. Authors never call it. */
export const loaderHooks = {
  /** Puts the hooks of each writer into a global, which a module of any kind can reach before its imports have run. */
  install(): void {
    const value = { author: new Hooks('author'), library: new Hooks('library') };
    if (!(HOOKS_GLOBAL in globalThis)) Object.defineProperty(globalThis, HOOKS_GLOBAL, { value, configurable: true });
  },
  globalName: HOOKS_GLOBAL,
  operatorGlobal: OPERATOR_GLOBAL,
  nativeNames: NATIVE_NAMES,
  diagnose,
};

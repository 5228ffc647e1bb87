/**
 * JavaScript's own functions cannot be instrumented. Those that change, make or search something get a checking twin
 * here, which instrumented code calls in their place.
 */

import { failComparison, isShaderValue, refuseSearch, refuseTest } from './decisions.js';
import { checkObject, checkProperty } from './properties.js';
import { saveEntry } from './snapshots.js';
import {
  checkChange,
  checkUnrepeatable,
  isObject,
  isWatched,
  isWatching,
  noteAlias,
  noteBirth,
  noteMade,
  type Writer,
} from './state.js';

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

interface Call {
  readonly name: string;
  readonly self: unknown;
  readonly args: readonly unknown[];
  readonly writer: Writer;
}

interface Rule {
  before?(this: void, call: Call): void;
  after?(this: void, result: unknown, call: Call): void;
}

const changesSelf = (title: string): Rule => ({ before: ({ self, writer }) => checkObject(self, title, writer) });

const CHANGES_FIRST: Rule = { before: ({ args, writer }) => checkObject(args[0], 'an object', writer) };

const CHANGES_ENTRY: Rule = {
  before({ self, args: [part], writer }) {
    const save = (): (() => void) => saveEntry(self as WeakSet<object>, part as object);
    checkChange({ owner: self as object, part, title: 'a weak collection', save }, writer);
  },
};

const ASSIGNS: Rule = {
  before({ args: [target, ...sources], writer }) {
    if (!isObject(target) || !isWatched(target)) return;
    for (const key of sources.flatMap((source) => Object.keys(source ?? {}))) checkProperty(target, key, writer);
  },
};

const SETS: Rule = { before: ({ args: [target, key], writer }) => checkProperty(target, key as string, writer) };

/** `depth` is how many levels of the result are new besides the result itself. */
const makes = (depth: number): Rule => ({ after: (result) => noteMadeWithin(result, depth) });

function noteMadeWithin(result: unknown, depth: number): void {
  if (!isWatching()) return;
  const depths = new Map([[result, depth]]);
  for (const [value, left] of depths) {
    noteMade(value);
    if (left === 0 || !isObject(value) || ArrayBuffer.isView(value)) continue;
    for (const part of value instanceof Map || value instanceof Set ? value.values() : Object.values(value))
      if (isObject(part) && !depths.has(part)) depths.set(part, left - 1);
  }
}

const SEARCHES_ARRAY: Rule = { before: ({ self, args }) => refuseSearch(args[0], self as unknown[]) };

/** One key tells what kind they are, and keeps a lookup quick. */
const SEARCHES_KEYS: Rule = {
  before: ({ self, args }) => refuseSearch(args[0], [(self as Set<unknown>).keys().next().value]),
};

const UNREPEATABLE: Rule = { before: ({ name, writer }) => checkUnrepeatable(`\`${name}()\``, writer) };

const TypedArray = Object.getPrototypeOf(Uint8Array) as { prototype: object };
const { performance, crypto } = globalThis as { performance?: object; crypto?: object };
const ITERATORS = [[].values(), new Map().values(), new Set().values(), ''[Symbol.iterator](), (function* () {})()];

const IN_PLACE = ['sort', 'reverse', 'fill', 'copyWithin'];
const COPYING = ['map', 'filter', 'slice', 'toSorted', 'toReversed', 'with'];
const LISTING = ['keys', 'values', 'entries'];

const settersOf = (prototype: object): string[] =>
  Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith('set'));

const RULES: readonly (readonly [holders: readonly unknown[], names: readonly string[], rule: Rule])[] = [
  [[Array.prototype], ['push', 'pop', 'shift', 'unshift', ...IN_PLACE], changesSelf('an array')],
  [[Array.prototype], ['splice'], { ...changesSelf('an array'), ...makes(0) }],
  [[TypedArray.prototype], ['set', ...IN_PLACE], changesSelf('an array')],
  [[DataView.prototype], settersOf(DataView.prototype), changesSelf('a buffer')],
  [[Date.prototype], settersOf(Date.prototype), changesSelf('a date')],
  [[Map.prototype], ['set', 'delete', 'clear', 'getOrInsert', 'getOrInsertComputed'], changesSelf('a map')],
  [[Set.prototype], ['add', 'delete', 'clear'], changesSelf('a set')],
  [[WeakMap.prototype, WeakSet.prototype], ['set', 'add', 'delete'], CHANGES_ENTRY],
  [ITERATORS, ['next'], { before: ({ self, writer }) => checkIteration(self, writer) }],
  [[Object], ['assign'], ASSIGNS],
  [[Reflect], ['set'], SETS],
  [[Object, Reflect], ['defineProperty', 'defineProperties', 'deleteProperty', 'setPrototypeOf'], CHANGES_FIRST],

  [[Array.prototype, TypedArray.prototype], [...COPYING, 'concat', 'flat', 'flatMap', 'toSpliced'], makes(0)],
  [[Array.prototype, TypedArray.prototype, Map.prototype, Set.prototype], LISTING, makes(0)],
  [[Array, TypedArray], ['from', 'of'], makes(0)],
  [[Set.prototype], ['union', 'intersection', 'difference', 'symmetricDifference'], makes(0)],
  [[String.prototype, RegExp.prototype], ['split', 'match', 'exec'], makes(0)],
  [[Object, Reflect], ['keys', 'values', 'fromEntries', 'create', 'getOwnPropertyNames', 'ownKeys'], makes(0)],
  [[Object, Map], ['entries', 'groupBy'], makes(1)],
  [[JSON], ['parse'], makes(Infinity)],
  [[globalThis], ['structuredClone'], makes(Infinity)],
  [[TypedArray.prototype], ['subarray'], { after: (view, { self }) => noteAlias(view, self as object) }],

  [[globalThis], ['Boolean'], { before: ({ args }) => refuseTest(args[0]) }],
  [[Array.prototype], ['includes', 'indexOf', 'lastIndexOf'], SEARCHES_ARRAY],
  [[Map.prototype, Set.prototype], ['has', 'get'], SEARCHES_KEYS],
  [[Object], ['is'], { before: ({ args }) => refuseSearch(args[0], [args[1]]) }],
  [[Number], ['isNaN'], { before: ({ args }) => isShaderValue(args[0]) && failComparison() }],

  [[Math, Date, performance, crypto], ['random', 'now', 'randomUUID', 'getRandomValues'], UNREPEATABLE],
];

/** A loader need watch only the members that have one of these names. */
export const NATIVE_METHODS: ReadonlySet<string> = new Set(
  RULES.flatMap(([holders, names]) => (holders.includes(globalThis) ? [] : names)),
);

const natives = new Map<unknown, { readonly name: string; readonly rule: Rule }>();
for (const [holders, names, rule] of RULES) {
  for (const holder of holders) {
    for (const name of names) {
      const native = (holder as Record<string, unknown> | undefined)?.[name];
      if (native) natives.set(native, { name, rule });
    }
  }
}

const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

const isIterator = (value: unknown): value is object => ITERATOR_PROTOTYPE.isPrototypeOf(value as object);

/** A generator's call cannot be told from any other, so an iterator counts as made when it is first stored or stepped. */
export const noteIterator = <T>(value: T): T => (isIterator(value) ? noteBirth(value) : value);

export function checkIteration<T>(iterable: T, writer: Writer): T {
  if (isWatching() && isIterator(iterable)) checkObject(noteBirth(iterable), 'an iterator', writer);
  return iterable;
}

/** Makes the function that gives a native's twin, and any other value as it is. A native has one twin, so they compare alike. */
export function twinsFor(writer: Writer): <T>(value: T) => T {
  const twins = new Map<unknown, unknown>();
  for (const [native, { name, rule }] of natives) {
    const apply = (target: AnyFunction, self: unknown, args: unknown[]): unknown => {
      const call = { name, self, args, writer };
      rule.before?.(call);
      const result = Reflect.apply(target, self, args);
      rule.after?.(result, call);
      return result;
    };
    twins.set(native, new Proxy(native as AnyFunction, { apply }));
  }
  return <T>(value: T) => (typeof value === 'function' ? ((twins.get(value) as T) ?? value) : value);
}

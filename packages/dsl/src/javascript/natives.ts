/**
 * JavaScript's own functions cannot be instrumented. Those that change, make or search something get a checking twin
 * here, which instrumented code calls in their place.
 */

import { refuseCount, refuseSearch, refuseTest } from './decisions.js';
import { isObject } from './held.js';
import { checkObject, checkProperty } from './properties.js';
import { saveEntry } from './snapshots.js';
import {
  checkChange,
  checkUnrepeatable,
  exempt,
  isWatching,
  noteAlias,
  noteBirth,
  noteMade,
  type Writer,
} from './state.js';

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;

interface Call {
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

const STEPS_REGEXP: Rule = {
  before({ self, writer }) {
    if (self instanceof RegExp && (self.global || self.sticky)) checkObject(self, 'a regular expression', writer);
  },
};

const VIEWS: Rule = {
  after(view, { args: [source] }) {
    if (!isWatching()) return;
    const { buffer } = view as ArrayBufferView;
    noteAlias(view, source === buffer ? buffer : noteMade(buffer));
  },
};

const PROXIES: Rule = {
  after: (proxy, { args: [target, handler] }) =>
    'set' in (handler as object) ? exempt(proxy) : noteAlias(proxy, target as object),
};

const unrepeatable = (title: string): Rule => ({
  before: ({ args, writer }) => (args.length === 0 || ArrayBuffer.isView(args[0])) && checkUnrepeatable(title, writer),
});

const TypedArray = Object.getPrototypeOf(Uint8Array) as { prototype: object };
const { performance, crypto, Buffer, TextEncoder } = globalThis as unknown as Record<
  string,
  { prototype?: object } | undefined
>;
const ITERATORS = [[].values(), new Map().values(), new Set().values(), ''[Symbol.iterator](), (function* () {})()];

const IN_PLACE = ['sort', 'reverse', 'fill', 'copyWithin'];
const COPYING = ['map', 'filter', 'slice', 'toSorted', 'toReversed', 'with'];
const LISTING = ['keys', 'values', 'entries'];

const settersOf = (prototype: object): string[] =>
  Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith('set'));

type Table = readonly (readonly [holders: readonly unknown[], names: readonly string[], rule: Rule])[];

const METHODS: Table = [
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
  [[Array, TypedArray], ['from', 'of'], { ...makes(0), before: ({ args, writer }) => checkIteration(args[0], writer) }],
  [[Buffer, TextEncoder?.prototype], ['alloc', 'from', 'concat', 'encode'], makes(0)],
  [[RegExp.prototype], ['exec', 'test'], { ...STEPS_REGEXP, ...makes(0) }],
  [[Set.prototype], ['union', 'intersection', 'difference', 'symmetricDifference'], makes(0)],
  [[String.prototype], ['split', 'match'], makes(0)],
  [[Object, Reflect], ['keys', 'values', 'fromEntries', 'create', 'getOwnPropertyNames', 'ownKeys'], makes(0)],
  [[Object, Map], ['entries', 'groupBy'], makes(1)],
  [[JSON], ['parse'], makes(Infinity)],
  [[TypedArray.prototype], ['subarray'], { after: (view, { self }) => noteAlias(view, self as object) }],

  [[Array.prototype], ['includes', 'indexOf', 'lastIndexOf'], SEARCHES_ARRAY],
  [[Map.prototype, Set.prototype], ['has', 'get'], SEARCHES_KEYS],
  [[Object], ['is'], { before: ({ args }) => refuseSearch(args[0], [args[1]]) }],
  [[Number], ['isNaN', 'isFinite', 'isInteger', 'isSafeInteger'], { before: ({ args }) => refuseCount(args[0]) }],

  [[Math], ['random'], unrepeatable('`Math.random()`')],
  [[Date, performance], ['now'], unrepeatable('The clock')],
  [[crypto], ['randomUUID', 'getRandomValues'], unrepeatable('A random value')],
];

const VIEW_TYPES = ['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64'];

/** Code compares these with an object's `constructor`, so their twins stand in only where they are called. */
const GLOBALS: Table = [
  [[globalThis], ['structuredClone'], makes(Infinity)],
  [[globalThis], ['Array'], { ...makes(0), before: ({ args }) => args.length === 1 && refuseCount(args[0]) }],
  [[globalThis], ['Boolean'], { before: ({ args }) => refuseTest(args[0]) }],
  [[globalThis], ['Date'], unrepeatable('The clock')],
  [[globalThis], ['Proxy'], PROXIES],
  [[globalThis], ['DataView', ...VIEW_TYPES.map((type) => `${type}Array`)], VIEWS],
];

const namesIn = (table: Table): ReadonlySet<string> => new Set(table.flatMap(([, names]) => names));

/** A loader need watch only the members and the globals that have these names. */
export const NATIVE_NAMES = { methods: namesIn(METHODS), globals: namesIn(GLOBALS) };

const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

const isIterator = (value: unknown): value is object => ITERATOR_PROTOTYPE.isPrototypeOf(value as object);

/** A generator's call cannot be told from any other, so an iterator counts as made when it is first stored or stepped. */
export const noteIterator = <T>(value: T): T => (isIterator(value) ? noteBirth(value) : value);

export function checkIteration<T>(iterable: T, writer: Writer): T {
  if (isWatching() && isIterator(iterable)) checkObject(noteBirth(iterable), 'an iterator', writer);
  return iterable;
}

/** Gives a native's twin, and any other value as it is. A native has one twin, so two of them compare as before. */
export type TwinOf = <T>(value: T) => T;

export const twinsFor = (writer: Writer): { method: TwinOf; global: TwinOf } => ({
  method: twinsIn(METHODS, writer),
  global: twinsIn(GLOBALS, writer),
});

function twinsIn(table: Table, writer: Writer): TwinOf {
  const twins = new Map<unknown, unknown>();
  for (const [holders, names, rule] of table) {
    const natives = holders.flatMap((holder) =>
      names.map((name) => (holder as Record<string, unknown> | undefined)?.[name]),
    );
    for (const native of natives) if (native) twins.set(native, twinOf(native as AnyFunction, rule, writer));
  }
  return <T>(value: T) => (typeof value === 'function' ? ((twins.get(value) as T) ?? value) : value);
}

function twinOf(native: AnyFunction, rule: Rule, writer: Writer): AnyFunction {
  function checked<T>(call: Call, run: () => T): T {
    rule.before?.(call);
    const result = run();
    rule.after?.(result, call);
    return result;
  }
  return new Proxy(native, {
    apply: (_, self, args) => checked({ self, args, writer }, () => Reflect.apply(native, self, args)),
    construct: (_, args) => checked({ self: undefined, args, writer }, () => Reflect.construct(native, args)),
  });
}

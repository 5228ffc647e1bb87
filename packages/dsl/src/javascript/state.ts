/**
 * The rules for JavaScript's own state while a shader is recorded:
 *
 * 1. The callback of a branch, a loop or a `fn` runs once, whatever the GPU then does, so it changes nothing that is older
 *    than itself.
 * 2. Any other change to what is older than the recording goes into the journal, which checks that no shader depends on it.
 *
 * Age comes from a clock that ticks as each such callback starts. Instrumented code reports each object that it makes
 * while one runs, so an object with no time of birth is older than all of them.
 */

import type { Site } from '@mordant/ir';
import { failInJavaScript, withoutCatching } from './faults.js';
import { isHeld, isObject } from './held.js';
import { Journal, type State } from './journal.js';

/** An `author` writes shader code. A `library` is an installed package that knows nothing of Mordant. */
export type Writer = 'author' | 'library';

interface Branch {
  readonly opener: string;
  readonly site: Site | undefined;
  readonly start: number;
}

const births = new WeakMap<object, number>();
const journal = new Journal();
let clock = 0;
let branch: Branch | undefined;
let recordingStart: number | undefined;

export const isWatching = (): boolean => branch !== undefined || recordingStart !== undefined;

export function noteBirth<T>(value: T, time: number = clock): T {
  if (!isObject(value) || births.has(value)) return value;
  births.set(value, time);
  if (typeof value === 'function') noteBirth(Reflect.get(value, 'prototype'), time);
  return value;
}

export const noteMade = <T>(value: T): T => (isWatching() ? noteBirth(value) : value);

/** For a view of another object, through which that one changes. */
export const noteAlias = <T>(view: T, of: object): T => noteBirth(view, births.get(of) ?? 0);

/** For a proxy whose writes are no JavaScript state, or are checked in its own trap. */
export const exempt = <T>(object: T): T => noteBirth(object, Infinity);

const isOlderThan = (start: number | undefined, owner: State['owner']): boolean =>
  start !== undefined && (births.get(owner as object) ?? 0) < start;

/** Whether a change to it falls under either rule. */
export const isWatched = (owner: State['owner']): boolean =>
  isOlderThan(branch?.start, owner) || isOlderThan(recordingStart, owner);

/** Called just before the state changes. */
export function checkChange(state: State, writer: Writer): void {
  // A library's own scratch values and caches are no concern of its callers, unless the journal finds that they show.
  const isPrivate = writer === 'library' && !isHeld(state.owner);
  if (!isPrivate && isOlderThan(branch?.start, state.owner)) failChange(state.title, branch!);
  if (isOlderThan(recordingStart, state.owner)) journal.note(state);
}

function failChange(title: string, { opener, site }: Branch): never {
  return failInJavaScript(
    'javascript-assignment',
    `This changes ${title}, which JavaScript made outside the \`${opener}\`. It would change once, at build time, whatever the \`${opener}\` does on the GPU.`,
    `Keep a value that the GPU changes in a \`variable\`, and assign to its \`value\`. Anything else must be made inside the \`${opener}\`, or changed before it.`,
    { notes: [{ message: `The \`${opener}\` is here.`, position: site?.position() }] },
  );
}

/** Called when code reads the clock or a random number, which differ from one recording to the next. */
export function checkUnrepeatable(title: string, writer: Writer): void {
  if (recordingStart === undefined) return;
  // Libraries make ids from these, which seldom reach a shader.
  if (writer === 'library')
    return journal.note({ owner: title, title: `the result of ${title}`, save: () => () => {} });
  failInJavaScript(
    'impure-callback',
    `${title} differs from one call to the next, but callbacks run many times: for each variant and pass, and for the proof.`,
    'Call it once at the top of the module, or use a parameter.',
  );
}

export function insideBranch<T>(opener: string, site: Site | undefined, callback: () => T): T {
  const outer = branch;
  branch = { opener, site, start: ++clock };
  try {
    return withoutCatching(callback);
  } finally {
    branch = outer;
  }
}

/** `record` may be called several times. A recording inside another is checked as a part of that one. */
export function recordPurely<T>(record: () => T, describe: (result: T) => string): T {
  if (recordingStart !== undefined) return record();
  try {
    return journal.recordPurely(() => {
      recordingStart = ++clock;
      return withoutCatching(record);
    }, describe);
  } finally {
    recordingStart = undefined;
  }
}

/**
 * A shader is recorded many times, and each recording must come out as if it were the only one. A callback may still
 * keep a cache or a log, so a change to state that outlives a recording is not a fault in itself. It goes into this
 * journal, and from then on each recording is tried again with the journal's changes undone.
 */

import { captureStack } from '../site.js';
import { failInJavaScript } from './faults.js';
import type { Save } from './snapshots.js';

/** A variable, or an object, or one entry or private field of an object. */
export interface State {
  /** The object, or what stands for the call or module that declared the variable. */
  readonly owner: object | string;
  /** Which part of its owner it is, if not the whole. */
  readonly part?: unknown;
  /** For a message, such as "`count`". */
  readonly title: string;
  readonly save: Save;
}

interface Entry {
  readonly state: State;
  /** Puts back what it held before its first change. */
  readonly undo: () => void;
  readonly stack: Error;
}

/**
 * Code that changes another object in each recording, such as the context that it receives, would make the trials take
 * quadratic time. So of the changes that have one title, only this many are kept from one recording to the next.
 */
const MAX_ALIKE = 256;

export class Journal {
  private entries: Entry[] = [];
  private readonly partsByOwner = new Map<State['owner'], Set<unknown>>();
  private changeCount = 0;

  /** Called just before the state changes. */
  note(state: State): void {
    this.changeCount++;
    const parts = this.partsByOwner.get(state.owner) ?? new Set();
    if (parts.has(state.part)) return;
    this.partsByOwner.set(state.owner, parts.add(state.part));
    this.entries.push({ state, undo: state.save(), stack: captureStack('fault') });
  }

  /** Runs `record`, and fails if its result, as `describe` gives it, depends on a change that any recording made. */
  recordPurely<T>(record: () => T, describe: (result: T) => string): T {
    this.forgetOldest();
    const countBefore = this.changeCount;
    const result = record();
    const { length } = this.entries;
    if (length === 0) return result;
    const expected = describe(result);
    const tryUndoing = (count: number): string | undefined => this.trial(count, () => describe(record()));
    const asItIs = this.changeCount === countBefore ? expected : tryUndoing(0);
    if (asItIs === expected && tryUndoing(length) === expected) return result;
    const { state, stack } = this.entries[firstWhere(length, (index) => tryUndoing(index + 1) !== asItIs)]!;
    return failInJavaScript(
      'impure-callback',
      `This changes ${state.title}, which outlives the callback, and what a shader records depends on it. Callbacks run many times: for each variant and pass, and for the proof.`,
      'Keep state inside the callback, or work it out at the top of the module. Parts of a material share values through the fields of the surface.',
      { stack },
    );
  }

  /** Runs with the first `count` changes undone, and leaves all state as it found it. Undefined if it throws. */
  private trial(count: number, run: () => string): string | undefined {
    const present = this.entries.map(({ state }) => state.save());
    for (const { undo } of this.entries.slice(0, count).toReversed()) undo();
    try {
      return run();
    } catch {
      // The real recording did not throw, so the exception is one more way for the two to differ.
      return undefined;
    } finally {
      for (const { state, undo } of this.entries.splice(present.length).toReversed()) {
        undo();
        this.forget(state);
      }
      for (const restore of present.toReversed()) restore();
    }
  }

  private forgetOldest(): void {
    if (this.entries.length <= MAX_ALIKE) return;
    const counts = new Map<string, number>();
    const isRecent = ({ state }: Entry): boolean => {
      const later = counts.get(state.title) ?? 0;
      counts.set(state.title, later + 1);
      if (later >= MAX_ALIKE) this.forget(state);
      return later < MAX_ALIKE;
    };
    this.entries = this.entries.toReversed().filter(isRecent).toReversed();
  }

  private forget({ owner, part }: State): void {
    const parts = this.partsByOwner.get(owner)!;
    parts.delete(part);
    if (parts.size === 0) this.partsByOwner.delete(owner);
  }
}

/** By bisection, an index below `length` at which `holds` turns true, or else the last. */
function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

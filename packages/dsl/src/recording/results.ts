import type { Site } from '@mordant/ir';
import { fail } from '../errors.js';
import { activeRecorder } from './recorder.js';
import { termOf } from './term.js';

/** What `++` and `--` have read. `() => count.value++` returns one by accident, which is no fault. */
export const stepped = new WeakSet<object>();

/** For callbacks whose result is ignored. One that returns a shader value was meant to do something with it. */
export function refuseResult<T>(result: T, subject: string, site: Site | undefined, fix: string): T {
  if (!termOf(result) || result === activeRecorder()?.lastAssigned || stepped.has(result as object)) return result;
  return fail('ignored-result', `The callback of ${subject} returns a value, which goes nowhere.`, fix, { site });
}

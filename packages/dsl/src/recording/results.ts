import type { Site } from '@mordant/ir';
import { fail } from '../errors.js';
import { activeRecorder } from './recorder.js';
import { termOf } from './term.js';

/** For callbacks whose result is ignored. One that returns a shader value was meant to do something with it. */
export function refuseResult<T>(result: T, subject: string, site: Site | undefined, fix: string): T {
  if (!termOf(result) || result === activeRecorder()?.lastAssigned) return result;
  return fail('ignored-result', `The callback of ${subject} returns a value, which goes nowhere.`, fix, { site });
}

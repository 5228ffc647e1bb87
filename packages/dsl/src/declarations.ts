/** Checks on what authors declare. `mordant build` does not run `tsc`, so the types alone would not stop these. */

import type { ColorSpace } from '@mordant/format';
import { MAX_COMPONENTS, nearestOf, suggest, type Site } from '@mordant/ir';
import { describe, fail } from './errors.js';

const MAX_NAME_LENGTH = 100;

export function checkName(kind: string, name: unknown): void {
  if (typeof name === 'string' && name.length > 0 && name.length <= MAX_NAME_LENGTH) return;
  fail(
    'bad-name',
    `The name of ${kind} cannot be ${describe(name)}.`,
    `Give it a name of 1 to ${MAX_NAME_LENGTH} characters.`,
  );
}

/** For names that become part of a file's name, where `.` and `/` have meanings, as `-` does in a variant's. */
export function checkFileName(kind: string, name: string, { dashes = false } = {}): void {
  checkName(kind, name);
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]*$/u.test(name) && (dashes || !name.includes('-'))) return;
  const allowed = dashes ? 'letters, digits, `_` and `-`' : 'letters, digits and `_`';
  fail(
    'bad-name',
    `${JSON.stringify(name)} cannot name ${kind}, because it becomes part of file names.`,
    `Use only ${allowed}.`,
  );
}

/** Fails at the caller's line if `options` has an unknown key or lacks a required one. It suggests the nearest key. */
export function checkKeys(
  subject: string,
  options: unknown,
  known: readonly string[],
  required: readonly string[] = [],
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    fail(
      'bad-option',
      `${subject} takes an object of options, not ${describe(options)}.`,
      `Its options are ${known.join(', ')}.`,
    );
  }
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray !== undefined) fail('bad-option', `${subject} has no option \`${stray}\`.`, suggest(stray, known));
  const missing = required.find((key) => Reflect.get(options, key) === undefined);
  if (missing !== undefined)
    fail('bad-option', `${subject} needs \`${missing}\`.`, `Add \`${missing}\` to its options.`);
}

/** For an object that may have further keys: refuses only one that looks like a known key which it lacks. */
export function checkSpelling(subject: string, object: unknown, known: readonly string[]): void {
  const lacking = known.filter((key) => !(key in Object(object)));
  for (const key of Object.keys(Object(object) as object)) {
    const meant = known.includes(key) ? undefined : nearestOf(key, lacking);
    if (meant) fail('unknown-field', `${subject} has no field \`${key}\`.`, `Did you mean \`${meant}\`?`);
  }
}

/** Returns `value` if it is one of the choices. Otherwise it fails at the caller's line. */
export function checkChoice<const T>(subject: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  return fail('bad-option', `${subject} cannot be ${describe(value)}.`, `Use one of: ${choices.join(', ')}.`);
}

/** Returns `list` if it is an array. Otherwise it fails at the caller's line. */
export function checkList<T>(subject: string, list: readonly T[]): readonly T[] {
  if (Array.isArray(list)) return list;
  return fail('bad-option', `${subject} must be a list, but is ${describe(list)}.`, 'Put it in square brackets.');
}

/** Returns `value` if it is a whole number from `min` to `max`. Otherwise it fails at the caller's line. */
export function checkInteger(subject: string, value: number, min: number, max = MAX_COMPONENTS): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  return fail('bad-option', `${subject} cannot be ${describe(value)}.`, `Use a whole number from ${min} to ${max}.`);
}

export function checkDistinct(kind: string, items: readonly { readonly name: string; readonly site?: Site }[]): void {
  const seen = new Set<string>();
  for (const { name } of items) {
    if (seen.has(name)) {
      const notes = items
        .filter((item) => item.name === name && item.site)
        .map(({ site }) => ({ message: 'One is declared here.', position: site?.position() }));
      fail('duplicate-name', `There is more than one ${kind} named \`${name}\`.`, 'Give each its own name.', { notes });
    }
    seen.add(name);
  }
}

export const checkColorSpace = (colorSpace: ColorSpace): ColorSpace =>
  checkChoice('`colorSpace`', colorSpace, ['srgb', 'linear']);

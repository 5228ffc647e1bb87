/** What the starter needs in `package.json`. It is added in place, so the rest of a user's file stays as it is. */

import { isAbsolute, posix } from 'node:path';
import { UsageError } from '@mordant/project/usage-error';
import { applyEdits, modify } from 'jsonc-parser';
import { TARBALL } from './own-copy.js';

export const NEW_PACKAGE = `${JSON.stringify({ private: true, type: 'module' }, undefined, 2)}\n`;

export const SCRIPTS = { dev: 'vite', build: 'vite build && tsc', report: 'mordant report' };
const TOOLS = { typescript: '^6', vite: '^8' };
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

export const VENDORED = `file:${TARBALL}`;

export type PackageFile = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;

export interface Setting {
  readonly field: string;
  readonly name: string;
  readonly value: string;
}

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);

export function parsePackage(text: string, file: string): PackageFile {
  let parsed: PackageFile;
  try {
    parsed = JSON.parse(text.replace(/^\uFEFF/, '')) as PackageFile;
  } catch (error) {
    throw new UsageError(`${file} is not JSON: ${(error as Error).message}.`);
  }
  if (!isObject(parsed)) throw new UsageError(`${file} must hold an object.`);
  for (const field of ['scripts', ...DEPENDENCY_FIELDS])
    if (field in parsed && !isObject(parsed[field])) throw new UsageError(`\`${field}\` in ${file} must be an object.`);
  return parsed;
}

export function missingSettings(present: PackageFile): Setting[] {
  const fieldOf = (name: string): string | undefined => DEPENDENCY_FIELDS.find((field) => present[field]?.[name]);
  const scripts = Object.entries(SCRIPTS).filter(([name]) => present['scripts']?.[name] === undefined);
  const tools = Object.entries(TOOLS).filter(([name]) => !fieldOf(name));
  const own = fieldOf('mordant');
  const isPortable = own !== undefined && !leadsOutside(String(present[own]!['mordant']));
  return [
    ...scripts.map(([name, value]) => ({ field: 'scripts', name, value })),
    ...(isPortable ? [] : [{ field: own ?? 'dependencies', name: 'mordant', value: VENDORED }]),
    ...tools.map(([name, value]) => ({ field: 'devDependencies', name, value })),
  ];
}

/** Whether a dependency names a place on this machine that a copy of the project would not have. */
function leadsOutside(specifier: string): boolean {
  const path = specifier.replace(/^(?:(?:git\+)?file|link):/, '').replaceAll('\\', '/');
  if (path === specifier && !/^(?:\.|\/|~\/)/.test(path)) return false;
  return isAbsolute(path) || /^(?:\.\.|~|node_modules)(?:\/|$)/.test(posix.normalize(path));
}

export function withSettings(text: string, settings: readonly Setting[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = indent.startsWith('\t')
    ? { insertSpaces: false }
    : { insertSpaces: true, tabSize: indent.length };
  return settings.reduce(
    (edited, { field, name, value }) => applyEdits(edited, modify(edited, [field, name], value, { formattingOptions })),
    text,
  );
}

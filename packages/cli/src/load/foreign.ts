import { existsSync } from 'node:fs';
import type { Shader } from '@mordant/ir';
import { UsageError } from '../usage-error.js';
import { noteInput } from './inputs.js';

export const isForeign = (path: string): boolean => /\.(?:vert|frag|comp|wgsl|spv)$/i.test(path);

export interface ForeignOptions {
  readonly entry?: string | undefined;
  readonly vertex?: string | undefined;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly constant?: readonly string[];
}

/** From arguments such as `QUALITY=2`. A name alone stands for 1. */
export const parseDefines = (given: readonly string[] = []): Record<string, string> =>
  Object.fromEntries(
    given.map((text) => [text.split('=', 1)[0]!, text.includes('=') ? text.slice(text.indexOf('=') + 1) : '1']),
  );

function parseConstant([name, text]: readonly [string, string]): [string, number | boolean] {
  if (text === 'true' || text === 'false') return [name, text === 'true'];
  if (text.trim() !== '' && Number.isFinite(Number(text))) return [name, Number(text)];
  throw new UsageError(`--constant ${name} takes a number, true or false, not ${JSON.stringify(text)}.`);
}

export async function loadForeign(
  file: string,
  { entry, vertex, define, include, constant }: ForeignOptions,
): Promise<Shader[]> {
  const missing = [file, vertex ?? file].find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`There is no file ${missing}.`);
  const constants = Object.fromEntries(Object.entries(parseDefines(constant)).map(parseConstant));
  (await import('@mordant/dsl')).importHooks.onInput = noteInput;
  const { importShaders } = await import('@mordant/importers');
  return importShaders(file, { entry, vertex, constants, defines: parseDefines(define), includePaths: include });
}

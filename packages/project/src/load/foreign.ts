import { existsSync } from 'node:fs';
import type { ForeignShader } from '@mordant/ir';
import { UsageError } from '../usage-error.js';
import { parseAttachments, parseConstants, parseDefines } from './defines.js';
import { noteInput } from './inputs.js';

export const isForeign = (path: string): boolean => /\.(?:vert|frag|comp|wgsl|spv)$/i.test(path);

export interface ForeignOptions {
  readonly entry?: string | undefined;
  readonly vertex?: string | undefined;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly constant?: readonly string[];
  readonly inputAttachment?: readonly string[];
}

export async function loadForeign(
  file: string,
  { entry, vertex, define, include, constant, inputAttachment }: ForeignOptions,
): Promise<ForeignShader[]> {
  const missing = [file, vertex ?? file].find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`There is no file ${missing}.`);
  const [constants, defines] = [parseConstants(constant), parseDefines(define)];
  const inputAttachments = parseAttachments(inputAttachment);
  (await import('@mordant/dsl')).importHooks.onInput = noteInput;
  const { importShaders } = await import('@mordant/importers');
  return importShaders(file, { entry, vertex, constants, inputAttachments, defines, includePaths: include });
}

/** What an export has written in a folder. Its name is hidden, so engines do not import it. */

import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { displayPath } from '../display-path.js';
import type { Painted } from '../files/previous-bundle.js';
import { textOf, WRITER } from '../files/signatures.js';
import { UsageError } from '../usage-error.js';

const FORMAT_VERSION = 1;

export interface Entry {
  /** From the folder, with `/` on every system, as the sources are. */
  readonly path: string;
  /** Of what was exported. While an export is unfinished, the one before is here too. */
  readonly digests: readonly string[];
  /** The modules that it was exported from. */
  readonly sources: readonly string[];
  /** What was exported, line by line, for a file whose edits are merged. */
  readonly lines?: readonly string[] | undefined;
}

export interface Ledger {
  readonly files: readonly Entry[];
  /** The channels that textures may have been painted for. */
  readonly shaders: readonly (Painted & Pick<Entry, 'sources'>)[];
}

export const ledgerPath = (folder: string, target: string): string => join(folder, `.mordant-${target}.json`);

export const spellLedger = ({ files, shaders }: Ledger): string =>
  `${JSON.stringify({ writer: WRITER, formatVersion: FORMAT_VERSION, files, shaders }, undefined, 2)}\n`;

export function readLedger(path: string): Ledger {
  if (!existsSync(path)) return { files: [], shaders: [] };
  const found = parse(textOf(readFileSync(path)));
  if (found) return found;
  throw new UsageError(
    `${displayPath(path)} lists what was exported there, but it is damaged or from a later version. Restore it, or delete it and the exported files.`,
  );
}

const areTexts = (list: readonly unknown[]): boolean => list.every((item) => typeof item === 'string');

const isInFolder = (path: string): boolean => !isAbsolute(path) && !path.split(/[\\/]/).includes('..');

function parse(text: string): Ledger | undefined {
  try {
    const { writer, formatVersion, files, shaders = [] } = JSON.parse(text) as Ledger & Record<string, unknown>;
    const isSound =
      files.every(
        ({ path, digests, sources, lines = [] }) => isInFolder(path) && [digests, sources, lines].every(areTexts),
      ) && shaders.every(({ masks, sources }) => Array.isArray(masks) && areTexts(sources));
    return writer === WRITER && formatVersion === FORMAT_VERSION && isSound ? { files, shaders } : undefined;
  } catch {
    return undefined;
  }
}

/** Vite keeps no bundle to compare with, so a module's declarations record where its masks were at the last build. */

import { existsSync, readFileSync } from 'node:fs';
import { parseMaskLock } from '@mordant/compiler';
import { formatMaskLock, spellChannel, type MaskLock } from '@mordant/format';
import { ShaderError } from '@mordant/ir';
import { displayPath } from '@mordant/project/display-path';

const LABEL = '// Masks, in case the lock file is lost: ';

export function recordOf(masks: MaskLock): string {
  if (masks.size === 0) return '';
  // JSON allows these in a name, where they would end the comment.
  const line = JSON.stringify(JSON.parse(formatMaskLock(masks))).replace(
    /[\u2028\u2029]/g,
    (separator) => `\\u${separator.charCodeAt(0).toString(16)}`,
  );
  return `\n${LABEL}${line}\n`;
}

export function recordedMasks(declarations: string): MaskLock {
  const lines = existsSync(declarations) ? readFileSync(declarations, 'utf8').split('\n') : [];
  const line = lines.find((candidate) => candidate.startsWith(LABEL));
  return line ? parseMaskLock(line.slice(LABEL.length), `in ${displayPath(declarations)}`) : new Map();
}

/** Undefined for a file that has gone or is no lock file. */
export function lockIn(file: string): MaskLock | undefined {
  try {
    return existsSync(file) ? parseMaskLock(new TextDecoder().decode(readFileSync(file)), file) : undefined;
  } catch (error) {
    if (error instanceof ShaderError) return undefined;
    throw error;
  }
}

/** Whether a build with this lock would put these masks where they are. */
export const keeps = (lock: MaskLock, built: MaskLock): boolean =>
  built.size > 0 &&
  [...built].every(([material, masks]) =>
    masks.every((mask) =>
      lock.get(material)?.some((kept) => kept.name === mask.name && spellChannel(kept) === spellChannel(mask)),
    ),
  );

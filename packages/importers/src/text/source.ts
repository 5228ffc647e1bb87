import { readFileSync, statSync } from 'node:fs';
import { importHooks } from '@mordant/dsl';
import { ShaderError, type Diagnostic, type SourcePosition, type DiagnosticCode } from '@mordant/ir';

/** Text in another language, and where its first character stands. */
export interface Source {
  readonly text: string;
  readonly start: SourcePosition;
  /** Where other characters stand, by their offsets: those that follow a template's interpolations. */
  readonly anchors?: ReadonlyMap<number, SourcePosition>;
}

/** The largest size of one file. The largest shader libraries have a twentieth of this. */
export const MAX_FILE_BYTES = 4 * 2 ** 20;

export function fault(code: DiagnosticCode, message: string, position: SourcePosition | undefined, fix: string): never {
  throw new ShaderError({ code, message, position, fix });
}

export const unsupported = (
  feature: string,
  position: SourcePosition | undefined,
  fix = 'Remove it, or keep this shader in its own language.',
): Diagnostic => ({
  code: 'unsupported',
  message: `This shader uses ${feature}, which Mordant cannot translate.`,
  position,
  fix,
});

/** The position of a character in a whole file. */
export function positionAt({ text, start }: Source, index: number): SourcePosition {
  const lines = text.slice(0, index).split('\n');
  return { ...start, line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** Undefined where there is no such file. `position` is that of whatever asks for it. */
export function readBytes(file: string, position?: SourcePosition): Uint8Array | undefined {
  importHooks.onInput?.(file);
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) return undefined;
  if (found.size <= MAX_FILE_BYTES) return readFileSync(file);
  return fault('too-large', `${file} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`, position, 'Split it.');
}

export function decodeSource(file: string, bytes: Uint8Array): Source {
  const start = { file, line: 1, column: 1 };
  const text = new TextDecoder().decode(bytes);
  if (!text.includes('\0')) return { text, start };
  return fault('not-text', 'This file has zero bytes in it, as one saved in UTF-16 does.', start, 'Save it as UTF-8.');
}

export function readSource(file: string, position?: SourcePosition): Source | undefined {
  const bytes = readBytes(file, position);
  return bytes && decodeSource(file, bytes);
}

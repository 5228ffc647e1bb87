import { existsSync, readFileSync } from 'node:fs';
import { codeFrameColumns } from '@babel/code-frame';
import type { Diagnostic, Note, SourcePosition } from '@mordant/ir';
import { displayPosition, printable, type Paint } from './text.js';

/** A longer list of notes is an inventory, and reads better without a code frame for each. */
const MAX_FRAMED_NOTES = 3;

const COLORS = { error: 'red', warning: 'yellow' } as const;

export function renderDiagnostic(
  severity: keyof typeof COLORS,
  { code, message, position, notes = [], advice = [], fix }: Diagnostic,
  paint: Paint,
): string {
  return [
    `${paint(COLORS[severity], `${severity}[${code}]`)}: ${paint('bold', printable(message))}`,
    ...(position ? [`  at ${displayPosition(position)}`, ...codeFrame(position, 1)] : []),
    ...notes.flatMap((note) => renderNote(note, notes.length <= MAX_FRAMED_NOTES)),
    ...advice.map((line) => `  ${paint('cyan', 'advice')}: ${printable(line)}`),
    `  ${paint('green', 'fix')}: ${printable(fix)}`,
  ].join('\n');
}

function renderNote({ message, position }: Note, framed: boolean): string[] {
  const heading = `  note: ${printable(message)}${position ? ` (${displayPosition(position)})` : ''}`;
  return position && framed ? [heading, ...codeFrame(position, 0)] : [heading];
}

function codeFrame({ file, line, column }: SourcePosition, context: number): string[] {
  if (!existsSync(file)) return [];
  const source = new TextDecoder().decode(readFileSync(file));
  const frame = codeFrameColumns(source, { start: { line, column } }, { linesAbove: context, linesBelow: context });
  return printable(frame)
    .split('\n')
    .map((text) => `  ${text}`);
}

/** For a page, or for another tool's log. */
export const renderPlainly = (severity: keyof typeof COLORS, diagnostic: Diagnostic): string =>
  renderDiagnostic(severity, diagnostic, (_, text) => text);

import type { SourcePosition } from '@mordant/ir';

export const LINE_BREAK = /\r\n?|\n/;

export function positionAt(file: string, source: string, offset: number): SourcePosition {
  const lines = source.slice(0, offset).split(LINE_BREAK);
  return { file, line: lines.length, column: lines.at(-1)!.length + 1 };
}

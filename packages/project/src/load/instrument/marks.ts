/** magic-string gives inserted text no place in a source map. A mark in that text says which place it should have. */

import { SourceMap, type DecodedSourceMap } from 'magic-string';

const MARK = /\/\*mordant (\d+)\*\//g;

/** The code after this comment maps to `offset` in the source. */
export const markOf = (offset: number): string => `/*mordant ${offset}*/`;

export function mapWithMarks(map: DecodedSourceMap, code: string, source: string): SourceMap {
  if (!code.includes('/*mordant ')) return new SourceMap(map);
  const lineStarts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)];
  code.split('\n').forEach((text, line) => {
    const segments = map.mappings[line];
    for (const { 1: digits, index } of text.matchAll(MARK)) {
      const offset = Number(digits);
      // Weaving keeps nearly every line in its place, so the search is short.
      let sourceLine = Math.min(line, lineStarts.length - 1);
      while (lineStarts[sourceLine + 1]! <= offset) sourceLine++;
      while (lineStarts[sourceLine]! > offset) sourceLine--;
      segments?.push([index, 0, sourceLine, offset - lineStarts[sourceLine]!]);
    }
    segments?.sort(([a], [b]) => a - b);
  });
  return new SourceMap(map);
}

/** Finds a tagged template in the author's module, so that its tokens have their true lines and columns. */

import { readFileSync, statSync } from 'node:fs';
import type { SourcePosition } from '@mordant/ir';
import type { Source } from './source.js';

/** Joins the parts with the `fillers` that stand for the interpolations. `call` is where a stack frame puts the call. */
export function templateSource(parts: readonly string[], fillers: readonly string[], call: SourcePosition): Source {
  const [start = { ...call, column: call.column + 1 }, ...later] = findParts(parts, call);
  const anchors = new Map<number, SourcePosition>();
  let text = parts[0]!;
  fillers.forEach((filler, index) => {
    text += filler;
    if (later[index]) anchors.set(text.length, later[index]);
    text += parts[index + 1];
  });
  return { text, start, anchors };
}

/** Finds where each part starts. A stack frame may point at the tag or the backtick, and gives no lengths. */
function findParts(parts: readonly string[], { file, line, column }: SourcePosition): SourcePosition[] {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const lines = new TextDecoder().decode(readFileSync(file)).split(/\r\n|[\r\n]/);
  const text = lines.slice(line - 1).join('\n');
  const positions: SourcePosition[] = [];
  let offset = column - 1;
  for (const [index, part] of parts.entries()) {
    const written = `${index === 0 ? '`' : '}'}${part}${index === parts.length - 1 ? '`' : '${'}`;
    const found = text.indexOf(written, offset);
    if (found < 0) break;
    const before = text.slice(0, found + 1).split('\n');
    positions.push({ file, line: line + before.length - 1, column: before.at(-1)!.length + 1 });
    offset = found + written.length;
  }
  return positions;
}

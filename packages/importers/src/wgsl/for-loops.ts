/** No block can stand in the header of a `for`. One that needs it there becomes the `loop` by which WGSL defines it. */

import { lineBreaksOf, type Edit } from './edited-text.js';

/** The offset of the bracket that closes the one at `opening`, or -1. */
function closingOf(code: string, opening: number): number {
  let depth = 0;
  for (const { 0: bracket, index } of code.slice(opening).matchAll(/[(){}]/g)) {
    depth += '({'.includes(bracket) ? 1 : -1;
    if (depth === 0) return opening + index;
  }
  return -1;
}

/** `code` parses and has no comments. Undefined unless `offset` is in the header of a `for`. The edits run backwards. */
export function respellForAround(code: string, offset: number): Edit[] | undefined {
  const block = code.lastIndexOf('{', offset);
  const keyword = /(?<!\p{XID_Continue})for\s*\(/u.exec(code.slice(block, offset));
  if (!keyword) return undefined;
  const start = block + keyword.index;
  const opening = start + keyword[0].length - 1;
  const closing = closingOf(code, opening);
  const first = code.indexOf(';', opening);
  const second = code.indexOf(';', first + 1);
  const end = closingOf(code, code.indexOf('{', closing)) + 1;
  const update = code.slice(second + 1, closing);
  const hasTest = code.slice(first + 1, second).trim() !== '';
  return [
    { start: end, end, text: ';}}}' },
    { start: end, end, text: update.replaceAll('\n', ' '), source: second + 1 },
    { start: end, end, text: 'continuing{' },
    { start: second, end: closing + 1, text: (hasTest ? '{}else{break;}' : '') + lineBreaksOf(update) },
    { start: first + 1, end: first + 1, text: hasTest ? 'loop{if ' : 'loop{' },
    { start, end: opening + 1, text: `{${lineBreaksOf(keyword[0])}` },
  ];
}

/**
 * WGSL allows an assignment to a swizzle, and naga does not. Only types tell a swizzle from a member named `rgb`, so naga
 * finds each such statement, and it is respelt here as assignments to components.
 */

import { lineBreaksOf, type Edit } from './edited-text.js';

const [COPY, PLACE] = ['mordant0copy', 'mordant0place'];

const TOKEN = /\p{XID_Continue}+|\S/uy;
const SWIZZLE = /^\.(?:[xyzw]{2,4}|[rgba]{2,4})$/;

/** The variable and then each member, swizzle or index. A pointer takes the same ones, so `*`, `&` and parentheses can go. */
function accessorsAt(code: string, start: number): { accessors: string[]; end: number } {
  const accessors: string[] = [];
  let [end, depth] = [start, 0];
  while (end < code.length) {
    TOKEN.lastIndex = end;
    const [token = code[end]!] = TOKEN.exec(code) ?? [];
    const isName = /\p{XID_Continue}/u.test(token);
    const isDereference = '*&'.includes(token) && accessors.length === 0;
    if (depth > 0 || (isName && accessors.length > 0)) accessors[accessors.length - 1] += token;
    else if (isName || token === '.' || token === '[') accessors.push(token);
    else if (!isDereference && !/[\s()]/.test(token)) break;
    depth += Number(token === '[') - Number(token === ']');
    end += token.length;
  }
  return { accessors: accessors.map((accessor) => accessor.replaceAll('\n', ' ')), end };
}

const positionOf = (letter: string): number => 'xyzwrgba'.indexOf(letter) % 4;

/** The accessor of the vector for one of its swizzle. Only that component is written, whatever else changes the others. */
const componentOf = (letters: string, accessor: string): string =>
  accessor.startsWith('.')
    ? `.${letters[positionOf(accessor[1]!)]}`
    : `[vec${letters.length}(${[...letters].map((letter) => `${positionOf(letter)}i`).join()})${accessor}]`;

/** `code` has no comments. Undefined if the statement at `start` writes no swizzle, or repeats a component. */
export function respellAssignment(code: string, start: number): Edit[] | undefined {
  const { accessors, end } = accessorsAt(code, start);
  const last = accessors.findLastIndex((accessor) => SWIZZLE.test(accessor));
  const letters = accessors[last]?.slice(1) ?? '';
  if (last < 0 || new Set(letters).size < letters.length) return undefined;
  const [vector, rest] = [accessors.slice(0, last), accessors.slice(last + 1).join('')];
  const lineBreaks = lineBreaksOf(code.slice(start, end));
  if (rest) return [{ start, end, text: vector.join('') + componentOf(letters, rest) + lineBreaks }];

  // An index is computed once, and before the value.
  const indexed = vector.findLastIndex((accessor) => accessor.startsWith('[')) + 1;
  const pointer = indexed > 0 ? `let ${PLACE}${start} = &${vector.slice(0, indexed).join('')};` : '';
  const place = (indexed > 0 ? PLACE + start : '') + vector.slice(indexed).join('');
  const copy = COPY + start;
  const stores = [...letters].map((letter, index) => `${place}.${letter} = ${copy}[${index}];`);
  const close = code.indexOf(';', end) + 1;
  return [
    { start: close, end: close, text: `${stores.join('')}}` },
    { start, end, text: `{${pointer}var ${copy} = ${place}.${letters};${copy}${lineBreaks}` },
  ];
}

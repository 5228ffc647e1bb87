/** The tokens of the C family, as its preprocessor sees them. */

import type { SourcePosition } from '@mordant/ir';
import { fault, type Source } from './source.js';

export interface Token {
  /** A `stray` is a character that belongs to no token. It is an error only if it survives the preprocessor. */
  readonly kind: 'word' | 'number' | 'string' | 'symbol' | 'stray';
  readonly text: string;
  /** For a token from a macro's body, this is where the macro is used. */
  readonly position: SourcePosition;
  readonly followsSpace: boolean;
}

const NEWLINE = String.raw`\r\n|[\r\n]`;

/** A backslash joins two lines, unless it is the second byte of a letter that was not saved as UTF-8. */
const SPLICE = String.raw`(?<!\uFFFD)\\[ \t]*(?:${NEWLINE})`;

const PATTERNS = {
  newline: NEWLINE,
  space: String.raw`[^\S\r\n]+|${SPLICE}|\/\/(?:${SPLICE}|[^\r\n])*|\/\*[^]*?\*\/`,
  openComment: String.raw`\/\*`,
  word: String.raw`[A-Za-z_]\w*`,
  number: String.raw`0[xX]\w*|\.?\d(?:[eE][+-]|[\w.])*`,
  string: String.raw`"[^"\r\n]*"`,
  symbol: String.raw`\.\.\.|<<=|>>=|##|::|\+\+|--|<<|>>|&&|\|\||\^\^|[-+*/%&|^<>=!]=?|[~?:;,.#(){}[\]]`,
  stray: '[^]',
};

const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const TOKEN = new RegExp(KINDS.map((kind) => `(${PATTERNS[kind]})`).join('|'), 'guy');
const LINE_BREAKS = new RegExp(NEWLINE, 'g');

/** The lines that have tokens, with comments gone and continued lines joined. */
export function tokenize({ text, start, anchors }: Source): Token[][] {
  const lines: Token[][] = [[]];
  let { line } = start;
  let lineStart = 1 - start.column;
  let followsSpace = true;
  for (const match of text.matchAll(TOKEN)) {
    const anchor = anchors?.get(match.index);
    if (anchor) [line, lineStart] = [anchor.line, match.index - anchor.column + 1];
    const kind = KINDS.find((_, index) => match[index + 1] !== undefined)!;
    const position = { file: start.file, line, column: match.index - lineStart + 1 };
    if (kind === 'openComment') fault('syntax', 'This comment never ends.', position, 'Close it with `*/`.');
    if (kind === 'newline' || kind === 'space') {
      for (const { index, 0: lineBreak } of match[0].matchAll(LINE_BREAKS)) {
        line++;
        lineStart = match.index + index + lineBreak.length;
      }
      if (kind === 'newline' && lines.at(-1)!.length > 0) lines.push([]);
    } else lines.at(-1)!.push({ kind, text: match[0], position, followsSpace });
    followsSpace = kind === 'newline' || kind === 'space';
  }
  return lines.filter((tokens) => tokens.length > 0);
}

/** Spells tokens as they were written, apart from comments and the width of spaces. */
export const spell = (tokens: readonly Token[]): string =>
  tokens.map(({ text, followsSpace }, index) => (followsSpace && index > 0 ? ` ${text}` : text)).join('');

/** The tokens between the top-level commas. */
export function splitAtCommas<T extends Token>(tokens: readonly T[]): T[][] {
  const parts: T[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += nestingOf(token);
    if (depth === 0 && token.text === ',') parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts;
}

/** 1 for an opening bracket of any kind, and -1 for a closing one. */
export const nestingOf = ({ kind, text }: Token): number =>
  kind === 'symbol' ? Number('([{'.includes(text)) - Number(')]}'.includes(text)) : 0;

/** The position after the bracket that closes the one at `start`. */
export function skipBrackets(tokens: readonly Token[], start: number): number {
  let [end, depth] = [start, 0];
  do depth += nestingOf(tokens[end++]!);
  while (depth > 0 && end < tokens.length);
  return end;
}

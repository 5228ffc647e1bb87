/** Splits a file into definitions by braces alone, so that an error in one does not affect the others. */

import { nestingOf, type Token } from '../../text/tokens.js';
import { fail } from '../faults.js';

export interface Piece {
  /** All of the definition except a function's body. */
  readonly head: readonly Token[];
  readonly body: readonly Token[] | undefined;
  /** The keyword of the namespace that it is in. */
  readonly namespace: Token | undefined;
}

/** Definitions inside the braces of these count as being at file scope. */
const WRAPPERS = new Set(['cbuffer', 'tbuffer', 'namespace']);

export function outline(tokens: readonly Token[]): Piece[] {
  const closers = matchBraces(tokens);
  const pieces: Piece[] = [];
  const namespaces: (Token | undefined)[] = [];
  let [start, followsBrackets] = [0, false];
  const cut = (end: number, body?: readonly Token[]): void => {
    const head = withoutSamplerState(tokens.slice(start, end));
    if (head.length > 0 && head[0]!.text !== ';') pieces.push({ head, body, namespace: namespaces.at(-1) });
  };
  for (let index = 0; index < tokens.length; index++) {
    const [first, { text }] = [tokens[start]!, tokens[index]!];
    if (text === '{' && WRAPPERS.has(first.text)) {
      namespaces.push(first.text === 'namespace' ? first : namespaces.at(-1));
    } else if (text === '{') {
      const [opening, isBody] = [index, followsBrackets && tokens[index - 1]!.text !== '='];
      index = closers.get(opening)!;
      followsBrackets = false;
      if (isBody) cut(opening, tokens.slice(opening, index + 1));
      else if (!first.text.startsWith('technique')) continue;
    } else if (text === '}') {
      cut(index);
      namespaces.pop();
    } else if (text === ';') cut(index + 1);
    else {
      followsBrackets ||= text === '(' || text === ')';
      continue;
    }
    [start, followsBrackets] = [index + 1, false];
  }
  cut(tokens.length);
  return pieces;
}

/** `SamplerState s { … };` states what a texture of the DSL states for itself. */
const withoutSamplerState = (head: readonly Token[]): readonly Token[] =>
  /^Sampler\w*State$/.test(head[0]?.text ?? '') && head[2]?.text === '{' ? [...head.slice(0, 2), head.at(-1)!] : head;

function matchBraces(tokens: readonly Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token.text === '{') open.push(index);
    if (token.text === '}')
      closers.set(open.pop() ?? fail('syntax', 'This `}` closes nothing.', token, 'Remove it, or add its `{`.'), index);
  });
  if (open.length > 0) fail('syntax', 'This `{` is never closed.', tokens[open.at(-1)!]!, 'Add its `}`.');
  return closers;
}

/** The names that `struct` and `typedef` declare anywhere, which the grammar needs in order to know a cast. */
export function declaredTypeNames(tokens: readonly Token[]): Set<string> {
  const names = new Set<string>();
  let [depth, typedefDepth] = [0, NaN];
  tokens.forEach((token, index) => {
    depth += nestingOf(token);
    const isAlias = depth === typedefDepth && /^[;,[]$/.test(tokens[index + 1]?.text ?? '');
    if (token.kind === 'word' && (isAlias || tokens[index - 1]?.text === 'struct')) names.add(token.text);
    if (token.text === 'typedef') typedefDepth = depth;
    if (token.text === ';' && depth === typedefDepth) typedefDepth = NaN;
  });
  return names;
}

/** For a piece that cannot be parsed: the names that it may declare, and the last that looks like a function. */
export function guessNames({ head }: Piece): { words: string[]; callable: string | undefined } {
  const words: string[] = [];
  let callable: string | undefined;
  let depth = 0;
  head.forEach((token, index) => {
    depth = Math.max(0, depth + nestingOf(token));
    if ((depth > 0 && head[0]!.text !== 'enum') || token.kind !== 'word') return;
    words.push(token.text);
    if (head[index + 1]?.text === '(' && head[index - 1]?.text !== ':') callable = token.text;
  });
  return { words, callable };
}

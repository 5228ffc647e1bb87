/** The integer expressions of `#if`, and of sizes. */

import { fault } from './source.js';
import type { Token } from './tokens.js';

const MAX_DEPTH = 200;

type Operator = (a: number, b: number) => number | boolean;

/** Operators by precedence, from the lowest to the highest. */
const LEVELS: readonly Readonly<Record<string, Operator>>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

const BINARY = new Map(
  LEVELS.flatMap((operators, level) => Object.entries(operators).map(([text, apply]) => [text, { level, apply }])),
);

const UNARY = new Map<string, (a: number) => number>([
  ['!', (a) => Number(a === 0)],
  ['~', (a) => ~a],
  ['-', (a) => -a],
  ['+', (a) => a],
]);

/** Its macros are expanded already, so any word that remains is 0. `subject` starts a message about it. */
export function evaluateInteger(subject: string, at: Token, tokens: readonly Token[]): number {
  let next = 0;
  const refuse = (problem: string): never =>
    fault(
      'syntax',
      `${subject} ${problem}.`,
      (tokens[next] ?? at).position,
      'Use whole numbers, macros and `defined`.',
    );
  const take = (text: string): boolean => tokens[next]?.text === text && ++next > 0;

  function operand(depth: number): number {
    const token = tokens[next] ?? refuse('ends too soon');
    if (depth > MAX_DEPTH) refuse(`nests more than ${MAX_DEPTH} deep`);
    const isValue = token.kind === 'word' || /^(?:0x[\da-f]+|\d+)[ul]*$/i.test(token.text);
    if (!isValue && token.text !== '(' && !UNARY.has(token.text)) refuse(`cannot have \`${token.text}\` here`);
    next++;
    if (token.kind === 'word') return Number(token.text === 'true');
    if (isValue) return Number(token.text.replace(/[ul]+$/i, '').replace(/^0(?=[0-7]+$)/, '0o'));
    if (token.text !== '(') return UNARY.get(token.text)!(operand(depth + 1));
    const value = choice(depth + 1);
    return take(')') ? value : refuse('lacks a `)`');
  }

  function binary(lowest: number, depth: number): number {
    let value = operand(depth);
    for (let found; (found = BINARY.get(tokens[next]?.text ?? '')) && found.level >= lowest;) {
      next++;
      value = Number(found.apply(value, binary(found.level + 1, depth + 1)));
    }
    return value;
  }

  function choice(depth: number): number {
    const test = binary(0, depth);
    if (!take('?')) return test;
    const ifTrue = choice(depth + 1);
    const ifFalse = take(':') ? choice(depth + 1) : refuse('lacks a `:`');
    return test === 0 ? ifFalse : ifTrue;
  }

  const value = choice(0);
  if (next < tokens.length) refuse(`cannot have \`${tokens[next]!.text}\` here`);
  return Number.isFinite(value) ? value : refuse('divides by zero');
}

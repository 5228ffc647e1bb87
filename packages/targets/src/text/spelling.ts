/** The forms that a built-in can take in a C-like target. */

import type { Apply, BuiltinName, Type } from '@mordant/ir';
import type { Polyfill } from '../rewrites/polyfill.js';
import { call, infix, prefix, type Expression, type InfixOperator } from './expression.js';

export interface Form {
  print(operands: Expression[], resultType: string): Expression;
  /** Sets of operands that may be scalars together beside a vector, such as the edges of GLSL's `smoothstep`. */
  readonly scalars?: readonly (readonly number[])[] | undefined;
}

type Choice = Form | Polyfill;

export type Spelling = Choice | ((lastOperand: Type, instruction: Apply) => Choice);

/** Keyed by every built-in, so that a new one fails to compile until each target spells it. */
export type Spellings = Readonly<Record<BuiltinName, Spelling>>;

export function choose(spellings: Spellings, instruction: Apply): Choice {
  const spelling = spellings[instruction.builtin];
  return typeof spelling === 'function' ? spelling(instruction.operands.at(-1)!.type, instruction) : spelling;
}

export const named = (name: string, ...scalars: number[][]): Form => ({
  print: (operands) => call(name, ...operands),
  scalars,
});

export const operator = (symbol: InfixOperator, ...scalars: number[][]): Form => ({
  print: ([left, right]) => infix(symbol, left!, right!),
  scalars,
});

export const unary = (symbol: string): Form => ({ print: ([operand]) => prefix(symbol, operand!) });

export const conversion: Form = { print: (operands, resultType) => call(resultType, ...operands) };

export function sameNames<Name extends BuiltinName>(...names: Name[]): Record<Name, Form> {
  return Object.fromEntries(names.map((name) => [name, named(name)])) as Record<Name, Form>;
}

/** What GLSL and MSL spell alike. */
export const C_SPELLINGS = {
  add: operator('+', [1], [0]),
  sub: operator('-', [1], [0]),
  mul: operator('*', [1], [0]),
  div: operator('/', [1], [0]),
  neg: unary('-'),
  bitAnd: operator('&', [1], [0]),
  bitOr: operator('|', [1], [0]),
  bitXor: operator('^', [1], [0]),
  bitNot: unary('~'),
  shiftLeft: operator('<<', [1]),
  shiftRight: operator('>>', [1]),
  matrixMultiply: operator('*'),
  toF32: conversion,
  toI32: conversion,
  toU32: conversion,
  ...sameNames('sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'asinh', 'acosh', 'atanh'),
  ...sameNames(
    'pow',
    'exp',
    'log',
    'exp2',
    'log2',
    'sqrt',
    'abs',
    'floor',
    'ceil',
    'trunc',
    'fract',
    'fwidth',
    'any',
    'all',
  ),
  ...sameNames(
    'dot',
    'length',
    'distance',
    'normalize',
    'cross',
    'faceforward',
    'reflect',
    'refract',
    'transpose',
    'determinant',
  ),
};

export function polyfillIn(spellings: Spellings): (instruction: Apply) => Polyfill | undefined {
  return (instruction) => {
    const choice = choose(spellings, instruction);
    return 'emit' in choice ? choice : undefined;
  };
}

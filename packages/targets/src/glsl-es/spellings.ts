import { isScalar, scalarOf } from '@mordant/ir';
import { byComponents, comparedWithInfinity, remainderBy } from '../rewrites/polyfill.js';
import { call, conditional, type InfixOperator } from '../text/expression.js';
import {
  C_SPELLINGS,
  named,
  operator,
  sameNames,
  unary,
  type Form,
  type Spelling,
  type Spellings,
} from '../text/spelling.js';

/** GLSL's comparison operators take no vectors, or give one bool for the whole. */
const comparison =
  (symbol: InfixOperator, forVectors: string): Spelling =>
  (type) =>
    isScalar(type) ? operator(symbol) : named(forVectors);

const logical =
  (symbol: InfixOperator): Spelling =>
  (type) =>
    isScalar(type) ? operator(symbol) : byComponents;

const mixByBool: Form = { print: ([test, ifTrue, ifFalse]) => call('mix', ifFalse!, ifTrue!, test!) };
const ternary: Form = { print: ([test, ifTrue, ifFalse]) => conditional(test!, ifTrue!, ifFalse!) };

export const GLSL_SPELLINGS: Spellings = {
  ...C_SPELLINGS,
  rem: (type) => (scalarOf(type) === 'f32' ? remainderBy('trunc') : operator('%', [1])),
  mod: (type) => (scalarOf(type) === 'f32' ? named('mod', [1]) : operator('%', [1])),
  lt: comparison('<', 'lessThan'),
  le: comparison('<=', 'lessThanEqual'),
  gt: comparison('>', 'greaterThan'),
  ge: comparison('>=', 'greaterThanEqual'),
  eq: comparison('==', 'equal'),
  ne: comparison('!=', 'notEqual'),
  and: logical('&&'),
  or: logical('||'),
  not: (type) => (isScalar(type) ? unary('!') : named('not')),
  // ES 3.00 has `mix` with a bool selector only for floats.
  select: (type) => (scalarOf(type) === 'f32' ? mixByBool : isScalar(type) ? ternary : byComponents),
  atan2: named('atan'),
  min: named('min', [1]),
  max: named('max', [1]),
  clamp: named('clamp', [1, 2]),
  mix: named('mix', [2]),
  step: named('step', [0]),
  smoothstep: named('smoothstep', [0, 1]),
  // Drivers that assume finite maths fold GLSL's `isnan` and `isinf` to false, as Metal does.
  isnan: comparedWithInfinity('gt'),
  isinf: comparedWithInfinity('eq'),
  ...sameNames(
    'radians',
    'degrees',
    'tanh',
    'inversesqrt',
    'sign',
    'roundEven',
    'dFdx',
    'dFdy',
    'outerProduct',
    'inverse',
  ),
  ...sameNames('floatBitsToInt', 'floatBitsToUint', 'intBitsToFloat', 'uintBitsToFloat'),
  ...sameNames(
    'packSnorm2x16',
    'packUnorm2x16',
    'packHalf2x16',
    'unpackSnorm2x16',
    'unpackUnorm2x16',
    'unpackHalf2x16',
  ),
};

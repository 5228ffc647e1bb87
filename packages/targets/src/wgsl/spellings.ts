import { componentCount, isFilledWith, isScalar, scalarOf } from '@mordant/ir';
import { comparedWithInfinity, remainderBy, writtenOut } from '../rewrites/polyfill.js';
import { call, infix, type InfixOperator } from '../text/expression.js';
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
import { bracketLessThan } from './syntax.js';
import { vectorName } from './types.js';

const bitcast: Form = { print: (operands, resultType) => call(`bitcast<${resultType}>`, ...operands) };
const saturate: Form = { print: ([x]) => call('saturate', x!) };
const select: Form = {
  print: ([test, ifTrue, ifFalse]) => call('select', ...bracketLessThan([ifFalse!, ifTrue!, test!])),
  scalars: [[0]],
};
const remainder = operator('%', [1], [0]);

const logical =
  (forScalars: InfixOperator, forVectors: InfixOperator): Spelling =>
  (type) =>
    operator(isScalar(type) ? forScalars : forVectors);

/** The count must be unsigned, and as wide as what is shifted. A bare literal converts by itself. */
const shift =
  (symbol: InfixOperator): Spelling =>
  (type, { operands: [, count] }) => {
    const isLiteral = count!.op === 'constant';
    if (scalarOf(type) === 'u32' || (isLiteral && isScalar(type))) return operator(symbol);
    const unsigned = vectorName('u32', componentCount(type));
    return { print: ([bits, by]) => infix(symbol, bits!, call(unsigned, by!)), scalars: isLiteral ? [[1]] : [] };
  };

export const WGSL_SPELLINGS: Spellings = {
  ...C_SPELLINGS,
  rem: remainder,
  mod: (type) => (scalarOf(type) === 'f32' ? remainderBy('floor') : remainder),
  lt: operator('<'),
  le: operator('<='),
  gt: operator('>'),
  ge: operator('>='),
  eq: operator('=='),
  ne: operator('!='),
  and: logical('&&', '&'),
  or: logical('||', '|'),
  not: unary('!'),
  select,
  // Unlike arithmetic, these take no scalar beside a vector.
  bitAnd: operator('&'),
  bitOr: operator('|'),
  bitXor: operator('^'),
  shiftLeft: shift('<<'),
  shiftRight: shift('>>'),
  floatBitsToInt: bitcast,
  floatBitsToUint: bitcast,
  intBitsToFloat: bitcast,
  uintBitsToFloat: bitcast,
  ...sameNames('radians', 'degrees', 'atan2', 'tanh', 'sign', 'min', 'max', 'step', 'smoothstep'),
  inversesqrt: named('inverseSqrt'),
  roundEven: named('round'),
  clamp: (type, { operands: [, low, high] }) =>
    scalarOf(type) === 'f32' && isFilledWith(low!, 0) && isFilledWith(high!, 1) ? saturate : named('clamp'),
  mix: named('mix', [2]),
  faceforward: named('faceForward'),
  isnan: comparedWithInfinity('gt'),
  isinf: comparedWithInfinity('eq'),
  dFdx: named('dpdx'),
  dFdy: named('dpdy'),
  outerProduct: writtenOut,
  inverse: writtenOut,
  packSnorm2x16: named('pack2x16snorm'),
  packUnorm2x16: named('pack2x16unorm'),
  packHalf2x16: named('pack2x16float'),
  unpackSnorm2x16: named('unpack2x16snorm'),
  unpackUnorm2x16: named('unpack2x16unorm'),
  unpackHalf2x16: named('unpack2x16float'),
};

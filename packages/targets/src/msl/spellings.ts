import { filled, isFilledWith, scalarOf } from '@mordant/ir';
import { comparedWithInfinity, remainderBy, scaledBy, writtenOut, type Polyfill } from '../rewrites/polyfill.js';
import { call } from '../text/expression.js';
import { C_SPELLINGS, named, operator, sameNames, unary, type Form, type Spellings } from '../text/spelling.js';

const bitcast: Form = { print: (operands, resultType) => call(`as_type<${resultType}>`, ...operands) };
const saturate: Form = { print: ([x]) => call('saturate', x!) };
const select: Form = { print: ([test, ifTrue, ifFalse]) => call('select', ifFalse!, ifTrue!, test!) };

/** Metal's `select` takes only numbers, and its `sign` only floats. */
const selectBools: Polyfill = {
  emit: (builder, [test, ifTrue, ifFalse]) =>
    builder.apply(
      'or',
      builder.apply('and', test!, ifTrue!),
      builder.apply('and', builder.apply('not', test!), ifFalse!),
    ),
};
const integerSign: Polyfill = {
  emit: (builder, [x]) => builder.apply('clamp', x!, filled(x!.type, -1), filled(x!.type, 1)),
};

export const MSL_SPELLINGS: Spellings = {
  ...C_SPELLINGS,
  rem: (type) => (scalarOf(type) === 'f32' ? named('fmod') : operator('%', [1])),
  mod: (type) => (scalarOf(type) === 'f32' ? remainderBy('floor') : operator('%', [1])),
  lt: operator('<'),
  le: operator('<='),
  gt: operator('>'),
  ge: operator('>='),
  eq: operator('=='),
  ne: operator('!='),
  and: operator('&&'),
  or: operator('||'),
  not: unary('!'),
  select: (type) => (scalarOf(type) === 'bool' ? selectBools : select),
  floatBitsToInt: bitcast,
  floatBitsToUint: bitcast,
  intBitsToFloat: bitcast,
  uintBitsToFloat: bitcast,
  radians: scaledBy(Math.PI / 180),
  degrees: scaledBy(180 / Math.PI),
  // The fast forms of these two give NaN on an axis, and for large operands.
  atan2: named('precise::atan2'),
  tanh: named('precise::tanh'),
  inversesqrt: named('rsqrt'),
  roundEven: named('rint'),
  sign: (type) => (scalarOf(type) === 'f32' ? named('sign') : integerSign),
  clamp: (type, { operands: [, low, high] }) =>
    scalarOf(type) === 'f32' && isFilledWith(low!, 0) && isFilledWith(high!, 1) ? saturate : named('clamp'),
  ...sameNames('min', 'max', 'mix', 'step', 'smoothstep'),
  isnan: comparedWithInfinity('gt'),
  isinf: comparedWithInfinity('eq'),
  dFdx: named('dfdx'),
  dFdy: named('dfdy'),
  outerProduct: writtenOut,
  inverse: writtenOut,
  packSnorm2x16: named('pack_float_to_snorm2x16'),
  packUnorm2x16: named('pack_float_to_unorm2x16'),
  packHalf2x16: { print: (operands) => call('as_type<uint>', call('half2', ...operands)) },
  unpackSnorm2x16: named('unpack_snorm2x16_to_float'),
  unpackUnorm2x16: named('unpack_unorm2x16_to_float'),
  unpackHalf2x16: { print: (operands) => call('float2', call('as_type<half2>', ...operands)) },
};

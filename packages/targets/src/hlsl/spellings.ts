import { arithmeticOf, BUILTIN_NAMES, isFilledWith, isScalar, scalarOf, type Instruction } from '@mordant/ir';
import { byComponents, comparedWithInfinity, remainderBy, writtenOut, type Polyfill } from '../rewrites/polyfill.js';
import { call, primary, type InfixOperator } from '../text/expression.js';
import { isSplat } from '../text/plan.js';
import {
  C_SPELLINGS,
  choose,
  conversion,
  named,
  operator,
  sameNames,
  unary,
  type Form,
  type Spelling,
  type Spellings,
} from '../text/spelling.js';
import type { Helpers } from './helpers.js';
import { numericName } from './types.js';

const comparison = (symbol: InfixOperator): Form => operator(symbol, [1], [0]);

/** HLSL 2021 takes no vectors in `&&` and `||`. */
const logical =
  (symbol: InfixOperator): Spelling =>
  (type) =>
    isScalar(type) ? operator(symbol) : byComponents;

const saturate: Form = { print: ([x]) => call('saturate', x!) };

/** HLSL's `sign` returns signed integers, whatever its operand's type. */
const sign: Spelling = (type, { relaxed }) =>
  scalarOf(type) === 'f32' ? { print: ([x]) => call(numericName(type, relaxed), call('sign', x!)) } : named('sign');

/** The operands are swapped, since our columns are HLSL's rows. */
const matrixMultiply: Form = { print: ([left, right]) => call('mul', right!, left!) };

/** FXC divides one sum of exponentials by another, which overflow. Past this bound the result rounds to 1 anyway. */
const tanh: Form = { print: ([x]) => call('tanh', call('clamp', x!, primary('-10.0f'), primary('10.0f'))) };

const asinh: Polyfill = {
  asFunction: true,
  emit(builder, [x]) {
    const apply = arithmeticOf(builder);
    // `asinh` is an odd function, and for a negative operand the sum would cancel.
    const size = apply('log', apply('add', apply('abs', x!), apply('sqrt', apply('add', apply('mul', x!, x!), 1))));
    return apply('mul', apply('sign', x!), size);
  },
};

const acosh: Polyfill = {
  asFunction: true,
  emit(builder, [x]) {
    const apply = arithmeticOf(builder);
    return apply('log', apply('add', x!, apply('sqrt', apply('sub', apply('mul', x!, x!), 1))));
  },
};

const atanh: Polyfill = {
  asFunction: true,
  emit(builder, [x]) {
    const apply = arithmeticOf(builder);
    return apply('mul', apply('log', apply('div', apply('add', 1, x!), apply('sub', 1, x!))), 0.5);
  },
};

/** In a function of its own, its arithmetic would not be `precise`. */
const byDefinition: Spelling = (_, { precise }) => ({ ...writtenOut, asFunction: !precise });

const plainSpellings = (helpers: Helpers): Spellings => ({
  ...C_SPELLINGS,
  // FXC's `fmod` multiplies the fraction of a quotient back, which is inexact even for small whole numbers.
  rem: (type) => (scalarOf(type) === 'f32' ? remainderBy('trunc') : operator('%', [1])),
  mod: (type) => (scalarOf(type) === 'f32' ? remainderBy('floor') : operator('%', [1])),
  lt: comparison('<'),
  le: comparison('<='),
  gt: comparison('>'),
  ge: comparison('>='),
  eq: comparison('=='),
  ne: comparison('!='),
  and: logical('&&'),
  or: logical('||'),
  not: unary('!'),
  select: (type, { operands: [test], relaxed }) => {
    const hasOneTest = isScalar(type) || (isSplat(test!) && (test as Instruction).name === undefined);
    return {
      print: (operands) => call(helpers.select(type, relaxed === true, hasOneTest), ...operands),
      scalars: [[0]],
    };
  },
  // A cast would do, but vkd3d merges it with a cast of the same vector to floats.
  toI32: (type) => (scalarOf(type) === 'u32' ? named('asint') : conversion),
  toU32: (type) => (scalarOf(type) === 'i32' ? named('asuint') : conversion),
  floatBitsToInt: named('asint'),
  floatBitsToUint: named('asuint'),
  intBitsToFloat: named('asfloat'),
  uintBitsToFloat: named('asfloat'),
  ...sameNames('radians', 'degrees', 'atan2'),
  tanh,
  asinh,
  acosh,
  atanh,
  inversesqrt: named('rsqrt'),
  roundEven: named('round'),
  fract: named('frac'),
  sign,
  min: named('min', [1], [0]),
  max: named('max', [1], [0]),
  clamp: (type, { operands: [, low, high] }) =>
    scalarOf(type) === 'f32' && isFilledWith(low!, 0) && isFilledWith(high!, 1) ? saturate : named('clamp', [1, 2]),
  mix: named('lerp', [2]),
  step: named('step', [0]),
  smoothstep: named('smoothstep', [0, 1]),
  isnan: comparedWithInfinity('gt'),
  isinf: comparedWithInfinity('eq'),
  dFdx: named('ddx'),
  dFdy: named('ddy'),
  matrixMultiply,
  outerProduct: byDefinition,
  inverse: byDefinition,
  packSnorm2x16: writtenOut,
  packUnorm2x16: writtenOut,
  unpackSnorm2x16: writtenOut,
  unpackUnorm2x16: writtenOut,
  packHalf2x16: { print: (operands) => call(helpers.packHalves(), ...operands) },
  unpackHalf2x16: { print: (operands) => call(helpers.unpackHalves(), ...operands) },
});

/** `helpers` receives the functions that the forms call, as they are printed. */
export function spellingsWith(helpers: Helpers): Spellings {
  const plain = plainSpellings(helpers);
  const spelling: Spelling = (_, instruction) => {
    const form = choose(plain, instruction);
    if (!instruction.precise || 'emit' in form) return form;
    return { ...form, print: (...given) => call(helpers.precisely(instruction.type), form.print(...given)) };
  };
  return Object.fromEntries(BUILTIN_NAMES.map((name) => [name, spelling])) as Spellings;
}

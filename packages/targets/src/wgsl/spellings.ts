import { filled, isScalar, type Apply, type BuiltinName, type Type } from '@mordant/ir';
import { comparedWithInfinity, writtenOut, type Polyfill } from '../rewrites/polyfill.js';

/** naga spells these itself. */
// prettier-ignore
const BY_NAGA = [
  'add', 'sub', 'mul', 'div', 'rem', 'mod', 'neg', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'not', 'select',
  'bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shiftLeft', 'shiftRight', 'toF32', 'toI32', 'toU32',
  'floatBitsToInt', 'floatBitsToUint', 'intBitsToFloat', 'uintBitsToFloat',
  'radians', 'degrees', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh',
  'atanh', 'pow', 'exp', 'log', 'exp2', 'log2', 'sqrt', 'inversesqrt', 'abs', 'sign', 'floor', 'ceil', 'trunc',
  'roundEven', 'fract', 'min', 'max', 'clamp', 'mix', 'step', 'smoothstep', 'dFdx', 'dFdy', 'fwidth', 'any', 'all',
  'dot', 'length', 'distance', 'normalize', 'cross', 'faceforward', 'reflect', 'refract',
  'matrixMultiply', 'transpose', 'determinant',
  'packSnorm2x16', 'packUnorm2x16', 'packHalf2x16', 'unpackSnorm2x16', 'unpackUnorm2x16', 'unpackHalf2x16',
] as const satisfies readonly BuiltinName[];

/** naga takes `&&` and `||` on scalars alone, and does not turn them into WGSL's `&` and `|` for vectors. */
const vectorAnd: Polyfill = { emit: (builder, [a, b]) => builder.apply('select', a!, b!, filled(a!.type, 0)) };
const vectorOr: Polyfill = { emit: (builder, [a, b]) => builder.apply('select', a!, filled(a!.type, 1), b!) };

/** Every other built-in, so that a new one fails to compile until it is in one list or the other. */
const POLYFILLS: Record<Exclude<BuiltinName, (typeof BY_NAGA)[number]>, (result: Type) => Polyfill | undefined> = {
  and: (result) => (isScalar(result) ? undefined : vectorAnd),
  or: (result) => (isScalar(result) ? undefined : vectorOr),
  isnan: () => comparedWithInfinity('gt'),
  isinf: () => comparedWithInfinity('eq'),
  outerProduct: () => writtenOut,
  inverse: () => writtenOut,
};

export function wgslPolyfillOf({ builtin, type }: Apply): Polyfill | undefined {
  return builtin in POLYFILLS ? POLYFILLS[builtin as keyof typeof POLYFILLS](type) : undefined;
}

import type { BuiltinName } from '@mordant/ir';
import { comparedWithInfinity, writtenOut, type Polyfill } from '../rewrites/polyfill.js';

/** naga spells these itself. */
// prettier-ignore
const BY_NAGA = [
  'add', 'sub', 'mul', 'div', 'rem', 'mod', 'neg', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'and', 'or', 'not', 'select',
  'bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shiftLeft', 'shiftRight', 'toF32', 'toI32', 'toU32',
  'floatBitsToInt', 'floatBitsToUint', 'intBitsToFloat', 'uintBitsToFloat',
  'radians', 'degrees', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh',
  'atanh', 'pow', 'exp', 'log', 'exp2', 'log2', 'sqrt', 'inversesqrt', 'abs', 'sign', 'floor', 'ceil', 'trunc',
  'roundEven', 'fract', 'min', 'max', 'clamp', 'mix', 'step', 'smoothstep', 'dFdx', 'dFdy', 'fwidth', 'any', 'all',
  'dot', 'length', 'distance', 'normalize', 'cross', 'faceforward', 'reflect', 'refract',
  'matrixMultiply', 'transpose', 'determinant',
  'packSnorm2x16', 'packUnorm2x16', 'packHalf2x16', 'unpackSnorm2x16', 'unpackUnorm2x16', 'unpackHalf2x16',
] as const satisfies readonly BuiltinName[];

/** Every other built-in, so that a new one fails to compile until it is in one list or the other. */
const POLYFILLS: Record<Exclude<BuiltinName, (typeof BY_NAGA)[number]>, Polyfill> = {
  isnan: comparedWithInfinity('gt'),
  isinf: comparedWithInfinity('eq'),
  outerProduct: writtenOut,
  inverse: writtenOut,
};

export function wgslPolyfillOf({ builtin }: { readonly builtin: BuiltinName }): Polyfill | undefined {
  return (POLYFILLS as Partial<Record<BuiltinName, Polyfill>>)[builtin];
}

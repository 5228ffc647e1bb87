/** How each built-in is spelt in SPIR-V. The reader inverts this table, so the two cannot disagree. */

import {
  append,
  BUILTIN_NAMES,
  BUILTINS,
  scalarOf,
  type BuiltinName,
  type Overload,
  type Scalar,
  type Type,
} from '@mordant/ir';
import { Extended, Op } from './grammar.js';

/** Added to the number of a GLSL.std.450 instruction, so that one number names any operation. */
export const EXTENDED = 0x10000;

/** One operation; or one for each scalar type of the last operand; or a choice by the operands' types. */
type Spelling = number | Partial<Record<Scalar, number>> | ((operands: readonly Type[]) => number);

export const extended = (name: keyof typeof Extended): number => EXTENDED + Extended[name];
const numeric = (f32: number, i32: number, u32 = i32): Partial<Record<Scalar, number>> => ({ f32, i32, u32 });

/** Most built-ins that GLSL.std.450 has are called there what they are here, apart from a capital. */
const NAMESAKES = Object.fromEntries(
  Object.entries(Extended).map(([name, number]) => [name[0]!.toLowerCase() + name.slice(1), EXTENDED + number]),
) as Record<Uncapitalize<keyof typeof Extended>, number>;

const SPELLINGS: Record<BuiltinName, Spelling> = {
  ...NAMESAKES,
  add: numeric(Op.FAdd, Op.IAdd),
  sub: numeric(Op.FSub, Op.ISub),
  mul: numeric(Op.FMul, Op.IMul),
  div: numeric(Op.FDiv, Op.SDiv, Op.UDiv),
  rem: numeric(Op.FRem, Op.SRem, Op.UMod),
  mod: numeric(Op.FMod, Op.SMod, Op.UMod),
  neg: numeric(Op.FNegate, Op.SNegate),
  lt: numeric(Op.FOrdLessThan, Op.SLessThan, Op.ULessThan),
  le: numeric(Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual),
  gt: numeric(Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan),
  ge: numeric(Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual),
  eq: { ...numeric(Op.FOrdEqual, Op.IEqual), bool: Op.LogicalEqual },
  ne: { ...numeric(Op.FUnordNotEqual, Op.INotEqual), bool: Op.LogicalNotEqual },
  and: Op.LogicalAnd,
  or: Op.LogicalOr,
  not: Op.LogicalNot,
  select: Op.Select,
  any: Op.Any,
  all: Op.All,
  bitAnd: Op.BitwiseAnd,
  bitOr: Op.BitwiseOr,
  bitXor: Op.BitwiseXor,
  bitNot: Op.Not,
  shiftLeft: Op.ShiftLeftLogical,
  shiftRight: { i32: Op.ShiftRightArithmetic, u32: Op.ShiftRightLogical },
  toF32: { i32: Op.ConvertSToF, u32: Op.ConvertUToF },
  toI32: { f32: Op.ConvertFToS, u32: Op.Bitcast },
  toU32: { f32: Op.ConvertFToU, i32: Op.Bitcast },
  floatBitsToInt: Op.Bitcast,
  floatBitsToUint: Op.Bitcast,
  intBitsToFloat: Op.Bitcast,
  uintBitsToFloat: Op.Bitcast,
  isnan: Op.IsNan,
  isinf: Op.IsInf,
  dFdx: Op.DPdx,
  dFdy: Op.DPdy,
  fwidth: Op.Fwidth,
  dot: Op.Dot,
  transpose: Op.Transpose,
  outerProduct: Op.OuterProduct,
  matrixMultiply: ([left, right]) => {
    if (left!.kind === 'vector') return Op.VectorTimesMatrix;
    return right!.kind === 'vector' ? Op.MatrixTimesVector : Op.MatrixTimesMatrix;
  },
  abs: numeric(extended('FAbs'), extended('SAbs')),
  sign: numeric(extended('FSign'), extended('SSign')),
  min: numeric(extended('FMin'), extended('SMin'), extended('UMin')),
  max: numeric(extended('FMax'), extended('SMax'), extended('UMax')),
  clamp: numeric(extended('FClamp'), extended('SClamp'), extended('UClamp')),
  mix: extended('FMix'),
  smoothstep: extended('SmoothStep'),
  inversesqrt: extended('InverseSqrt'),
  faceforward: extended('FaceForward'),
  inverse: extended('MatrixInverse'),
};

export function operationOf(name: BuiltinName, operands: readonly Type[]): number {
  const spelling = SPELLINGS[name];
  if (typeof spelling === 'number') return spelling;
  return typeof spelling === 'function' ? spelling(operands) : spelling[scalarOf(operands[operands.length - 1]!)]!;
}

const meanings = new Map<number, (Overload & { readonly name: BuiltinName })[]>();

for (const name of BUILTIN_NAMES) {
  for (const overload of BUILTINS[name].overloads) {
    const operation = operationOf(name, overload.parameters);
    append(meanings, operation, { ...overload, name });
  }
}

/** The built-ins that are spelt as an operation, each with one of its overloads. */
export const meaningsOf = (operation: number): readonly (Overload & { readonly name: BuiltinName })[] =>
  meanings.get(operation) ?? [];

/** Component-wise built-ins. Their definitions are in `format`, since the packing program needs them too. */

import { SCALAR_OPERATIONS, type ScalarOperation, type ScalarOperationName } from '@mordant/format';
import { SCALARS, vectorType, type Scalar } from '../types.js';
import { ALL_SIZES, uniformOverloads, type Builtin, type ComponentwiseName, type CostClass } from './definition.js';

function group<Name extends ScalarOperationName>(
  arity: number,
  cost: CostClass,
  names: readonly Name[],
  result?: Scalar,
): Record<Name, Builtin> {
  const entries = names.map((name): [Name, Builtin] => {
    const scalars: ScalarOperation = SCALAR_OPERATIONS[name];
    return [
      name,
      {
        overloads: uniformOverloads(
          SCALARS.filter((scalar) => scalar in scalars),
          arity,
          result,
        ),
        cost,
        scalars,
      },
    ];
  });
  return Object.fromEntries(entries) as Record<Name, Builtin>;
}

const select: Builtin = {
  overloads: SCALARS.flatMap((scalar) =>
    ALL_SIZES.map((size) => {
      const arm = vectorType(scalar, size);
      return { parameters: [vectorType('bool', size), arm, arm], result: arm };
    }),
  ),
  cost: 'simple',
  scalars: SCALAR_OPERATIONS.select,
};

/** A constant does not change from pixel to pixel. */
const derivative: Builtin = {
  overloads: uniformOverloads(['f32'], 1),
  cost: 'simple',
  scalars: { f32: () => 0 },
  derivative: true,
};

export const COMPONENTWISE = {
  ...group(1, 'move', ['neg', 'abs']),
  ...group(1, 'move', ['floatBitsToInt'], 'i32'),
  ...group(1, 'move', ['floatBitsToUint'], 'u32'),
  ...group(1, 'move', ['intBitsToFloat', 'uintBitsToFloat'], 'f32'),

  ...group(1, 'simple', [
    'not',
    'bitNot',
    'sign',
    'floor',
    'ceil',
    'trunc',
    'roundEven',
    'fract',
    'radians',
    'degrees',
  ]),
  ...group(1, 'simple', ['toF32'], 'f32'),
  ...group(1, 'simple', ['toI32'], 'i32'),
  ...group(1, 'simple', ['toU32'], 'u32'),
  ...group(1, 'simple', ['isnan', 'isinf'], 'bool'),
  ...group(2, 'simple', ['add', 'sub', 'mul', 'min', 'max', 'step', 'and', 'or']),
  ...group(2, 'simple', ['bitAnd', 'bitOr', 'bitXor', 'shiftLeft', 'shiftRight']),
  ...group(2, 'simple', ['lt', 'le', 'gt', 'ge', 'eq', 'ne'], 'bool'),
  ...group(3, 'simple', ['clamp', 'mix']),
  select,

  ...group(1, 'transcendental', ['sin', 'cos', 'exp', 'log', 'exp2', 'log2', 'sqrt', 'inversesqrt']),
  ...group(2, 'transcendental', ['div']),

  ...group(1, 'compound', ['tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh']),
  ...group(2, 'compound', ['rem', 'mod', 'atan2', 'pow']),
  ...group(3, 'compound', ['smoothstep']),

  dFdx: derivative,
  dFdy: derivative,
  fwidth: derivative,
} satisfies Record<ComponentwiseName, Builtin>;

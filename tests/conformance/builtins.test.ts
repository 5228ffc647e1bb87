/**
 * Every overload of every built-in, generated from the table. A case has a column of pixels for each set of operands,
 * which come from a uniform block so that no compiler can fold them, and a row for each part of each overload's result.
 */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_NAMES, BUILTINS, canBeHalf, scalarOf } from '@mordant/ir';
import * as dsl from 'mordant';
import { expect, test } from 'vitest';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { ROOT } from '../support/project.js';

const { array, arrayOf, full, fullscreen, half, i32, ivec4, uniformBlock, uvec4, vec4 } = dsl;

const COLUMNS = 160;
const MODERATE = [-7.5, -3, -1, -0.5, 0.25, 0.75, 1, 2, 5];
const ANGLES = [-3.1, -1.5, -0.75, -1e-3, 0, 0.25, 1, 1.5, 3.1];
const UNIT = [-1, -0.999, -0.5, -1e-3, 0, 0.25, 0.75, 0.999, 1];

const EDGES = {
  f32: [
    0, -0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 3, 0.999_999_94, 1e-3, 1e-20, 8_388_607.5, 16_777_216, -2_147_483_648,
    4_294_967_040, -1e10, 1e30,
  ],
  i32: [0, 1, -1, 2, -3, 7, -7, 31, 32, 65_537, 16_777_217, 2 ** 31 - 1, -(2 ** 31)],
  u32: [0, 1, 2, 3, 7, 31, 32, 33, 65_537, 16_777_217, 2 ** 31, 2 ** 32 - 1],
  bool: [0, 1],
};

const each = (names, value) => Object.fromEntries(names.split(' ').map((name) => [name, value]));

/** Where the specifications promise accuracy over less than all floats, or a result would be all rounding. */
const FLOAT_DOMAINS = {
  ...each('sin cos tan', ANGLES),
  ...each('dFdx dFdy fwidth', MODERATE),
  ...each('asin acos atanh', UNIT),
  ...each('sinh cosh exp exp2 pow atan2 mod rem mix smoothstep', [0, ...MODERATE]),
  ...each('tanh asinh acosh atan', [0, ...MODERATE, -30, 30, 1000]),
  ...each('isnan isinf', [0, -1, 3.4e38, Infinity, -Infinity, NaN]),
  ...each('packSnorm2x16 packUnorm2x16', [-2, -1, -0.3, 0, 1e-3, 0.3, 1, 2]),
  packHalf2x16: [0, 1, -2, 0.333_251_953_125, 65_504, 6.103_515_625e-5, -1000],
};

/** Bit patterns that are ordinary floats, and pairs of ordinary halves. */
const PATTERNS = [0, 0x3f80_0000, 0x3c00_bc00, 0x7bff_0400, 0x0400_7bff, 0x3555_c248, 0x4049_0fdb];
const INTEGER_DOMAINS = {
  ...each('intBitsToFloat uintBitsToFloat unpackHalf2x16', PATTERNS),
  ...each('unpackSnorm2x16 unpackUnorm2x16', [...PATTERNS, 0x8000_7fff, 0xffff_8001]),
};

/** The browser's GPU may be as coarse as WGSL's table of accuracies allows. */
const GPU_ERRORS = {
  ...each('sin cos tan asin acos atan atan2', 1e-3),
  ...each('sinh cosh tanh asinh acosh atanh pow exp exp2 log log2', 1e-4),
};

/** A few roundings to 11 bits. */
const HALF_ERROR = 4e-3;

const SPIRV_CROSS_FAULTS = {
  'select on bool': "It calls `select` on vectors of bools, which Metal's specification does not list.",
  'sign on i32': 'It calls `sign` on integers, which Metal has only for floats.',
};

function operandSets(name, scalar, arity, inHalf) {
  const { scalars } = BUILTINS[name];
  const domain =
    (scalar === 'f32'
      ? inHalf
        ? MODERATE
        : (FLOAT_DOMAINS[name] ?? (scalars ? undefined : MODERATE))
      : INTEGER_DOMAINS[name]) ?? EDGES[scalar];
  const values = scalar === 'f32' ? domain.map(Math.fround) : domain;
  let sets = [[]];
  for (let position = 0; position < arity; position++) {
    sets = sets.flatMap((set) =>
      (name === 'select' && position === 0 ? EDGES.bool : values).map((value) => [...set, value]),
    );
  }
  const isDefined = (set) => Number.isFinite(scalars?.[scalar](...set) ?? 0);
  // A stride that shares no factor with the count spreads the columns over all the sets, and mixes a vector's components.
  const defined = sets.filter(isDefined);
  return Array.from(
    { length: COLUMNS * 4 },
    (_, index) =>
      defined[
        (Math.floor(index / 4) * 1009 + (index % 4) * 7919 + (scalars ? 0 : (index * index) >> 3)) % defined.length
      ],
  );
}

const constructorOf = ({ scalar, size }) =>
  size === 1 ? dsl[scalar] : dsl[`${{ f32: '', i32: 'i', u32: 'u', bool: 'b' }[scalar]}vec${size}`];

function operandOf(type, rowAt) {
  const leading = (row, size) => row['xyzw'.slice(0, size)];
  if (type.kind === 'vector') return constructorOf(type)(leading(rowAt(0), type.size));
  const { columns, rows } = type;
  // A heavy diagonal keeps a matrix far from singular.
  const column = (index) =>
    leading(rowAt(index).add(vec4(...[0, 1, 2, 3].map((row) => (row === index ? 40 : 0)))), rows);
  return dsl[columns === rows ? `mat${columns}` : `mat${columns}x${rows}`](
    ...Array.from({ length: columns }, (_, index) => column(index)),
  );
}

/** As an author would write it. */
function callPublicly(name, { result }, operands) {
  if (/^to[FIU]32$/.test(name)) return constructorOf(result)(...operands);
  const spelling = { atan2: 'atan', matrixMultiply: 'mul' }[name] ?? name;
  return spelling in dsl ? dsl[spelling](...operands) : operands[0][spelling](...operands.slice(1));
}

/** Integers go as two halves, which floats hold exactly. */
function rowsOf(type, value) {
  const padded = (vector, size) => vec4(vector, ...Array(4 - size).fill(0));
  if (type.kind === 'matrix')
    return Array.from({ length: type.columns }, (_, column) => padded(value.at(column), type.rows));
  if (type.scalar === 'f32' || type.scalar === 'bool') return [padded(value, type.size)];
  return [value.shiftRight(16), value.bitAnd(0xffff)].map((part) => padded(part, type.size));
}

function caseOf(name, scalar, overloads, inHalf = false) {
  const arity = overloads[0].parameters.length;
  const stored = {
    f32: [vec4, Float32Array],
    i32: [ivec4, Int32Array],
    u32: [uvec4, Uint32Array],
    bool: [uvec4, Uint32Array],
  }[scalar];
  const { values } = uniformBlock('Operands', {
    group: 0,
    binding: 0,
    fields: { values: arrayOf(stored[0], arity * COLUMNS) },
  });
  const sets = operandSets(name, scalar, arity, inHalf);
  const bytes = new Uint8Array(
    stored[1].from(
      { length: arity * sets.length },
      (_, index) => sets[index % sets.length][Math.floor(index / sets.length)],
    ).buffer,
  );
  const height = overloads.reduce(
    (sum, { result }) => sum + (result.columns ?? (/[iu]32/.test(result.scalar) ? 2 : 1)),
    0,
  );
  const shader = fullscreen('builtin', {
    fragment({ fragCoord }) {
      const column = i32(fragCoord.x);
      const rowOf = (position) => (shift) =>
        BUILTINS[name].derivative
          ? values.at(0).mul(fragCoord.x).add(values.at(1).mul(fragCoord.y))
          : values.at(
              column
                .add(shift)
                .rem(COLUMNS)
                .add(position * COLUMNS),
            );
      const rows = overloads.flatMap((overload) =>
        rowsOf(
          overload.result,
          (inHalf ? half : full)(() =>
            callPublicly(
              name,
              overload,
              overload.parameters.map((type, position) => operandOf(type, rowOf(position))),
            ),
          ),
        ),
      );
      return array(rows).at(i32(fragCoord.y));
    },
  });
  const isExact = overloads.every(({ result }) => scalarOf(result) !== 'f32');
  return {
    name: `${name} on ${inHalf ? 'halves' : scalar}`,
    overloads,
    onLlvmpipe: inHalf || name.includes('pack'),
    spirvCrossFault: SPIRV_CROSS_FAULTS[`${name} on ${scalar}`],
    scene: sceneOf(shader, COLUMNS, height, { blocks: { Operands: bytes } }),
    tolerance: { error: isExact ? 0 : inHalf ? HALF_ERROR : 1e-5 },
    gpuTolerance: { error: isExact ? 0 : inHalf ? HALF_ERROR : (GPU_ERRORS[name] ?? 1e-5) },
  };
}

const cases = BUILTIN_NAMES.flatMap((name) => {
  const scalarTaken = ({ parameters }) => scalarOf(parameters.at(-1));
  const { overloads } = BUILTINS[name];
  return [...new Set(overloads.map(scalarTaken))].map((scalar) =>
    caseOf(
      name,
      scalar,
      overloads.filter((overload) => scalarTaken(overload) === scalar),
    ),
  );
});

const halfCases = BUILTIN_NAMES.flatMap((builtin) => {
  const overloads = BUILTINS[builtin].overloads.filter(({ result }) =>
    canBeHalf({ builtin, type: result, operands: [] }),
  );
  return overloads.length === 0 ? [] : [caseOf(builtin, 'f32', overloads, true)];
});

test('the manual has the right counts', () => {
  const overloadCount = (some) => some.flatMap(({ overloads }) => overloads).length;
  const manual = readFileSync(join(ROOT, 'docs/testing.md'), 'utf8');
  expect(manual).toContain(`${overloadCount(cases)} overloads of ${BUILTIN_NAMES.length} built-ins`);
  expect(manual).toContain(`${overloadCount(halfCases)} of them again in half precision`);
});

testOnEveryRig([...cases, ...halfCases]);

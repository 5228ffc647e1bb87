/** Intrinsics of whole vectors and matrices. */

import { F32, filled, isScalar, scalarOf, type Arithmetic, type Value } from '@mordant/ir';
import type { Context, Operand } from '../context.js';
import { isScalarType, numeric, withElement, type Numeric } from '../types.js';
import { commonElement, convert, unify } from '../values/conversions.js';
import { binary, NUMBERS, REALS, type Domain } from '../values/operators.js';
import { ofNumbers, type Intrinsic, type Intrinsics } from './intrinsic.js';

function failShapes(context: Context, operands: readonly Operand[], fix: string): never {
  const names = operands.map(({ type }) => type.name).join(', ');
  return context.fail('type-mismatch', `\`${context.token.text}\` does not take (${names}).`, fix);
}

type Formula = (apply: Arithmetic, values: [Value, Value, Value], context: Context) => Value;

function onVectors(context: Context, operands: readonly Operand<Numeric>[], domain: Domain, formula: Formula): Operand {
  const types = operands.map(({ type }) => type);
  if (types.some(({ rows }) => rows > 1)) failShapes(context, operands, 'Give it vectors.');
  const { type, values } = unify(context, operands, domain(types, context));
  const value = context.inPrecisionOf(type.element, () =>
    formula(context.apply.bind(context), values as [Value, Value, Value], context),
  );
  return { type: isScalar(value.type) ? numeric(type.element) : type, value };
}

const ofVectors = (count: number, formula: Formula, domain = REALS): Intrinsic =>
  ofNumbers(count, (context, ...operands) => onVectors(context, operands, domain, formula));

/** An intrinsic for one size of vector. A scalar is widened to it, and a longer vector is truncated. */
const ofSize = (count: number, size: number, formula: Formula): Intrinsic =>
  ofNumbers(count, (context, ...operands) => {
    const sized = operands.map((operand) => resized(context, operand, size));
    return onVectors(context, sized, REALS, formula);
  });

function resized(context: Context, operand: Operand<Numeric>, columns: number, rows = 1): Operand<Numeric> {
  const type = numeric(operand.type.element, columns, rows);
  return { type, value: convert(context, operand, type) };
}

const dot: Formula = (apply, [a, b], { builder }) => {
  if (isScalar(a.type)) return apply('mul', a, b);
  if (scalarOf(a.type) === 'f32') return apply('dot', a, b);
  return builder.parts(apply('mul', a, b)).reduce((sum, product) => apply('add', sum, product));
};

const length = (apply: Arithmetic, x: Value): Value => apply(isScalar(x.type) ? 'abs' : 'length', x);

const reduction = (name: 'any' | 'all'): Intrinsic =>
  ofNumbers(1, (context, given) => {
    const { type, value } = given!;
    const tests =
      type.rows > 1
        ? context.builder.parts(value).map((column) => context.apply('ne', column, 0))
        : [convert(context, given!, withElement(type, 'bool'))];
    const results = tests.map((test) => (isScalar(test.type) ? test : context.apply(name, test)));
    return {
      type: numeric('bool'),
      value: results.reduce((a, b) => context.apply(name === 'any' ? 'or' : 'and', a, b)),
    };
  });

/** A vector is a row on the left and a column on the right. Where sizes differ, the larger is truncated. */
function mul(context: Context, left: Operand<Numeric>, right: Operand<Numeric>): Operand {
  const [a, b] = [left.type, right.type];
  if (isScalarType(a) || isScalarType(b)) return binary(context, '*', left, right);
  if (a.rows === 1 && b.rows === 1) return onVectors(context, [left, right], NUMBERS, dot);
  const element = commonElement([a, b]);
  const inner = Math.min(a.columns, b.rows > 1 ? b.rows : b.columns);
  const values = [
    convert(context, left, numeric(element, inner, a.rows)),
    convert(context, right, b.rows > 1 ? numeric(element, b.columns, inner) : numeric(element, inner)),
  ];
  const type = b.rows > 1 ? numeric(element, b.columns, a.rows) : numeric(element, a.rows);
  return { type, value: context.apply('matrixMultiply', ...values) };
}

function refract(context: Context, incident: Operand<Numeric>, normal: Operand<Numeric>, eta: Operand): Operand {
  if (isScalarType(incident.type) && isScalarType(normal.type))
    failShapes(context, [incident, normal, eta], 'Give it vectors.');
  const ratio = convert(context, eta, numeric('float'));
  return onVectors(context, [incident, normal], REALS, (apply, [a, b]) => apply('refract', a, b, ratio));
}

function lit(context: Context, ...operands: Operand<Numeric>[]): Operand {
  const apply = context.apply.bind(context);
  const [toLight, toHalf, power] = operands.map((operand) => convert(context, operand, numeric('float')));
  const isLit = apply('and', apply('ge', toLight!, 0), apply('gt', toHalf!, 0));
  const specular = apply('select', isLit, apply('pow', apply('abs', toHalf!), power!), 0);
  const [type, one] = [numeric('float', 4), filled(F32, 1)];
  return { type, value: context.builder.construct(type.ir, [one, apply('max', toLight!, 0), specular, one]) };
}

export const GEOMETRY: Intrinsics = {
  any: reduction('any'),
  all: reduction('all'),
  dot: ofVectors(2, dot, NUMBERS),
  length: ofVectors(1, (apply, [x]) => length(apply, x)),
  distance: ofVectors(2, (apply, [a, b]) =>
    isScalar(a.type) ? length(apply, apply('sub', a, b)) : apply('distance', a, b),
  ),
  normalize: ofVectors(1, (apply, [x]) => apply(isScalar(x.type) ? 'sign' : 'normalize', x)),
  cross: ofSize(2, 3, (apply, [a, b]) => apply('cross', a, b)),
  reflect: ofVectors(2, (apply, [incident, normal]) =>
    isScalar(normal.type)
      ? apply('sub', incident, apply('mul', apply('mul', apply('mul', incident, normal), normal), 2))
      : apply('reflect', incident, normal),
  ),
  refract: ofNumbers(3, refract),
  faceforward: ofVectors(3, (apply, [normal, incident, reference]) =>
    isScalar(normal.type)
      ? apply('select', apply('lt', apply('mul', incident, reference), 0), normal, apply('neg', normal))
      : apply('faceforward', normal, incident, reference),
  ),
  lit: ofNumbers(3, lit),
  dst: ofSize(2, 4, (apply, [a, b], { builder }) => {
    const product = apply('mul', builder.extract(a, 1), builder.extract(b, 1));
    return builder.construct(a.type, [filled(F32, 1), product, builder.extract(a, 2), builder.extract(b, 3)]);
  }),
  mul: ofNumbers(2, mul),
  transpose: ofNumbers(1, (context, matrix) => {
    const { element, rows, columns } = matrix.type;
    if (rows === 1) failShapes(context, [matrix], 'Give it a matrix.');
    return { type: numeric(element, rows, columns), value: context.apply('transpose', matrix.value) };
  }),
  determinant: ofNumbers(1, (context, matrix) => {
    const { element, rows, columns } = matrix.type;
    if (rows === 1 || rows !== columns) failShapes(context, [matrix], 'Give it a square matrix.');
    return { type: numeric(element), value: context.apply('determinant', matrix.value) };
  }),
};

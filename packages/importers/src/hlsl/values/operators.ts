import { isConstant, type BuiltinName, type Value } from '@mordant/ir';
import type { Context, Operand } from '../context.js';
import { isReal, isScalarType, isShort, numeric, withElement, type Element, type Numeric } from '../types.js';
import { checkedType, commonElement, commonType, convert, unify } from './conversions.js';
import { literalOf } from './literals.js';
import { byVectors, fromParts, partsOf } from './shapes.js';

type Operands = readonly Operand<Numeric>[];

/** The element in which an operation is done, given those of its operands. */
export type Domain = (types: readonly Numeric[], context: Context) => Element;

export const ANY: Domain = (types) => commonElement(types);
export const BOOLS: Domain = () => 'bool';
export const NUMBERS: Domain = (types) => commonElement(types, 'whole literal');
export const REALS: Domain = (types) => commonElement(types, 'real literal');

export const INTEGERS: Domain = (types, context) => {
  const real = types.find(({ element }) => isReal(element));
  if (!real) return commonElement(types, 'whole literal');
  const message = `\`${context.token.text}\` needs integers, but is given ${real.name}.`;
  return context.fail('type-mismatch', message, 'Cast it to `int` or `uint`, or take its bits with `asuint`.');
};

/** A shift has the type of its left operand, whatever the type of its count. */
const SHIFTED: Domain = (types, context) => INTEGERS(types, context) && INTEGERS(types.slice(0, 1), context);

const QUOTIENTS: Domain = (types, context) => (context.isFormula ? REALS : NUMBERS)(types, context);

/** Brings the operands to one type, and computes on them in its precision. */
export function componentwise(
  context: Context,
  operands: Operands,
  domain: Domain,
  compute: (...vectors: Value[]) => Value,
  result?: Element,
): Operand<Numeric> {
  const element = domain(
    operands.map(({ type }) => type),
    context,
  );
  const { type, values } = unify(context, operands, element);
  return {
    type: checkedType(context, result ?? element, type.columns, type.rows),
    value: context.inPrecisionOf(element, () => byVectors(context.builder, values, compute)),
  };
}

const BINARY: Readonly<Record<string, readonly [BuiltinName, Domain, Element?]>> = {
  '+': ['add', NUMBERS],
  '-': ['sub', NUMBERS],
  '*': ['mul', NUMBERS],
  '/': ['div', QUOTIENTS],
  '%': ['rem', NUMBERS],
  '<': ['lt', NUMBERS, 'bool'],
  '<=': ['le', NUMBERS, 'bool'],
  '>': ['gt', NUMBERS, 'bool'],
  '>=': ['ge', NUMBERS, 'bool'],
  '==': ['eq', ANY, 'bool'],
  '!=': ['ne', ANY, 'bool'],
  '&&': ['and', BOOLS],
  '||': ['or', BOOLS],
  '&': ['bitAnd', INTEGERS],
  '|': ['bitOr', INTEGERS],
  '^': ['bitXor', INTEGERS],
  '<<': ['shiftLeft', SHIFTED],
  '>>': ['shiftRight', SHIFTED],
};

const EXACT: Partial<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

export function binary(context: Context, operator: string, ...operands: Operands): Operand<Numeric> {
  const [a, b] = operands.map(({ type, value }) =>
    type.element === 'whole literal' && isScalarType(type) && isConstant(value) ? value.components[0] : undefined,
  );
  // A JavaScript number that happens to be whole must not wrap.
  const exact = context.isFormula && EXACT[operator];
  if (exact && a !== undefined && b !== undefined) return literalOf(context, exact(a, b));
  const [name, domain, result] = BINARY[operator]!;
  // DXC takes a count modulo the width of the left operand. For 32 bits, so does the IR.
  const masksCount = domain === SHIFTED && isShort(operands[0]!.type.element);
  const compute = (left: Value, right: Value): Value =>
    context.apply(name, left, masksCount ? context.apply('bitAnd', right, 15) : right);
  return componentwise(context, operands, domain, compute, result);
}

export function unary(context: Context, operator: string, operand: Operand<Numeric>): Operand<Numeric> {
  if (operator === '!') return componentwise(context, [operand], BOOLS, (value) => context.apply('not', value));
  if (operator === '~') return componentwise(context, [operand], INTEGERS, (value) => context.apply('bitNot', value));
  const negate = (value: Value): Value =>
    operand.type.element.startsWith('uint') ? context.apply('sub', 0, value) : context.apply('neg', value);
  return componentwise(context, [operand], NUMBERS, operator === '-' ? negate : (value) => value);
}

/** `?:`, by component. A scalar test chooses between whole values of any type. */
export function choose(context: Context, test: Operand<Numeric>, ifTrue: Operand, ifFalse: Operand): Operand {
  const { builder } = context;
  if (ifTrue.type.kind !== 'numeric' || ifFalse.type.kind !== 'numeric') {
    const { type } = ifTrue;
    const whole = { type: numeric('bool'), value: convert(context, test, numeric('bool')) };
    const others = partsOf(builder, { type, value: convert(context, ifFalse, type) });
    context.work.spend(others.length, context.token);
    const parts = partsOf(builder, ifTrue).map((part, index) => choose(context, whole, part, others[index]!).value);
    return { type, value: fromParts(builder, type, parts) };
  }
  const arms = [ifTrue.type, ifFalse.type];
  const type = commonType(context, [test.type, ...arms], commonElement(arms));
  const tests = convert(context, test, type.rows > 1 ? matrixTest(context, test, type) : withElement(type, 'bool'));
  const values = [convert(context, ifTrue, type), convert(context, ifFalse, type)];
  const select = (...vectors: Value[]): Value => context.apply('select', tests, ...vectors);
  return { type, value: context.inPrecisionOf(type.element, () => byVectors(builder, values, select)) };
}

/** The test for one column. */
function matrixTest(context: Context, test: Operand<Numeric>, { rows }: Numeric): Numeric {
  return checkedType(context, 'bool', rows, test.type.rows);
}

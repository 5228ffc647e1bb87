/** The operations that the IR has no built-in for, or has only on other types. */

import {
  componentCount,
  countBits,
  F32,
  filled,
  fromHalfBits,
  highestBit,
  highestSignedBit,
  isScalar,
  lowestBit,
  reverseBits,
  scalarOf,
  toHalfBits,
  writeOut,
  type Builder,
  type BuiltinName,
  type Type,
  type Value,
} from '@mordant/ir';
import { Op } from '../grammar.js';
import { nameOfOperation } from '../read/features.js';
import { withSign } from '../read/images.js';
import { refuse, unsupported } from '../read/stream.js';
import { extended, meaningsOf } from '../spellings.js';
import { Bits } from './bits.js';
import { withPart } from './pointers.js';

type Operands = readonly [Value, Value, Value, Value];
type Expansion = (builder: Builder, operands: Operands, result: Type) => Value;

const same =
  (name: BuiltinName): Expansion =>
  (builder, operands) =>
    builder.apply(name, ...operands);

const unless =
  (name: BuiltinName): Expansion =>
  (builder, operands) =>
    builder.apply('not', builder.apply(name, ...operands));

const onBits =
  (compute: (bits: Bits, operands: Operands) => Value): Expansion =>
  (builder, operands, result) => {
    const unsigned = operands.map((operand) => withSign(builder, operand, 'u32')) as unknown as Operands;
    return withSign(builder, compute(new Bits(builder), unsigned), scalarOf(result));
  };

const scale = (builder: Builder, vector: Value, factor: Value): Value =>
  builder.apply('mul', vector, builder.splat(factor, componentCount(vector.type)));

const byComponent = (builder: Builder, value: Value, compute: (scalar: Value) => Value): Value =>
  isScalar(value.type) ? compute(value) : builder.construct(value.type, builder.parts(value).map(compute));

export function splitWhole(builder: Builder, value: Value): [fraction: Value, whole: Value] {
  const whole = builder.apply('trunc', value);
  return [builder.apply('sub', value, whole), whole];
}

const EXPANSIONS: Readonly<Record<number, Expansion>> = {
  [Op.Select]: (builder, [test, ifTrue, ifFalse]) => builder.select(test, ifTrue, ifFalse),
  [Op.VectorTimesScalar]: (builder, [vector, factor]) => scale(builder, vector, factor),
  [Op.MatrixTimesScalar]: (builder, [matrix, factor]) =>
    byComponent(builder, matrix, (column) => scale(builder, column, factor)),
  [Op.VectorInsertDynamic]: (builder, [vector, scalar, index]) =>
    builder.parts(vector).reduce((whole, part, position) => {
      const isHere = builder.apply('eq', index, filled(index.type, position));
      return withPart(builder, whole, position, builder.apply('select', isHere, scalar, part));
    }, vector),
  [Op.QuantizeToF16]: (builder, [value]) =>
    byComponent(builder, value, (scalar) => fromHalfBits(builder, toHalfBits(builder, scalar))),
  [Op.FUnordEqual]: same('eq'),
  [Op.FOrdNotEqual]: same('ne'),
  [Op.FUnordLessThan]: unless('ge'),
  [Op.FUnordGreaterThan]: unless('le'),
  [Op.FUnordLessThanEqual]: unless('gt'),
  [Op.FUnordGreaterThanEqual]: unless('lt'),
  [Op.DPdxCoarse]: same('dFdx'),
  [Op.DPdyCoarse]: same('dFdy'),
  [Op.FwidthCoarse]: same('fwidth'),
  [Op.BitCount]: onBits(({ apply }, [word]) => countBits(apply, word)),
  [Op.BitReverse]: onBits(({ apply }, [word]) => reverseBits(apply, word)),
  [Op.BitFieldInsert]: onBits((bits, operands) => bits.insert(...operands)),
  [Op.BitFieldUExtract]: onBits((bits, [word, offset, count]) => bits.extract(word, offset, count)),
  [Op.BitFieldSExtract]: onBits((bits, [word, offset, count]) => bits.extractSigned(word, offset, count)),
  [extended('FindILsb')]: onBits(({ apply }, [word]) => lowestBit(apply, word)),
  [extended('FindUMsb')]: onBits(({ apply }, [word]) => highestBit(apply, word)),
  [extended('FindSMsb')]: onBits(({ apply }, [word]) => highestSignedBit(apply, word)),
  [extended('PackSnorm4x8')]: onBits((bits, [vector]) => bits.packBytes(vector, true)),
  [extended('PackUnorm4x8')]: onBits((bits, [vector]) => bits.packBytes(vector, false)),
  [extended('UnpackSnorm4x8')]: onBits((bits, [word]) => bits.unpackBytes(word, true)),
  [extended('UnpackUnorm4x8')]: onBits((bits, [word]) => bits.unpackBytes(word, false)),
  [extended('Ldexp')]: onBits((bits, [float, exponent]) => bits.scaleByExponent(float, exponent)),
  [extended('FrexpStruct')]: (builder, [value], result) =>
    builder.construct(result, new Bits(builder).splitExponent(value)),
  [extended('ModfStruct')]: (builder, [value], result) => builder.construct(result, splitWhole(builder, value)),
  [extended('Round')]: same('roundEven'),
  [extended('NMin')]: same('min'),
  [extended('NMax')]: same('max'),
  [extended('NClamp')]: same('clamp'),
  [extended('Fma')]: (builder, [a, b, c]) => builder.apply('add', builder.apply('mul', a, b), c),
};

/** Squaring a scalar could overflow. */
const ON_SCALARS: Partial<Record<BuiltinName, Expansion>> = {
  length: same('abs'),
  distance: (builder, [a, b]) => builder.apply('abs', builder.apply('sub', a, b)),
  normalize: same('sign'),
};

export const isKnownOperation = (operation: number): boolean =>
  operation in EXPANSIONS || meaningsOf(operation).length > 0;

const isInteger = (type: Type): boolean => scalarOf(type) === 'i32' || scalarOf(type) === 'u32';

const differsInSignAlone = (a: Type, b: Type | undefined): boolean =>
  a === b || (b !== undefined && isInteger(a) && isInteger(b) && componentCount(a) === componentCount(b));

export function operate(builder: Builder, operation: number, result: Type, values: readonly Value[]): Value {
  const expansion = EXPANSIONS[operation];
  if (expansion) return expansion(builder, values as Operands, result);
  if (operation === Op.Bitcast && values[0]?.type === result) return values[0];

  // The opcode decides whether an operation is signed, whatever the types of its operands and result.
  const meanings = meaningsOf(operation);
  const fitting = meanings.filter(
    (meaning) =>
      differsInSignAlone(meaning.result, result) &&
      meaning.parameters.length === values.length &&
      meaning.parameters.every((type, index) => differsInSignAlone(type, values[index]!.type)),
  );
  const isExact = ({ parameters }: (typeof meanings)[number]): boolean => parameters[0] === values[0]!.type;
  const meaning = fitting.find(isExact) ?? fitting[0];
  if (meaning) {
    const operands = values.map((value, index) => withSign(builder, value, scalarOf(meaning.parameters[index]!)));
    return withSign(builder, builder.apply(meaning.name, ...operands), scalarOf(result));
  }

  const { name, parameters } = meanings[0] ?? unsupported(nameOfOperation(operation));
  const isGeometric = operation >= extended('Length') && operation !== extended('Cross');
  if (!isGeometric || values.length !== parameters.length || values.some(({ type }) => type !== F32))
    refuse(`${nameOfOperation(operation)} has the wrong types`);
  return ON_SCALARS[name]?.(builder, values as Operands, result) ?? writeOut(builder, name, values, result);
}

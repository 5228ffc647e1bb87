/** Algebraic simplification. Each identity gives the same bits as the original, for every finite operand except -0. */

import {
  BUILTINS,
  componentCount,
  filled,
  isFilledWith,
  partOfConstant,
  scalarOf,
  type Apply,
  type Builder,
  type BuiltinName,
  type Constant,
  type Construct,
  type Instruction,
  type Value,
} from '@mordant/ir';

/** The operands come one by one, since an array pattern would allocate an iterator for each operation of each round. */
type Identity = (a: Value, b: Value, c: Value, builder: Builder) => Value | false | undefined;
type Identities = Partial<Record<BuiltinName, Record<string, Identity>>>;

const operandOf = (builtin: BuiltinName, value: Value): Value | undefined =>
  value.op === 'apply' && value.builtin === builtin ? value.operands[0] : undefined;

const neutral =
  (number: number): Identity =>
  (a, b) =>
    isFilledWith(a, number) ? b : isFilledWith(b, number) && a;
const neutralSecond =
  (number: number): Identity =>
  (a, b) =>
    isFilledWith(b, number) && a;
const absorbing =
  (number: number): Identity =>
  (a, b) =>
    isFilledWith(a, number) ? a : isFilledWith(b, number) && b;
const undoesItself =
  (builtin: BuiltinName): Identity =>
  (a) =>
    operandOf(builtin, a);
const isIdempotent =
  (builtin: BuiltinName): Identity =>
  (a) =>
    operandOf(builtin, a) && a;
const ofEqual: Identity = (a, b) => a === b && a;

const withoutNegation =
  (opposite: BuiltinName): Identity =>
  (a, b, _, builder) => {
    const positive = operandOf('neg', b);
    return positive && builder.apply(opposite, a, positive);
  };

/** These hold for every operand. */
export const IDENTITIES: Identities = {
  add: { 'a + -b': withoutNegation('sub') },
  sub: { 'a - -b': withoutNegation('add') },
  mul: { 'a * 1': neutral(1), 'a * -1': (a, b, _, builder) => isFilledWith(b, -1) && builder.apply('neg', a) },
  div: { 'a / 1': neutralSecond(1) },
  pow: {
    'pow(a, 1)': neutralSecond(1),
    'pow(a, 2)': (a, b, _, builder) => isFilledWith(b, 2) && builder.apply('mul', a, a),
    'pow(a, 0.5)': (a, b, _, builder) =>
      a.op !== 'constant' && isFilledWith(b, 0.5) && builder.apply('sqrt', builder.apply('abs', a)),
  },
  neg: { '-(-a)': undoesItself('neg') },
  abs: { 'abs(abs(a))': isIdempotent('abs') },
  floor: { 'floor(floor(a))': isIdempotent('floor') },
  min: { 'min(a, a)': ofEqual },
  max: { 'max(a, a)': ofEqual },
  select: {
    'known test': (test, ifTrue, ifFalse) => (isFilledWith(test, 1) ? ifTrue : isFilledWith(test, 0) && ifFalse),
    'equal arms': (_, ifTrue, ifFalse) => ifTrue === ifFalse && ifTrue,
  },
  not: { '!!a': undoesItself('not') },
  and: { 'a && true': neutral(1), 'a && false': absorbing(0) },
  or: { 'a || false': neutral(0), 'a || true': absorbing(1) },
  bitNot: { '~~a': undoesItself('bitNot') },
  bitOr: { 'a | 0': neutral(0) },
  bitXor: { 'a ^ 0': neutral(0) },
  shiftLeft: { 'a << 0': neutralSecond(0) },
  shiftRight: { 'a >> 0': neutralSecond(0) },
};

/** Like every GPU's own compiler, these take floats to be finite, and the sign of zero not to matter. */
export const FINITE_IDENTITIES: Identities = {
  add: { 'a + 0': neutral(0) },
  sub: {
    'a - 0': neutralSecond(0),
    'a - a': (a, b) => a === b && filled(a.type, 0),
    '0 - a': (a, b, _, builder) => isFilledWith(a, 0) && scalarOf(a.type) !== 'u32' && builder.apply('neg', b),
  },
  mul: { 'a * 0': absorbing(0) },
  mix: {
    'known share': (a, b, share) => (isFilledWith(share, 0) ? a : isFilledWith(share, 1) && b),
    'equal ends': ofEqual,
  },
};

// prettier-ignore
const SEE_SPECIAL_VALUES = new Set<BuiltinName>([
  'atan2', 'floatBitsToInt', 'floatBitsToUint', 'packHalf2x16', 'isnan', 'isinf',
]);

/** Whether it tells -0 from 0, or makes an ordinary value of a NaN: `atan2(-0, -1)` and `atan2(0, -1)` differ by 2π. */
export const seesSpecialValues = (instruction: Instruction): boolean =>
  instruction.op === 'apply' && SEE_SPECIAL_VALUES.has(instruction.builtin);

/** Returns a cheaper form of the operation, if any. `isStrict` means that it reaches one that `seesSpecialValues`. */
export function simplifyAlgebra(instruction: Apply, builder: Builder, isStrict: boolean): Value | undefined {
  if (instruction.precise) return undefined;
  const emitted = builder.instructions.length;
  const takesFinite = !isStrict || scalarOf(instruction.type) !== 'f32';
  const cheaper =
    (takesFinite ? firstOf(FINITE_IDENTITIES, instruction, builder) : undefined) ??
    firstOf(IDENTITIES, instruction, builder) ??
    onScalars(instruction, builder);
  if (cheaper && builder.instructions.length > emitted) builder.name(cheaper, instruction.name);
  return cheaper;
}

function firstOf(table: Identities, { builtin, operands }: Apply, builder: Builder): Value | undefined {
  const identities = table[builtin];
  for (const name in identities) {
    const result = identities[name]!(operands[0]!, operands[1]!, operands[2]!, builder);
    if (result) return result;
  }
  return undefined;
}

/** An operation whose operands are all splats is computed once, on the scalars. */
function onScalars({ builtin, operands, type }: Apply, builder: Builder): Value | undefined {
  if (type.kind !== 'vector' || type.size === 1 || !operands.every(repeatsScalar) || !BUILTINS[builtin].scalars)
    return undefined;
  const scalars = operands.map((operand) =>
    operand.op === 'constant' ? partOfConstant(operand, 0) : operand.operands[0]!,
  );
  return builder.splat(builder.apply(builtin, ...scalars), type.size);
}

function repeatsScalar(value: Value): value is Constant | Construct {
  if (value.op === 'constant') return isFilledWith(value, value.components[0]!);
  return (
    value.op === 'construct' &&
    value.operands.length === componentCount(value.type) &&
    value.operands.every((part) => part === value.operands[0])
  );
}

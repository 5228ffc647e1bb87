import {
  BUILTINS,
  componentCount,
  filled,
  isFilledWith,
  partOfConstant,
  scalarOf,
  type Apply,
  type Builder,
  type Constant,
  type Construct,
  type Value,
} from '@mordant/ir';

/** A cheaper form of the operation, if there is one. */
export function simplifyAlgebra(instruction: Apply, builder: Builder): Value | undefined {
  const same = equalOperand(instruction);
  if (same) return same;
  const cheaper = cheaperOperation(instruction, builder) ?? onScalars(instruction, builder);
  if (cheaper) builder.name(cheaper, instruction.name);
  return cheaper;
}

const negated = (value: Value): Value | undefined =>
  value.op === 'apply' && value.builtin === 'neg' ? value.operands[0] : undefined;

function cheaperOperation({ builtin, operands, type }: Apply, builder: Builder): Value | undefined {
  if (operands.length !== 2) return undefined;
  const a = operands[0]!;
  const b = operands[1]!;
  switch (builtin) {
    case 'sub':
      if (a === b) return filled(type, 0);
      if (isFilledWith(a, 0) && scalarOf(type) !== 'u32') return builder.apply('neg', b);
      return negated(b) && builder.apply('add', a, negated(b)!);
    case 'add':
      return negated(b) && builder.apply('sub', a, negated(b)!);
    case 'mul':
      return isFilledWith(b, -1) ? builder.apply('neg', a) : undefined;
    case 'pow':
      if (isFilledWith(b, 2)) return builder.apply('mul', a, a);
      return isFilledWith(b, 0.5) ? builder.apply('sqrt', a) : undefined;
    default:
      return undefined;
  }
}

/** An operation on vectors that each repeat one scalar is done once. */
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

const besides = (identity: number, a: Value, b: Value): Value | undefined =>
  isFilledWith(a, identity) ? b : isFilledWith(b, identity) ? a : undefined;

const absorbing = (number: number, a: Value, b: Value): Value | undefined =>
  isFilledWith(a, number) ? a : isFilledWith(b, number) ? b : undefined;

/**
 * An operand that equals the whole operation, if there is one. As with every GPU's own compiler, numbers are taken
 * to be finite and the sign of zero not to matter.
 */
function equalOperand({ builtin, operands }: Apply): Value | undefined {
  // By index, since an array pattern would allocate an iterator for every operation of every round.
  const { 0: a, 1: b, 2: c } = operands as readonly [Value, Value, Value];
  switch (builtin) {
    case 'add':
    case 'bitOr':
    case 'bitXor':
      return besides(0, a, b);
    case 'sub':
    case 'shiftLeft':
    case 'shiftRight':
      return isFilledWith(b, 0) ? a : undefined;
    case 'mul':
    case 'and':
      return besides(1, a, b) ?? absorbing(0, a, b);
    case 'or':
      return besides(0, a, b) ?? absorbing(1, a, b);
    case 'div':
    case 'pow':
      return isFilledWith(b, 1) ? a : undefined;
    case 'not':
    case 'bitNot':
    case 'neg':
      return a.op === 'apply' && a.builtin === builtin ? a.operands[0] : undefined;
    case 'abs':
    case 'floor':
    case 'normalize':
      return a.op === 'apply' && a.builtin === builtin ? a : undefined;
    case 'min':
    case 'max':
      return a === b ? a : undefined;
    case 'mix':
      return isFilledWith(c, 0) || a === b ? a : isFilledWith(c, 1) ? b : undefined;
    case 'select':
      return isFilledWith(a, 1) || b === c ? b : isFilledWith(a, 0) ? c : undefined;
    default:
      return undefined;
  }
}

/** Folds extracts and swizzles of constructed values, and constructors of extracted parts. */

import {
  componentCount,
  concatMap,
  isScalar,
  partCount,
  scalarOf,
  times,
  vectorType,
  type Builder,
  type Construct,
  type Instruction,
  type Value,
} from '@mordant/ir';

/** Where one component of a vector comes from: a scalar, or a component of another vector. */
interface Source {
  readonly value: Value;
  readonly index: number;
}

export function simplifyComposite(instruction: Instruction, builder: Builder): Value | undefined {
  if (instruction.operands.length === 0) return undefined;
  const whole = instruction.operands[0]!;
  switch (instruction.op) {
    case 'extract':
      if (whole.type.kind === 'vector') return shuffle(builder, whole, [instruction.index]);
      return whole.op === 'construct' ? whole.operands[instruction.index] : undefined;
    case 'swizzle':
      return shuffle(builder, whole, instruction.components);
    case 'pick': {
      const position = instruction.operands[1]!;
      const index = position.op === 'constant' ? position.components[0]! : -1;
      return index >= 0 && index < partCount(whole.type) ? builder.extract(whole, index) : undefined;
    }
    case 'construct':
      return instruction.type.kind === 'vector'
        ? reassembleVector(builder, instruction)
        : reassembleAggregate(instruction);
    default:
      return undefined;
  }
}

export function sourceOf(vector: Value, index: number): Source {
  if (vector.op === 'swizzle') return { value: vector.operands[0]!, index: vector.components[index]! };
  if (vector.op === 'extract' && vector.operands[0]!.type.kind === 'vector')
    return { value: vector.operands[0]!, index: vector.index };
  if (vector.op !== 'construct') return { value: vector, index };
  let rest = index;
  for (const part of vector.operands) {
    if (rest < componentCount(part.type)) return { value: part, index: rest };
    rest -= componentCount(part.type);
  }
  return { value: vector, index };
}

const isIdentity = (vector: Value, components: readonly number[]): boolean =>
  components.length === componentCount(vector.type) && components.every((component, index) => component === index);

function take(builder: Builder, value: Value, components: readonly number[]): Value {
  if (isIdentity(value, components)) return value;
  if (isScalar(value.type)) return builder.splat(value, components.length);
  return shuffle(builder, value, components) ?? builder.swizzle(value, components);
}

function shuffle(builder: Builder, vector: Value, components: readonly number[]): Value | undefined {
  if (isIdentity(vector, components)) return vector;
  if (vector.op !== 'swizzle' && vector.op !== 'construct') return undefined;
  const sources = components.map((index) => sourceOf(vector, index));
  // A new constructor lets the unused parts become dead code, along with any sample behind them.
  const parts = (): Value[] => sources.map(({ value, index }) => take(builder, value, [index]));
  return (
    fromOneValue(builder, sources) ?? builder.construct(vectorType(scalarOf(vector.type), sources.length), parts())
  );
}

function reassembleVector(builder: Builder, { operands }: Construct): Value | undefined {
  if (
    operands.every((part) => part === operands[0]) ||
    !operands.every((part) => part.op === 'extract' || part.op === 'swizzle')
  )
    return undefined;
  const sources = concatMap(operands, (part) => times(componentCount(part.type), (index) => sourceOf(part, index)));
  return fromOneValue(builder, sources);
}

/** The components as one value, if they all come from the same one. */
function fromOneValue(builder: Builder, sources: readonly Source[]): Value | undefined {
  const { value } = sources[0]!;
  const components = sources.map(({ index }) => index);
  return sources.every((source) => source.value === value) ? take(builder, value, components) : undefined;
}

function reassembleAggregate({ type, operands }: Construct): Value | undefined {
  const whole = operands[0]?.op === 'extract' ? operands[0].operands[0] : undefined;
  const isSame =
    whole?.type === type &&
    operands.every((part, index) => part.op === 'extract' && part.index === index && part.operands[0] === whole);
  return isSame ? whole : undefined;
}

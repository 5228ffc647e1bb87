/** Finds which values are places on a map, by following the mesh's `uv` through a stage. */

import {
  partCount,
  partType,
  times,
  walk,
  type Apply,
  type BuiltinName,
  type Instruction,
  type Module,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';

/** What a number comes from. Of several, the highest decides. */
const [NEITHER, UV, SPACE] = [0, 1, 2];

/** A vector or a struct may have one for each part, since authors pack unrelated values into one varying or field. */
export type Source = number | readonly Source[];

export type Sources = ReadonlyMap<Value | Variable, Source>;

export const INPUT_SOURCES = new Map([
  ...['uv', 'uv2'].map((name) => [name, UV] as const),
  ...['position', 'normal', 'worldPosition', 'worldNormal', 'fragCoord'].map((name) => [name, SPACE] as const),
]);

// prettier-ignore
const PLACING_EACH = new Set<BuiltinName>([
  'add', 'sub', 'mul', 'div', 'neg', 'floor', 'fract', 'mod', 'clamp', 'min', 'max', 'select', 'toI32', 'toF32',
]);

const PLACING_WHOLE = new Set<BuiltinName>(['dot', 'matrixMultiply']);

const highest = (source: Source): number =>
  typeof source === 'number' ? source : source.reduce<number>((most, part) => Math.max(most, highest(part)), NEITHER);

export const isPlaceOnMap = (source: Source = NEITHER): boolean => highest(source) === UV;

const partOf = (source: Source, index: number): Source =>
  typeof source === 'number' ? source : (source[index] ?? highest(source));

function joined(one: Source, other: Source): Source {
  if (typeof one !== 'number') return one.map((part, index) => joined(part, partOf(other, index)));
  return typeof other === 'number' ? Math.max(one, other) : joined(other, one);
}

const hasRisen = (before: Source, after: Source): boolean =>
  typeof after === 'number'
    ? after > highest(before)
    : after.some((part, index) => hasRisen(partOf(before, index), part));

const partAt = (source: Source, index: Value): Source =>
  index.op === 'constant' ? partOf(source, index.components[0]!) : highest(source);

/** What a store of `stored` along `path` adds to a variable. */
function placedAt(type: Type, [index, ...rest]: readonly Value[], stored: Source): Source {
  if (!index) return stored;
  if (index.op !== 'constant' || type.kind === 'array') return highest(stored);
  const at = index.components[0]!;
  return times(partCount(type), (part) => (part === at ? placedAt(partType(type, at), rest, stored) : NEITHER));
}

function applied({ builtin }: Apply, operands: readonly Source[]): Source {
  if (PLACING_EACH.has(builtin)) return operands.slice(builtin === 'select' ? 1 : 0).reduce(joined);
  // What any other built-in makes of `uv` is a pattern, such as a ripple or noise, and no longer a place on a map.
  return isPlaceOnMap(operands) && !PLACING_WHOLE.has(builtin) ? NEITHER : highest(operands);
}

function sourceOf(instruction: Instruction, sources: Sources, inputs: ReadonlyMap<string, Source>): Source {
  const operands = instruction.operands.map((operand) => sources.get(operand) ?? NEITHER);
  switch (instruction.op) {
    case 'texture':
      return NEITHER;
    case 'load': {
      const { variable } = instruction;
      const whole = variable.space === 'input' ? inputs.get(variable.name) : sources.get(variable);
      return instruction.operands.reduce(partAt, whole ?? NEITHER);
    }
    case 'store':
      return placedAt(instruction.variable.type, instruction.operands.slice(0, -1), operands.at(-1)!);
    case 'construct':
      if (instruction.type.kind !== 'vector') return instruction.type.kind === 'struct' ? operands : highest(operands);
      return instruction.operands.flatMap(({ type }, at) =>
        times(partCount(type) || 1, (index) => partOf(operands[at]!, index)),
      );
    case 'extract':
      return partOf(operands[0]!, instruction.index);
    case 'swizzle':
      return instruction.components.map((index) => partOf(operands[0]!, index));
    case 'apply':
      return applied(instruction, operands);
    default:
      return highest(operands);
  }
}

/** `inputs` has the source of each input of the stage, by name. */
export function sourcesIn({ body }: Module, inputs: ReadonlyMap<string, Source>): Sources {
  const sources = new Map<Value | Variable, Source>();
  // A loop can carry a source back to an earlier instruction.
  for (let isRising = true; isRising;) {
    isRising = false;
    walk(body, (instruction) => {
      const holder = instruction.op === 'store' ? instruction.variable : instruction;
      const before = sources.get(holder) ?? NEITHER;
      const after = joined(before, sourceOf(instruction, sources, inputs));
      if (!hasRisen(before, after)) return;
      sources.set(holder, after);
      isRising = true;
    });
  }
  return sources;
}

import {
  componentCount,
  concatMap,
  firstComponentOf,
  indicesBelow,
  partCount,
  partType,
  scalarOf,
  unionOf,
  type Load,
  type Module,
  type ParameterBlock,
  type Range,
  type RangeOfLoad,
  type Slot,
  type Value,
} from '@mordant/ir';

/** SPIR-V keeps names and not objects, so the material's block is known by its name. */
export const readsBlock = (value: Value, block: ParameterBlock): value is Load =>
  value.op === 'load' && value.variable.space === 'uniform' && value.variable.type.name === block.variable.type.name;

/** The slots behind a load from the material's block. `choicesOf` says what an index may be; by default, anything. */
export function slotsReadBy(
  { variable, operands }: Load,
  block: ParameterBlock,
  choicesOf: (index: Value) => readonly number[] | undefined = () => undefined,
): Slot[] {
  const member = operands[0];
  const position = member?.op === 'constant' ? member.components[0]! : 0;
  let type = partType(variable.type, position);
  let starts = [0];
  for (const index of operands.slice(1)) {
    const choices = index.op === 'constant' ? index.components : (choicesOf(index) ?? indicesBelow(partCount(type)));
    const whole = type;
    starts = concatMap(starts, (start) => choices.map((choice) => start + firstComponentOf(whole, choice)));
    type = partType(type, choices[0]!);
  }
  const count = componentCount(type);
  return concatMap(starts, (start) => block.slots[position]!.slice(start, start + count));
}

/** The declared range of a load from the material's block. All elements of a list have the same range. */
export function declaredRanges(block: ParameterBlock): RangeOfLoad {
  return (load, components) => {
    if (!readsBlock(load, block)) return undefined;
    const slots = slotsReadBy(load, block, () => [0]);
    const range = unionOf((components?.map((component) => slots[component]!) ?? slots).map((slot) => slot.range));
    return scalarOf(load.type) === 'f32' ? [Math.fround(range[0]), Math.fround(range[1])] : range;
  };
}

/** No render target is this wide. */
const PIXELS: Range = [0, 2 ** 16];

/** As `declaredRanges`, plus the ranges of the pixel's coordinates and of the invocation's id in its workgroup. */
export function knownRanges(block: ParameterBlock, { workgroupSize = [] }: Module): RangeOfLoad {
  const declared = declaredRanges(block);
  return (load, components) => {
    const slot = load.variable.space === 'input' && load.variable.slot;
    if (slot === 'localIndex') return [0, workgroupSize.reduce((threads, side) => threads * side) - 1];
    if (slot !== 'localId' && slot !== 'fragCoord') return declared(load, components);
    const [index] = load.operands;
    const axes = (index ? index.op === 'constant' && index.components : components) || [0, 1, 2];
    if (slot === 'fragCoord') return axes.every((axis) => axis < 2) ? PIXELS : undefined;
    return [0, Math.max(...axes.map((axis) => workgroupSize[axis]!)) - 1];
  };
}

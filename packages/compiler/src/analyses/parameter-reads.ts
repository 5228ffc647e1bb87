import {
  componentCount,
  firstComponentOf,
  partCount,
  partType,
  scalarOf,
  spanOf,
  times,
  type Load,
  type ParameterBlock,
  type RangeOfLoad,
  type Slot,
  type Value,
} from '@mordant/ir';

/** SPIR-V keeps names and not objects, so the material's block is known by its name. */
export const readsBlock = (value: Value, block: ParameterBlock): value is Load =>
  value.op === 'load' && value.variable.space === 'uniform' && value.variable.type.name === block.variable.type.name;

/** The slots behind a load from the material's block. `choicesOf` says what an index may be; by default, anything. */
export function slotsReadBy(
  { variable, operands: [member, ...path] }: Load,
  block: ParameterBlock,
  choicesOf: (index: Value) => readonly number[] | undefined = () => undefined,
): Slot[] {
  const position = member?.op === 'constant' ? member.components[0]! : 0;
  let type = partType(variable.type, position);
  let starts = [0];
  for (const index of path) {
    const choices =
      index.op === 'constant' ? index.components : (choicesOf(index) ?? times(partCount(type), (choice) => choice));
    const whole = type;
    starts = starts.flatMap((start) => choices.map((choice) => start + firstComponentOf(whole, choice)));
    type = partType(type, choices[0]!);
  }
  const count = componentCount(type);
  return starts.flatMap((start) => block.slots[position]!.slice(start, start + count));
}

/** What the declarations promise about a load. Every element of a list has the same promise. */
export function declaredRanges(block: ParameterBlock): RangeOfLoad {
  return (load, components) => {
    if (!readsBlock(load, block)) return undefined;
    const round = scalarOf(load.type) === 'f32' ? Math.fround : Number;
    const slots = slotsReadBy(load, block, () => [0]);
    return spanOf(
      (components?.map((component) => slots[component]!) ?? slots).flatMap(({ range }) => range.map(round)),
    );
  };
}

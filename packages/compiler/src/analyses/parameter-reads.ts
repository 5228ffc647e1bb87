import {
  componentCount,
  firstComponentOf,
  partCount,
  partType,
  spanOf,
  times,
  type Cell,
  type Load,
  type ParameterBlock,
  type Range,
} from '@mordant/ir';

/**
 * The cells behind a load from the material block, or undefined for any other load. A computed index stands for each
 * element in turn. SPIR-V keeps names and not objects, so the block is known by its name.
 */
export function cellsReadBy(
  { variable, operands: [member, ...path] }: Load,
  block: ParameterBlock,
): Cell[] | undefined {
  if (variable.space !== 'uniform' || variable.type.name !== block.variable.type.name || member?.op !== 'constant')
    return undefined;
  const position = member.components[0]!;
  let type = partType(variable.type, position);
  let starts = [0];
  for (const index of path) {
    const choices = index.op === 'constant' ? index.components : times(partCount(type), (choice) => choice);
    const whole = type;
    starts = starts.flatMap((start) => choices.map((choice) => start + firstComponentOf(whole, choice)));
    type = partType(type, choices[0]!);
  }
  const count = componentCount(type);
  return starts.flatMap((start) => block.cells[position]!.slice(start, start + count));
}

/** What the declarations promise about a load. The packer refuses values that would break the promise. */
export function declaredRanges(block: ParameterBlock): (load: Load) => Range | undefined {
  return (load) => {
    const cells = cellsReadBy(load, block);
    return (
      cells &&
      spanOf(
        cells.flatMap((cell) =>
          cell.range.map(load.type.kind === 'vector' && load.type.scalar !== 'f32' ? Number : Math.fround),
        ),
      )
    );
  };
}

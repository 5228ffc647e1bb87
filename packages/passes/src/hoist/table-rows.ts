/** Groups the fields of a table into vectors. A GPU pays for each load at a varying index, however few bytes it reads. */

import { componentCount, scalarOf, times, vectorType, type Member } from '@mordant/ir';

export interface Row extends Member {
  /** The row's fields in order, each with its position among all the fields and the components that it takes. */
  readonly fields: readonly { readonly position: number; readonly components: readonly number[] }[];
}

const ROW_WIDTH = 4;

/** Integers and matrices keep a row each, so a count or a switch stays a member that a reader can find. */
const sharesRow = ({ type }: Member): boolean => type.kind === 'vector' && scalarOf(type) === 'f32';

/** First-fit packing: the widest field comes first, and each goes into the first row that has room. */
export function groupIntoRows(fields: readonly Member[]): Row[] {
  const widthOf = (position: number): number => componentCount(fields[position]!.type);
  const groups: { positions: number[]; room: number }[] = [];
  for (const position of [...fields.keys()].toSorted((a, b) => widthOf(b) - widthOf(a))) {
    const isShared = sharesRow(fields[position]!);
    let group = isShared ? groups.find(({ room }) => room >= widthOf(position)) : undefined;
    if (!group) groups.push((group = { positions: [], room: isShared ? ROW_WIDTH : 0 }));
    group.positions.push(position);
    group.room -= widthOf(position);
  }
  return groups.map(({ positions, room }) => {
    let next = 0;
    return {
      name: positions.map((position) => fields[position]!.name).join('_'),
      type: positions.length === 1 ? fields[positions[0]!]!.type : vectorType('f32', ROW_WIDTH - room),
      fields: positions.map((position) => ({ position, components: times(widthOf(position), () => next++) })),
    };
  });
}

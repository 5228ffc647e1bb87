/** Names and orders the members of a block that the compiler makes. */

import { alignmentOf, sizeOf } from './layout.js';
import type { Member } from './types.js';

export function withDistinctNames(members: readonly Member[]): Member[] {
  const nextSuffixes = new Map<string, number>();
  return members.map((member) => {
    let { name } = member;
    let suffix = nextSuffixes.get(name) ?? 2;
    while (nextSuffixes.has(name)) name = `${member.name}${suffix++}`;
    nextSuffixes.set(name, 2).set(member.name, suffix);
    return { ...member, name };
  });
}

/** Widest first, with a scalar in the four bytes that each three-component vector leaves. */
export function tightOrder(members: readonly Member[]): number[] {
  const indices = members.map((_, index) => index);
  const typeOf = (index: number): Member['type'] => members[index]!.type;
  const scalars = indices.filter((index) => sizeOf(typeOf(index)) === 4);
  const others = indices
    .filter((index) => sizeOf(typeOf(index)) > 4)
    .toSorted((a, b) => alignmentOf(typeOf(b)) - alignmentOf(typeOf(a)));
  const paired = others.flatMap((index) => (sizeOf(typeOf(index)) === 12 ? [index, ...scalars.splice(0, 1)] : [index]));
  return [...paired, ...scalars];
}

export const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

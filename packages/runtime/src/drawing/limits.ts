import type { Binding, Bindings, Stage } from '@mordant/format';

/** The name of one of a device's limits, and how much of it a pass needs. */
export type Need<Limit extends string> = readonly [Limit, number];

export const countIn = (bindings: readonly Binding[], stage: Stage): number =>
  bindings.filter(({ stages }) => stages.includes(stage)).length;

export const mostInOneStage = (bindings: readonly Binding[]): number =>
  Math.max(0, ...bindings.flatMap(({ stages }) => stages.map((stage) => countIn(bindings, stage))));

/** How long a table must be to have these indices. */
export const lengthFor = <Key extends string>(
  items: readonly { readonly [Name in Key]?: number }[],
  key: Key,
): number => Math.max(0, ...items.map((item) => item[key]! + 1));

export const largestBlock = ({ blocks }: Bindings): number =>
  Math.max(0, ...blocks.map(({ byteLength }) => byteLength));

export function checkLimits<Limit extends string>(
  needs: readonly Need<Limit>[],
  limitOf: (name: Limit) => number,
): void {
  const unmet = needs.filter(([name, amount]) => amount > limitOf(name));
  if (unmet.length === 0) return;
  const list = unmet.map(([name, amount]) => `${name} of ${amount}, where this device has ${limitOf(name)}`);
  throw new Error(`It needs ${list.join(', and ')}.`);
}

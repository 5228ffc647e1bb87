/** A host need not read the manifest for what its config pins, so a pin that changes or goes breaks it. */

import type { BuiltVariant } from '@mordant/ir';
import type { SlotRules } from '@mordant/targets';
import type { InterfacePart } from '../report.js';
import type { Rules } from '../rules.js';

export type Pins = Pick<Rules, 'slots' | 'bindings'>;

const pin = (name: string, traits: InterfacePart['traits']): InterfacePart => ({ kind: 'pin', name, traits });

/** The pins of every target, so that a run for fewer targets has the same ones. */
export function describePins({ passes }: BuiltVariant, { slots = {}, bindings }: Pins): InterfacePart[] {
  const used = new Set(
    passes
      .flatMap(({ resources }) => Object.values<readonly { name: string }[]>({ ...resources }).flat())
      .map(({ name }) => name),
  );
  const inUse = <Place>(pins: Readonly<Record<string, Place>> = {}): [string, Place][] =>
    Object.entries(pins).filter(([name]) => used.has(name));
  const draws = passes.some(({ stages }) => stages.vertex);
  return [
    ...inUse(bindings?.pinned).map(([name, { group, binding }]) => pin(name, { group, binding })),
    ...Object.entries<SlotRules | undefined>(slots).flatMap(([target, { pinned = {}, vertexBuffers = [] } = {}]) => [
      ...Object.values(pinned)
        .flatMap((pins) => inUse(pins))
        .map(([name, slot]) => pin(`${name} on ${target}`, { slot })),
      ...(draws ? vertexBuffers : []).map((slot, index) => pin(`vertex buffer ${index} on ${target}`, { slot })),
    ]),
  ];
}

/** Flat slots, for the targets that have no groups. */

import {
  byPlacement,
  interfaceOf,
  STAGES,
  type Program,
  type Sampler,
  type Stage,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';
import type { SlotTable } from '@mordant/targets';

export interface Used<T> {
  readonly name: string;
  readonly resource: T;
  readonly stages: Stage[];
}

export interface PassResources {
  readonly blocks: readonly Used<UniformBlock>[];
  readonly textures: readonly Used<Texture>[];
  readonly samplers: readonly Used<Sampler>[];
}

export function resourcesOf(program: Program): PassResources {
  function collect<T extends Pick<Texture, 'placement'>>(
    listOf: (stage: Stage) => readonly T[],
    nameOf: (resource: T) => string,
  ): Used<T>[] {
    const used = new Map<T, Used<T>>();
    for (const stage of STAGES) {
      for (const resource of listOf(stage)) {
        if (!used.has(resource)) used.set(resource, { name: nameOf(resource), resource, stages: [] });
        used.get(resource)!.stages.push(stage);
      }
    }
    return [...used.values()].toSorted((a, b) => byPlacement(a.resource, b.resource));
  }
  return {
    blocks: collect(
      (stage) => interfaceOf(program[stage]).blocks,
      (block) => block.type.name,
    ),
    textures: collect(
      (stage) => interfaceOf(program[stage]).textures,
      (texture) => texture.name,
    ),
    samplers: collect(
      (stage) => interfaceOf(program[stage]).samplers,
      (sampler) => sampler.name,
    ),
  };
}

/** Metal has a table for each stage, and GL one for the whole program. Either way a resource has one slot. */
export type SlotScope = 'stage' | 'program';

export function assignSlots({ blocks, textures, samplers }: PassResources, scope: SlotScope): SlotTable {
  return {
    blocks: assign(blocks, scope, (block) => block.slot),
    textures: assign(textures, scope, () => undefined),
    samplers: assign(samplers, scope, () => undefined),
  };
}

function assign<T>(
  used: readonly Used<T>[],
  scope: SlotScope,
  statedSlot: (resource: T) => number | undefined,
): Map<string, number> {
  const occupied = { vertex: new Set<number>(), fragment: new Set<number>() };
  // Those that both stages use go before the rest, or they would leave holes in one table or the other.
  const urgency = ({ resource, stages }: Used<T>): number =>
    statedSlot(resource) === undefined ? stages.length : Infinity;
  const slots = new Map<string, number>();
  for (const { name, resource, stages } of used.toSorted(
    (a, b) => Number(urgency(a) < urgency(b)) - Number(urgency(a) > urgency(b)),
  )) {
    const tables = (scope === 'stage' ? stages : STAGES).map((stage) => occupied[stage]);
    const isFree = (slot: number): boolean => tables.every((table) => !table.has(slot));
    let slot = statedSlot(resource) ?? 0;
    while (!isFree(slot)) slot++;
    for (const table of tables) table.add(slot);
    slots.set(name, slot);
  }
  return slots;
}

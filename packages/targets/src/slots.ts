/** Flat slots, for the targets that have no groups. */

import { DRAW_STAGES, type Stage } from '@mordant/format';
import {
  canChange,
  contains,
  eachStage,
  interfaceOf,
  STAGES,
  type BuiltPass,
  type Instruction,
  type RecordableShader,
  type StorageBuffer,
  type StorageTexture,
  type UniformBlock,
  type Used,
} from '@mordant/ir';
import type { ConstantSamplers, SlotTable } from './backend.js';
import type { Platform, Tables } from './platforms.js';
import type { SlotKind, StorageTable } from './target.js';

/** The resources that go in each kind of slot. */
export const RESOURCES_IN = { textures: 'textures', samplers: 'samplers', buffers: 'blocks' } as const;

export const SLOT_KINDS = Object.keys(RESOURCES_IN) as SlotKind[];

export interface PassSlots extends SlotTable {
  /** On Metal, the buffer slots of the vertex stage that hold its attributes. */
  readonly vertexBuffers: readonly number[];
}

type Storage = StorageBuffer | StorageTexture;

const NO_TABLES: Tables = { scope: 'program', sizes: {} };

/** The slots that the compiler must leave alone. */
export const withheldSlots = ({ reserved, pinned }: Tables, kind: SlotKind): number[] => [
  ...(reserved?.[kind] ?? []),
  ...Object.values(pinned?.[kind] ?? {}),
];

export function pinOf({ pinned }: Tables, kind: SlotKind, name: string): number | undefined {
  const pins = pinned?.[kind];
  return pins && Object.hasOwn(pins, name) ? pins[name] : undefined;
}

export function assignSlots({ resources, stages }: BuiltPass, { tables = NO_TABLES }: Platform): PassSlots {
  const hasAttributes =
    tables.holdsVertexData === true &&
    stages.vertex !== undefined &&
    interfaceOf(stages.vertex.module).inputs.some(({ slot }) => typeof slot === 'number');
  const stated = hasAttributes ? (tables.vertexBuffers ?? []) : [];
  const buffers = new Table(tables, 'buffers', stated);
  const blocks = buffers.assign(resources.blocks, (block: UniformBlock) => block.slot);
  const textures = new Table(tables, 'textures');
  const sampled = textures.assign(resources.textures);
  const shared = { buffers, textures, writable: new Table({ scope: tables.scope, sizes: {} }, 'buffers') };
  const storageSlots = (used: readonly Used<Storage>[]): Map<string, number> =>
    new Map(
      used.flatMap((one, index): [string, number][] => {
        const table = storageTableOf(tables, one.resource);
        return table ? [...shared[table].assign([one])] : [[one.name, one.resource.unit ?? index]];
      }),
    );
  return {
    blocks,
    textures: sampled,
    storageBuffers: storageSlots(resources.storageBuffers),
    storageTextures: storageSlots(resources.storageTextures),
    bufferSizes: tables.statesBufferSizes ? placeBufferSizes(stages, buffers) : undefined,
    samplers: new Table(tables, 'samplers').assign(resources.samplers),
    // Blocks fill the table from the bottom, so vertex data takes the top.
    vertexBuffers: hasAttributes && stated.length === 0 ? [buffers.highestFreeForVertices()] : stated,
  };
}

const measuresBuffer = (measure: Instruction): boolean => measure.op === 'extent' && measure.memory.space === 'buffer';

function placeBufferSizes(shipped: BuiltPass['stages'], buffers: Table): SlotTable['bufferSizes'] {
  const modules = eachStage(shipped).map(({ module }) => module);
  const stages = modules
    .filter((module) => interfaceOf(module).storageBuffers.length > 0 && contains(module.body, measuresBuffer))
    .map(({ stage }) => stage);
  return stages.length > 0 ? { slot: buffers.take(stages), stages } : undefined;
}

function storageTableOf({ storage }: Tables, resource: Storage): StorageTable | undefined {
  return storage?.[
    `${canChange(resource) ? 'writable' : 'read'}${resource.space === 'image' ? 'Textures' : 'Buffers'}`
  ];
}

/** The storage resources of a pass that have their slots in one table. */
export function storageIn(
  table: SlotKind | StorageTable,
  { resources }: BuiltPass,
  slots: SlotTable,
  tables: Tables,
): (Used<Storage> & { readonly slot: number })[] {
  return (['storageBuffers', 'storageTextures'] as const).flatMap((kind) =>
    resources[kind]
      .filter(({ resource }) => storageTableOf(tables, resource) === table)
      .map((used) => ({ ...used, slot: slots[kind].get(used.name)! })),
  );
}

/**
 * A sampler whose state is in the code keeps its slot, empty,
 * since Metal counts it against the table all the same. Only its host knows the states of a foreign shader's.
 */
export function constantSamplersOf(
  { kind }: RecordableShader,
  { resources }: BuiltPass,
  { tables }: Platform,
): ConstantSamplers {
  const samplers = tables?.declaresComparisons && kind !== 'foreign' ? resources.samplers : [];
  return new Map(samplers.flatMap(({ name, resource: { state } }) => (state?.compare ? [[name, state]] : [])));
}

class Table {
  private readonly occupied: Record<Stage, Set<number>>;

  constructor(
    private readonly tables: Tables,
    private readonly kind: SlotKind,
    vertexBuffers: readonly number[] = [],
  ) {
    const withheld = withheldSlots(tables, kind);
    this.occupied = {
      vertex: new Set([...withheld, ...vertexBuffers]),
      fragment: new Set(withheld),
      compute: new Set(withheld),
    };
  }

  assign<T>(used: readonly Used<T>[], statedSlot?: (resource: T) => number | undefined): Map<string, number> {
    const fixedSlot = ({ name, resource }: Used<T>): number | undefined =>
      statedSlot?.(resource) ?? pinOf(this.tables, this.kind, name);
    // Resources that both stages use are placed first, or they would leave holes in one table or the other.
    const urgency = (one: Used<T>): number =>
      fixedSlot(one) === undefined ? one.stages.length : DRAW_STAGES.length + 1;
    const slots = new Map<string, number>();
    for (const one of used.toSorted((a, b) => urgency(b) - urgency(a))) {
      slots.set(one.name, this.take(this.tables.scope === 'stage' ? one.stages : STAGES, fixedSlot(one)));
    }
    return slots;
  }

  take(stages: readonly Stage[], slot = this.lowestFree(stages)): number {
    for (const stage of stages) this.occupied[stage].add(slot);
    return slot;
  }

  /** Negative if no slot is free. */
  highestFreeForVertices(): number {
    let slot = this.tables.sizes[this.kind]! - 1;
    while (this.occupied.vertex.has(slot)) slot--;
    return slot;
  }

  private lowestFree(stages: readonly Stage[]): number {
    let slot = 0;
    while (stages.some((stage) => this.occupied[stage].has(slot))) slot++;
    return slot;
  }
}

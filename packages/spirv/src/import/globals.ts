/** Global variables. Each is declared when it is first used, so an unused one cannot cause an error. */

import type { Stage } from '@mordant/format';
import { getOrInsert, structType, UNSIZED, type Builder, type StructType, type Variable } from '@mordant/ir';
import { Decoration, StorageClass } from '../grammar.js';
import type { Declarations, Global, Handle } from '../read/declarations.js';
import { OPEN_ARRAY } from '../read/features.js';
import { readLayout } from '../read/layouts.js';
import type { Pointer } from '../read/pointers.js';
import { refuse, unsupported } from '../read/stream.js';
import { openBlock } from './blocks.js';
import { StageInterface } from './interface.js';
import { openBuffer, openWorkgroupMemory } from './memory.js';
import { borrowBuffer, borrowHandle, type Outside } from './outside.js';
import { computedPointer, Location } from './pointers.js';

/** A stage cannot see the other's bindings, so both put push constants where neither is likely to have any. */
const PUSH_CONSTANT_BINDING = 127;

const FIRST_ARRAY_BINDING: Readonly<Record<Stage, number>> = { fragment: 32, compute: 32, vertex: 96 };

export class Globals {
  readonly stageInterface: StageInterface;
  /** Variables that all functions share. Here they are locals of the entry point. */
  private readonly privates = new Map<Variable, number | undefined>();
  private readonly givenLengths = new Map<Global, number>();
  private readonly names = new Set<string>();
  private readonly handles = new Map<string, Handle>();
  /** The binding of the first element of each array of textures or samplers that has moved. */
  private readonly arrayBindings = new Map<number, number>();

  constructor(
    private readonly declarations: Declarations,
    private readonly stage: Stage,
    private readonly outside: Outside | undefined,
  ) {
    this.stageInterface = new StageInterface(declarations, stage);
  }

  /** Whether it belongs to the entry point, so that a function which touches it must be inlined. */
  isShared(variable: Variable): boolean {
    return this.privates.has(variable) || (variable.space === 'local' && this.stageInterface.standIns.has(variable));
  }

  initialise(builder: Builder): void {
    for (const [variable, id] of this.privates)
      if (id !== undefined) new Location(variable).store(builder, this.declarations.values.get(id));
    this.stageInterface.loadInputs(builder);
  }

  open(global: Global): Pointer {
    const { storageClass, pointee, name = 'shared', initialiser } = global;
    switch (storageClass) {
      case StorageClass.Input:
      case StorageClass.Output: {
        const pointer = this.stageInterface.open(global);
        if (initialiser !== undefined && pointer.variable?.space === 'local')
          this.privates.set(pointer.variable, initialiser);
        return pointer;
      }
      case StorageClass.Uniform:
        return this.declarations.annotations.has([pointee], Decoration.BufferBlock)
          ? this.buffer(global)
          : this.block(global);
      case StorageClass.PushConstant:
        return this.block(global);
      case StorageClass.StorageBuffer:
        return this.buffer(global);
      case StorageClass.Workgroup:
        this.requireKernel('workgroup memory');
        if (initialiser !== undefined) unsupported('workgroup memory with an initial value');
        return openWorkgroupMemory({
          space: 'workgroup',
          name: this.distinct(name),
          type: this.declarations.types.values.get(pointee),
        });
      case StorageClass.Private: {
        const type = this.declarations.types.values.get(pointee);
        const given = this.outside?.local(name, type);
        const local = given ?? { space: 'local', name, type };
        this.privates.set(local, given ? undefined : initialiser);
        return new Location(local);
      }
      case StorageClass.UniformConstant:
        this.declarations.types.values.get(pointee);
        return unsupported('a uniform outside any block');
      default:
        return unsupported(`storage class ${storageClass}`);
    }
  }

  requireKernel(feature: string): void {
    if (this.outside) unsupported(`${feature} in an imported function`);
    if (this.stage !== 'compute') unsupported(`${feature} outside a kernel`);
  }

  handle(global: Global): Handle {
    const { id, pointee } = global;
    const type = this.declarations.types.handles.get(pointee);
    const { group, binding } = this.declarations.placementOf(id);
    const whole = global.name ?? `${type.image || type.storage ? 'texture' : 'sampler'}${group}_${binding}`;
    /** `offset` counts the elements before this part. */
    const partAt = (name: string, offset: number, [length, ...inner]: readonly number[]): Handle => {
      if (length === undefined)
        return getOrInsert(this.handles, `${id} ${offset}`, () =>
          this.outside ? borrowHandle(this.outside, name, type, whole) : this.declareHandle(name, global, offset),
        );
      const at = (position: number): Handle => partAt(`${name}_${position}`, offset * length + position, inner);
      return { elements: { length, at } };
    };
    const lengths = this.lengthsOf(global);
    return lengths.includes(UNSIZED) ? unsupported(OPEN_ARRAY) : partAt(whole, 0, lengths);
  }

  /** Both halves of a combined sampler keep its binding, which Vulkan allows. */
  private declareHandle(name: string, { id, pointee }: Global, offset: number): Handle {
    const { annotations, types } = this.declarations;
    const { image, storage, hasSampler, isLine, isSubpass } = types.handles.get(pointee);
    const { group, binding } = this.declarations.placementOf(id);
    const placement = { group, binding: (this.arrayBindings.get(id) ?? binding) + offset };
    if (storage) {
      this.requireKernel('a storage image');
      const declared = { name: this.distinct(name), ...storage, placement, unit: binding + offset };
      return { storage: { space: 'image', access: 'read-write', ...declared }, isLine };
    }
    const index = (annotations.decoration([id], Decoration.InputAttachmentIndex) ?? 0) + offset;
    if (isSubpass && this.stage !== 'fragment') refuse('a subpass input is outside a fragment stage');
    return {
      isLine,
      texture: image && { name: this.distinct(name), ...image, placement, ...(isSubpass && { subpass: { index } }) },
      sampler: hasSampler ? { name: this.distinct(image ? `${name}Sampler` : name), placement } : undefined,
    };
  }

  /** Gives lengths to the arrays of textures and samplers that have none, by their names. Returns those names. */
  sizeArrays(given: ReadonlyMap<string, number | boolean>): string[] {
    for (const global of this.declarations.globals.values()) {
      const length = given.get(global.name ?? '');
      if (this.lengthsOf(global)[0] === UNSIZED && typeof length === 'number' && Number.isInteger(length) && length > 0)
        this.givenLengths.set(global, length);
    }
    return [...this.givenLengths.keys()].map(({ name }) => name!);
  }

  private lengthsOf(global: Global): readonly number[] {
    const { lengths = [] } = this.declarations.types.handles.find(global.pointee) ?? {};
    return this.givenLengths.has(global) ? lengths.with(0, this.givenLengths.get(global)!) : lengths;
  }

  /** In Vulkan a whole array has one binding, and the next may be another stage's. So its elements go far from both. */
  placeArrays(): void {
    const ends = new Map<number, number>();
    for (const global of this.declarations.globals.values()) {
      const { id } = global;
      const count = this.lengthsOf(global).reduce((product, length) => product * length, 1);
      if (count <= 1) continue;
      const { group } = this.declarations.placementOf(id);
      const first = this.firstFree(group, ends.get(group) ?? FIRST_ARRAY_BINDING[this.stage], count);
      this.arrayBindings.set(id, first);
      ends.set(group, first + count);
    }
  }

  private block({ id, name: given, storageClass, pointee }: Global): Pointer {
    const { declarations } = this;
    if (declarations.types.values.get(pointee).kind === 'array') unsupported('an array of uniform blocks');
    const whole = readLayout(declarations, pointee);
    if (whole.type.kind !== 'struct' || !declarations.annotations.has([pointee], Decoration.Block))
      refuse(`%${id} is not a block`);

    // naga puts each uniform in a block that has no name.
    const [only] = whole.parts.length === 1 && !declarations.annotations.memberName(pointee, 0) ? whole.parts : [];
    const unwraps = only?.type.kind === 'struct' && only.offset === 0;
    const named =
      only && given ? { ...whole, type: structType(`${given}Block`, [{ name: given, type: only.type }]) } : whole;
    const layout = unwraps ? only : named;
    const typeName = this.distinct(layout.type.name);
    const pointer = openBlock(layout, typeName, (type) => ({
      space: 'uniform',
      name: this.distinct(given ?? typeName[0]!.toLowerCase() + typeName.slice(1)),
      type,
      ...(storageClass === StorageClass.PushConstant
        ? { isPushConstant: true, placement: { group: 0, binding: this.firstFree(0, PUSH_CONSTANT_BINDING, 1) } }
        : { placement: declarations.placementOf(id) }),
    }));
    return computedPointer(whole.type, (builder, index) => (unwraps ? pointer : pointer.part(builder, index)));
  }

  private buffer({ id, name, pointee }: Global): Pointer {
    const { annotations, types } = this.declarations;
    if (types.inBuffer(pointee).kind !== 'struct') unsupported('an array of storage buffers');
    if (this.outside) return borrowBuffer(this.outside, types.inBuffer(pointee) as StructType);
    const layout = readLayout(this.declarations, pointee);
    const isReadOnly = (target: readonly number[]): boolean => annotations.has(target, Decoration.NonWritable);
    const placement = this.declarations.placementOf(id);
    return openBuffer(layout, {
      name: this.distinct(name ?? layout.type.name),
      isWritable: !isReadOnly([id]) && !layout.parts.every((_, member) => isReadOnly([pointee, member])),
      placement,
      unit: placement.binding,
    });
  }

  /** The start of a run of bindings that the module does not declare. */
  private firstFree(group: number, lowest: number, count: number): number {
    const { annotations, globals } = this.declarations;
    return [...globals.values()]
      .filter(({ id }) => annotations.has([id], Decoration.Binding))
      .map(({ id }) => this.declarations.placementOf(id))
      .filter((taken) => taken.group === group)
      .toSorted((a, b) => a.binding - b.binding)
      .reduce((first, { binding }) => (binding >= first && binding < first + count ? binding + 1 : first), lowest);
  }

  /** Later stages tell resources apart by their names. */
  private distinct(wanted: string): string {
    let name = wanted;
    for (let suffix = 2; this.names.has(name); suffix++) name = `${wanted}${suffix}`;
    this.names.add(name);
    return name;
  }
}

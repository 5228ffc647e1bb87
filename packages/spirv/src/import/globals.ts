/** Global variables. Each is declared when it is first used, so an unused one cannot cause an error. */

import type { Stage } from '@mordant/format';
import { structType, type Builder, type LocalVariable, type Placement, type Type, type Variable } from '@mordant/ir';
import { Decoration, StorageClass } from '../grammar.js';
import type { Declarations, Global, Handle } from '../read/declarations.js';
import { readLayout } from '../read/layouts.js';
import type { Pointer } from '../read/pointers.js';
import { refuse, unsupported } from '../read/stream.js';
import type { HandleType } from '../read/types.js';
import { openBlock } from './blocks.js';
import { StageInterface } from './interface.js';
import { openBuffer, openWorkgroupMemory } from './memory.js';
import { computedPointer, Location } from './pointers.js';

/** A stage cannot see the other's bindings, so both put push constants where neither is likely to have any. */
const PUSH_CONSTANT_BINDING = 127;

/** Lets the caller replace a module's global variables with its own, by name. */
export interface Outside {
  local(name: string, type: Type): LocalVariable | undefined;
  handle(name: string, type: HandleType): Handle;
}

export class Globals {
  readonly stageInterface: StageInterface;
  /** Variables that all functions share. Here they are locals of the entry point. */
  private readonly privates = new Map<Variable, number | undefined>();
  private readonly names = new Set<string>();
  private readonly elements = new Map<string, Handle>();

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
    if (this.stage !== 'compute') unsupported(`${feature} outside a kernel`);
  }

  /** The elements of an array take the bindings after its own. */
  handle({ id, name: given, pointee }: Global, element?: number): Handle {
    const key = `${id} ${element}`;
    if (!this.elements.has(key)) {
      const type = this.declarations.types.handles.get(pointee);
      const { group, binding } = this.declarations.placementOf(id);
      const name = [given ?? `${type.image || type.storage ? 'texture' : 'sampler'}${group}_${binding}`, element ?? []]
        .flat()
        .join('_');
      this.elements.set(
        key,
        this.outside?.handle(name, type) ??
          this.declareHandle(name, type, { group, binding: binding + (element ?? 0) }),
      );
    }
    return this.elements.get(key)!;
  }

  /** Both halves of a combined sampler keep its binding, which Vulkan allows. */
  private declareHandle(
    name: string,
    { image, storage, hasSampler, isLine }: HandleType,
    placement: Placement,
  ): Handle {
    if (storage) {
      this.requireKernel('a storage image');
      const declared = { name: this.distinct(name), ...storage, placement, unit: placement.binding };
      return { storage: { space: 'image', access: 'read-write', ...declared }, isLine };
    }
    return {
      isLine,
      texture: image && { name: this.distinct(name), ...image, placement },
      sampler: hasSampler ? { name: this.distinct(image ? `${name}Sampler` : name), placement } : undefined,
    };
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
        ? { isPushConstant: true, placement: this.placeOfPushConstants() }
        : { placement: declarations.placementOf(id) }),
    }));
    return computedPointer(whole.type, (builder, index) => (unwraps ? pointer : pointer.part(builder, index)));
  }

  private buffer({ id, name, pointee }: Global): Pointer {
    const { annotations, types } = this.declarations;
    if (types.inBuffer(pointee).kind !== 'struct') unsupported('an array of storage buffers');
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

  private placeOfPushConstants(): Placement {
    const { annotations, globals } = this.declarations;
    const taken = [...globals.values()]
      .filter(({ id }) => annotations.has([id], Decoration.Binding))
      .map(({ id }) => this.declarations.placementOf(id));
    const bindings = new Set(taken.filter(({ group }) => group === 0).map(({ binding }) => binding));
    let binding = PUSH_CONSTANT_BINDING;
    while (bindings.has(binding)) binding++;
    return { group: 0, binding };
  }

  /** Later stages tell resources apart by their names. */
  private distinct(wanted: string): string {
    let name = wanted;
    for (let suffix = 2; this.names.has(name); suffix++) name = `${wanted}${suffix}`;
    this.names.add(name);
    return name;
  }
}

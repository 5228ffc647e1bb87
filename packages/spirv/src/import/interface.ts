/** A stage's inputs and outputs. The IR has only vectors there, and writes each output once, at the end. */

import type { Stage } from '@mordant/format';
import {
  BOOL,
  F32,
  indexConstant,
  partCount,
  partType,
  partTypes,
  times,
  U32,
  VEC4,
  vectorType,
  walk,
  type Builder,
  type BuiltinVariable,
  type LocalVariable,
  type Origin,
  type StageVariable,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { Decoration, StorageClass } from '../grammar.js';
import type { Declarations, Global } from '../read/declarations.js';
import { withSign } from '../read/images.js';
import type { Pointer } from '../read/pointers.js';
import { builtinAt, qualifiersAt } from '../read/stage-variables.js';
import { refuse, unsupported } from '../read/stream.js';
import { computedPointer, Location } from './pointers.js';

const BUILTINS: Record<BuiltinVariable, readonly [Stage, StageVariable['space'], Type]> = {
  position: ['vertex', 'output', vectorType('f32', 4)],
  pointSize: ['vertex', 'output', F32],
  vertexIndex: ['vertex', 'input', U32],
  instanceIndex: ['vertex', 'input', U32],
  baseVertex: ['vertex', 'input', U32],
  baseInstance: ['vertex', 'input', U32],
  fragCoord: ['fragment', 'input', vectorType('f32', 4)],
  pointCoord: ['fragment', 'input', vectorType('f32', 2)],
  frontFacing: ['fragment', 'input', BOOL],
  fragDepth: ['fragment', 'output', F32],
  globalId: ['compute', 'input', vectorType('u32', 3)],
  localId: ['compute', 'input', vectorType('u32', 3)],
  localIndex: ['compute', 'input', U32],
  workgroupId: ['compute', 'input', vectorType('u32', 3)],
  workgroupCount: ['compute', 'input', vectorType('u32', 3)],
};

/** Far more than any platform has. */
const MAX_LOCATIONS = 256;

type Target = readonly number[];

/** One vector of a variable in the source, and the path to it. */
interface Leaf {
  readonly variable: StageVariable;
  readonly path: readonly Value[];
}

export class StageInterface {
  /** The locals that stand in for outputs, and for inputs that are not plain vectors. */
  readonly standIns = new Map<LocalVariable, readonly Leaf[]>();
  private readonly slots = new Set<string>();
  /** A subpass input needs it, whether or not the source declares it. */
  readonly fragCoord: StageVariable = { space: 'input', name: 'fragCoord', type: VEC4, slot: 'fragCoord' };

  constructor(
    private readonly declarations: Declarations,
    private readonly stage: Stage,
  ) {}

  open({ id, name, storageClass, pointee }: Global): Pointer {
    const { annotations, types } = this.declarations;
    const space = storageClass === StorageClass.Input ? 'input' : 'output';
    const type = types.values.get(pointee);
    if (annotations.has([id], Decoration.BuiltIn)) return this.builtin(space, [id], type);
    if (type.kind !== 'struct' || !annotations.has([pointee, 0], Decoration.BuiltIn))
      return this.pointerTo(type, this.locatedLeaves(space, id, pointee, name));
    // `gl_PerVertex` declares members that few shaders touch.
    const members: Pointer[] = [];
    return computedPointer(
      type,
      (_, __, index) => (members[index] ??= this.builtin(space, [pointee, index], partType(type, index))),
    );
  }

  loadInputs(builder: Builder): void {
    for (const [local, leaves] of this.standIns) {
      const pending = leaves.toReversed();
      const assemble = (type: Type): Value =>
        type.kind === 'vector'
          ? withSign(builder, builder.load(pending.pop()!.variable), type.scalar)
          : builder.construct(type, partTypes(type).map(assemble));
      if (leaves[0]!.variable.space === 'input') builder.store(local, assemble(local.type));
    }
  }

  /** Each store gets the source line that last wrote the output, so that an error in it is reported there. */
  storeOutputs(builder: Builder): void {
    const { origins } = builder;
    const written = new Map<Variable, readonly Origin[]>();
    walk(builder.instructions, (store) => store.op === 'store' && written.set(store.variable, store.origins));
    for (const [local, leaves] of this.standIns) {
      builder.origins = written.get(local) ?? origins;
      for (const { variable, path } of leaves)
        if (variable.space === 'output') builder.store(variable, builder.load(local, path));
    }
  }

  private builtin(space: StageVariable['space'], target: Target, given: Type): Pointer {
    const { annotations } = this.declarations;
    const slot = builtinAt(annotations, target) ?? refuse('a block mixes built-in and other members');
    const [stage, direction, type] = BUILTINS[slot];
    const isSigned = type === U32 && given === vectorType('i32', 1);
    if (stage !== this.stage || direction !== space || (given !== type && !isSigned))
      refuse(`${slot} is declared wrongly`);
    const invariant = space === 'output' && qualifiersAt(annotations, [target]).invariant === true;
    const variable = slot === 'fragCoord' ? this.fragCoord : { space, name: slot, type, slot, invariant };
    return this.pointerTo(given, [{ variable, path: [] }]);
  }

  private pointerTo(type: Type, leaves: readonly Leaf[]): Pointer {
    for (const {
      variable: { space, slot },
    } of leaves) {
      if (this.slots.has(`${space} ${slot}`)) refuse(`two of its ${space}s are at ${slot}`);
      this.slots.add(`${space} ${slot}`);
    }
    const { variable } = leaves[0]!;
    if (variable.space === 'input' && variable.type === type) return new Location(variable);
    const local: LocalVariable = { space: 'local', name: variable.space === 'input' ? 'inputs' : 'result', type };
    this.standIns.set(local, leaves);
    return new Location(local);
  }

  /** Matrices, arrays and structs take a location for each vector. */
  private locatedLeaves(space: StageVariable['space'], id: number, typeId: number, name: string | undefined): Leaf[] {
    const { annotations, types } = this.declarations;
    const isVarying = (space === 'input') === (this.stage === 'fragment');
    const leaves: Leaf[] = [];
    let location: number | undefined;
    const visit = (
      type: Type,
      partId: number,
      words: readonly string[],
      path: readonly Value[],
      targets: readonly Target[],
    ): void => {
      if (type.kind === 'vector') {
        const slot = location ?? refuse(`\`${words.join('.')}\` has no location`);
        if (slot >= MAX_LOCATIONS) unsupported(`a location past ${MAX_LOCATIONS - 1}`);
        if (type.scalar === 'bool') refuse('a bool is passed between stages');
        const { flat, linear, centroid } = qualifiersAt(annotations, isVarying ? targets : []);
        const interpolation = flat || (isVarying && type.scalar !== 'f32') ? { flat: true } : { linear, centroid };
        const invariant = space === 'output' && qualifiersAt(annotations, targets).invariant === true;
        leaves.push({
          variable: {
            space,
            name: words.join('_') || this.defaultName(space, slot),
            type,
            slot,
            invariant,
            ...interpolation,
          },
          path,
        });
        return void (location = slot + 1);
      }
      return void times(partCount(type), (index) => {
        const member = type.kind === 'struct' ? [partId, index] : undefined;
        location = (member && annotations.decoration(member, Decoration.Location)) ?? location;
        const word = type.kind === 'struct' ? type.members[index]!.name : String(index);
        const inner = types.parts.find(partId)?.[member ? index : 0] ?? 0;
        visit(
          partType(type, index),
          inner,
          [...words, word],
          [...path, indexConstant(index)],
          member ? [...targets, member] : targets,
        );
      });
    };
    location = annotations.decoration([id], Decoration.Location);
    visit(types.values.get(typeId), typeId, name ? [name] : [], [], [[id]]);
    return leaves.length > 0 ? leaves : refuse('an input or output holds nothing');
  }

  /** GL links stages by name, so a varying that has none is named for its location in both. */
  private defaultName(space: StageVariable['space'], location: number): string {
    const names =
      this.stage === 'vertex' ? { input: 'attribute', output: 'varying' } : { input: 'varying', output: 'color' };
    return `${names[space]}${location}`;
  }
}

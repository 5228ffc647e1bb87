/** Ids for everything outside functions. Each thing is declared when it is first asked for. */

import { floatToBits } from '@mordant/format';
import {
  appendBits,
  constant,
  getOrInsert,
  isScalar,
  offsetOfPart,
  partsOfConstant,
  partType,
  scalarOf,
  sizeOf,
  STORAGE_FORMATS,
  strideOf,
  TupleMap,
  U32,
  UNSIZED,
  vectorType,
  type Constant,
  type Memory,
  type Placement,
  type Sampler,
  type StageVariable,
  type StorageBuffer,
  type StorageTexture,
  type StructType,
  type Texture,
  type Type,
  type UniformBlock,
  type Variable,
} from '@mordant/ir';
import { encodeString } from '../binary.js';
import {
  BUILTIN_VARIABLES,
  Decoration,
  Dim,
  IMAGE_FORMATS,
  IMAGE_SHAPES,
  ImageUse,
  Op,
  StorageClass,
} from '../grammar.js';
import { Section } from './section.js';

const STORAGE_CLASSES = {
  local: StorageClass.Function,
  input: StorageClass.Input,
  output: StorageClass.Output,
  uniform: StorageClass.Uniform,
  loose: StorageClass.UniformConstant,
  workgroup: StorageClass.Workgroup,
  buffer: StorageClass.Uniform,
  image: StorageClass.UniformConstant,
} satisfies Record<(Variable | Memory)['space'], number>;

export const storageClassOf = (variable: Variable | Memory): number =>
  variable.space === 'uniform' && variable.isPushConstant ? StorageClass.PushConstant : STORAGE_CLASSES[variable.space];

export class Declarations {
  readonly names = new Section();
  readonly decorations = new Section();
  readonly globals = new Section();
  /** One past the highest id. */
  bound = 1;
  private readonly ids = new Map<object, number>();
  private readonly laidOutIds = new Map<Type, number>();
  private readonly idsByOperands = new TupleMap<number>();

  /** Without `hasSubpass`, a subpass input is written as the texture that the printers make of it. */
  constructor(private readonly hasSubpass: boolean) {}

  isSubpassInput({ subpass }: Texture): boolean {
    return this.hasSubpass && subpass !== undefined;
  }

  newId(name?: string): number {
    const id = this.bound++;
    if (name !== undefined) this.names.add(Op.Name, encodeString(name, [id]));
    return id;
  }

  type(type: Type): number {
    return (
      this.ids.get(type) ??
      this.remember(
        type,
        this.declareType(type, (part) => this.type(part)),
      )
    );
  }

  /** A type that SPIR-V identifies by its operands alone, so that declaring it twice is an error. */
  structural(opcode: number, operands: readonly number[]): number {
    const key = [opcode, ...operands];
    return this.idsByOperands.get(key) ?? this.idsByOperands.add(key, this.declare(opcode, operands));
  }

  pointer(storageClass: number, pointee: number): number {
    return this.structural(Op.TypePointer, [storageClass, pointee]);
  }

  image(texture: Texture): number {
    const { dimension, depth, scalar } = texture;
    const [dim, arrayed] = IMAGE_SHAPES[dimension];
    const [multisampled, sampled, format] = [0, ImageUse.Sampled, 0];
    const texel = this.type(vectorType(scalar ?? 'f32', 1));
    if (this.isSubpassInput(texture))
      return this.structural(Op.TypeImage, [texel, Dim.SubpassData, 0, 0, multisampled, ImageUse.Storage, format]);
    return this.structural(Op.TypeImage, [texel, dim, Number(depth), arrayed, multisampled, sampled, format]);
  }

  storageImage({ dimension, format }: StorageTexture): number {
    const [dim, arrayed] = IMAGE_SHAPES[dimension];
    const texel = this.type(vectorType(STORAGE_FORMATS[format].scalar, 1));
    return this.structural(Op.TypeImage, [texel, dim, 0, arrayed, 0, ImageUse.Storage, IMAGE_FORMATS[format]]);
  }

  constant(value: Constant): number {
    const type = this.type(value.type);
    const key = appendBits([Op.Constant, type], value.components);
    return this.idsByOperands.get(key) ?? this.idsByOperands.add(key, this.declareConstant(value, type));
  }

  /** The id of a global that has been declared. */
  global(resource: Variable | Memory | Texture | Sampler): number {
    return this.ids.get(resource)!;
  }

  declareStageVariable(variable: StageVariable): number {
    const { slot, flat, invariant, linear, centroid } = variable;
    const id = this.declareGlobal(variable, storageClassOf(variable), this.type(variable.type));
    if (typeof slot === 'number') this.decorate(id, Decoration.Location, slot);
    else this.decorate(id, Decoration.BuiltIn, BUILTIN_VARIABLES[slot]);
    if (flat) this.decorate(id, Decoration.Flat);
    if (linear) this.decorate(id, Decoration.NoPerspective);
    if (centroid) this.decorate(id, Decoration.Centroid);
    // Vulkan would need a subpass for this, so such a module goes only to the printers.
    if (variable.fetched) this.decorate(id, Decoration.InputAttachmentIndex, slot as number);
    if (invariant) this.decorate(id, Decoration.Invariant);
    return id;
  }

  declareBlock(block: UniformBlock): void {
    const type = this.declareLaidOut(block.type);
    this.decorate(type, Decoration.Block);
    const id = this.declareGlobal(block, storageClassOf(block), type);
    if (!block.isPushConstant) this.place(id, block.placement);
  }

  declareTexture(texture: Texture): void {
    const id = this.declareGlobal(texture, StorageClass.UniformConstant, this.image(texture));
    this.place(id, texture.placement);
    if (texture.subpass) this.decorate(id, Decoration.InputAttachmentIndex, texture.subpass.index);
  }

  declareSampler(sampler: Sampler): void {
    this.place(
      this.declareGlobal(sampler, StorageClass.UniformConstant, this.structural(Op.TypeSampler, [])),
      sampler.placement,
    );
  }

  /** In Vulkan, a barrier makes writes to storage visible only if the storage is `Coherent`. */
  declareMemory(memory: Memory, isCoherent: boolean): void {
    if (memory.space === 'workgroup')
      return void this.declareGlobal(memory, StorageClass.Workgroup, this.type(memory.type));
    const type = memory.space === 'image' ? this.storageImage(memory) : this.declareBufferBlock(memory, isCoherent);
    const id = this.declareGlobal(memory, storageClassOf(memory), type);
    if (memory.space === 'image' && memory.access !== 'read-write')
      this.decorate(id, memory.access === 'write' ? Decoration.NonReadable : Decoration.NonWritable);
    if (memory.space === 'image' && memory.access !== 'read' && isCoherent) this.decorate(id, Decoration.Coherent);
    return this.place(id, memory.placement);
  }

  /** A struct around the array, as SPIR-V 1.0 has it. */
  private declareBufferBlock(
    { name, type: { element, length }, isWritable }: StorageBuffer,
    isCoherent: boolean,
  ): number {
    const items =
      length === UNSIZED
        ? this.declare(Op.TypeRuntimeArray, [this.type(element)])
        : this.declare(Op.TypeArray, [this.type(element), this.constant(constant(U32, [length]))]);
    this.decorate(items, Decoration.ArrayStride, sizeOf(element));
    const block = this.declare(Op.TypeStruct, [items], `${name}Buffer`);
    this.names.add(Op.MemberName, encodeString('items', [block, 0]));
    this.decorate(block, Decoration.BufferBlock);
    this.decorations.add(Op.MemberDecorate, [block, 0, Decoration.Offset, 0]);
    if (!isWritable) this.decorations.add(Op.MemberDecorate, [block, 0, Decoration.NonWritable]);
    else if (isCoherent) this.decorations.add(Op.MemberDecorate, [block, 0, Decoration.Coherent]);
    return block;
  }

  private declareGlobal(resource: Variable | Memory | Texture | Sampler, storageClass: number, type: number): number {
    const pointer = this.pointer(storageClass, type);
    const id = this.newId(resource.name);
    this.globals.add(Op.Variable, [pointer, id, storageClass]);
    return this.remember(resource, id);
  }

  private place(id: number, placement: Placement | undefined): void {
    if (!placement) throw new Error('A resource reached the SPIR-V writer without a binding.');
    this.decorate(id, Decoration.DescriptorSet, placement.group);
    this.decorate(id, Decoration.Binding, placement.binding);
  }

  private declareType(type: Type, idOfPart: (part: Type) => number): number {
    switch (type.kind) {
      case 'void':
        return this.declare(Op.TypeVoid, []);
      case 'matrix':
        return this.declare(Op.TypeMatrix, [this.type(partType(type, 0)), type.columns]);
      case 'array':
        return this.declare(Op.TypeArray, [idOfPart(type.element), this.constant(constant(U32, [type.length]))]);
      case 'struct': {
        const id = this.declare(
          Op.TypeStruct,
          type.members.map((member) => idOfPart(member.type)),
          type.name,
        );
        type.members.forEach(({ name }, index) => this.names.add(Op.MemberName, encodeString(name, [id, index])));
        return id;
      }
      case 'vector':
        if (type.size > 1) return this.declare(Op.TypeVector, [this.type(partType(type, 0)), type.size]);
        if (type.scalar === 'bool') return this.declare(Op.TypeBool, []);
        return type.scalar === 'f32'
          ? this.declare(Op.TypeFloat, [32])
          : this.declare(Op.TypeInt, [32, Number(type.scalar === 'i32')]);
    }
  }

  /** Vulkan forbids offsets and strides on the types of locals, so a block's aggregates are types of their own. */
  private laidOut(type: Type): number {
    if (type.kind !== 'array' && type.kind !== 'struct') return this.type(type);
    return getOrInsert(this.laidOutIds, type, () => this.declareLaidOut(type));
  }

  private declareLaidOut(type: Type): number {
    const id = this.declareType(type, (part) => this.laidOut(part));
    if (type.kind === 'struct') this.decorateMembers(id, type);
    else this.decorate(id, Decoration.ArrayStride, strideOf(type));
    return id;
  }

  private decorateMembers(id: number, type: StructType): void {
    type.members.forEach((member, index) => {
      this.decorations.add(Op.MemberDecorate, [id, index, Decoration.Offset, offsetOfPart(type, index)]);
      let innermost = member.type;
      while (innermost.kind === 'array') innermost = innermost.element;
      if (innermost.kind !== 'matrix') return;
      this.decorations.add(Op.MemberDecorate, [id, index, Decoration.ColMajor]);
      this.decorations.add(Op.MemberDecorate, [id, index, Decoration.MatrixStride, strideOf(innermost)]);
    });
  }

  private declareConstant(value: Constant, type: number): number {
    const parts = partsOfConstant(value).map((part) => this.constant(part));
    const id = this.newId();
    const number = value.components[0]!;
    const scalar = scalarOf(value.type);
    if (!isScalar(value.type)) this.globals.add(Op.ConstantComposite, [type, id, ...parts]);
    else if (scalar === 'bool') this.globals.add(number ? Op.ConstantTrue : Op.ConstantFalse, [type, id]);
    else this.globals.add(Op.Constant, [type, id, (scalar === 'f32' ? floatToBits(number) : number) | 0]);
    return id;
  }

  private declare(opcode: number, operands: readonly number[], name?: string): number {
    const id = this.newId(name);
    this.globals.add(opcode, [id, ...operands]);
    return id;
  }

  decorate(id: number, ...decoration: number[]): void {
    this.decorations.add(Op.Decorate, [id, ...decoration]);
  }

  private remember(thing: object, id: number): number {
    this.ids.set(thing, id);
    return id;
  }
}

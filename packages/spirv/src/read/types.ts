import {
  arrayType,
  BOOL,
  componentCount,
  F32,
  I32,
  isScalar,
  matrixType,
  MAX_COMPONENTS,
  MAX_MEMBERS,
  scalarOf,
  STORAGE_FORMATS,
  structType,
  U32,
  UNSIZED,
  vectorType,
  VOID,
  type StorageTexture,
  type Texture,
  type Type,
} from '@mordant/ir';
import { Dim, IMAGE_FORMATS, IMAGE_SHAPES, ImageUse, Op } from '../grammar.js';
import type { Annotations } from './annotations.js';
import { nameOfOperation, NO_FORMAT, OTHER_IMAGES, OTHER_STORAGE_CLASSES } from './features.js';
import { IdTable, keyOf, refuse, unsupported, type RawInstruction, type SpirvError } from './stream.js';

/** A texture, a sampler or both in one; with `lengths`, an array of them. */
export interface HandleType {
  readonly image?: Pick<Texture, 'dimension' | 'depth' | 'scalar'>;
  readonly storage?: Pick<StorageTexture, 'dimension' | 'format'>;
  readonly hasSampler: boolean;
  readonly isLine?: boolean;
  readonly isSubpass?: boolean;
  /** The outermost dimension comes first. */
  readonly lengths?: readonly number[];
}

/** The deepest nesting of arrays and structs. WebGL allows four levels of structs. */
const MAX_TYPE_DEPTH = 16;

const MAX_BUFFER_WORDS = 2 ** 25;

export class Types {
  /** The types of values, which have no layout. */
  readonly values: IdTable<Type>;
  readonly handles: IdTable<HandleType>;
  readonly pointers: IdTable<{ readonly storageClass: number; readonly pointee: number }>;
  /** The ids of an aggregate's members, or of its one element or column. */
  readonly parts = new IdTable<readonly number[]>('an aggregate');
  /** Types that are too large for a value, or have no fixed length. Only a buffer can hold one. */
  private readonly oversized = new IdTable<Type>('a type');
  /** The width of the scalars, vectors and matrices that have less than 32 bits. */
  private readonly widths = new IdTable<number>('a narrow type');
  private readonly depths = new IdTable<number>('an aggregate');

  constructor(
    private readonly annotations: Annotations,
    faults: ReadonlyMap<number | undefined, SpirvError>,
    private readonly lengthOf: (constant: number | undefined) => number,
    private readonly isLimited: boolean,
  ) {
    this.values = new IdTable('a type', faults);
    this.handles = new IdTable('an image or sampler type', faults);
    this.pointers = new IdTable('a pointer type', faults);
  }

  read({ opcode, operands: [id = 0, ...operands] }: RawInstruction): void {
    const [first = 0, second = 0] = operands;
    const inner = opcode === Op.TypeArray || opcode === Op.TypeRuntimeArray ? this.handles.find(first) : undefined;
    if (inner)
      return this.handles.set(id, {
        ...inner,
        lengths: [opcode === Op.TypeArray ? this.fixedLength(second) : UNSIZED, ...(inner.lengths ?? [])],
      });
    switch (opcode) {
      case Op.TypeFunction:
        return undefined;
      case Op.TypePointer:
        if (first in OTHER_STORAGE_CLASSES) unsupported(OTHER_STORAGE_CLASSES[first]!);
        return this.pointers.set(id, { storageClass: first, pointee: second });
      case Op.TypeSampler:
        return this.handles.set(id, { hasSampler: true });
      case Op.TypeSampledImage:
        return this.handles.set(id, { ...this.handles.get(first), hasSampler: true });
      case Op.TypeImage:
        return this.handles.set(id, this.readImage(operands));
      default:
        return this.values.set(id, this.readValueType(opcode, id, operands));
    }
  }

  bitsOf(id: number | undefined): number {
    return this.widths.find(id) ?? 32;
  }

  inBuffer(id: number | undefined): Type {
    return this.oversized.find(id) ?? this.values.get(id);
  }

  pointeeOf(pointerType: number | undefined): Type {
    return this.values.get(this.pointers.get(pointerType).pointee);
  }

  private readImage([texel, dim = 0, depth, arrayed, multisampled, use, format]: readonly number[]): HandleType {
    const [isLine, isSubpass] = [dim === Dim.Line, dim === Dim.SubpassData];
    const dimension =
      keyOf(IMAGE_SHAPES, (shape) => shape[0] === (isLine || isSubpass ? Dim.Plane : dim) && shape[1] === arrayed) ??
      unsupported(OTHER_IMAGES[dim] ?? `an image of dimension ${dim}`);
    if (multisampled) unsupported('a multisampled texture');
    const scalar = scalarOf(this.values.get(texel));
    if (!isScalar(this.values.get(texel)) || scalar === 'bool') refuse('an image does not hold numbers');
    const image = { dimension, depth: depth === 1 && !isSubpass, ...(scalar !== 'f32' && { scalar }) };
    if (use !== ImageUse.Storage || isSubpass) return { image, hasSampler: false, isLine, isSubpass };
    if (dimension === 'cube' || dimension === 'cube-array') unsupported('a storage image that is a cube');
    const known =
      keyOf(IMAGE_FORMATS, (number) => number === format) ??
      unsupported(format ? 'a format of storage image that some targets lack' : NO_FORMAT);
    if (STORAGE_FORMATS[known].scalar !== scalar) refuse(`an image of ${scalar} has the format ${known}`);
    return { storage: { dimension, format: known }, hasSampler: false, isLine };
  }

  private readValueType(opcode: number, id: number, operands: readonly number[]): Type {
    const [first = 0, second = 0] = operands;
    if ((opcode === Op.TypeInt || opcode === Op.TypeFloat) && first !== 32) {
      // A second operand gives a float an encoding other than IEEE's.
      const isKnown = opcode === Op.TypeInt ? first === 8 || first === 16 : first === 16 && operands.length === 1;
      this.widths.set(id, isKnown ? first : unsupported(first === 16 ? '`bfloat16`' : `${first}-bit numbers`));
    }
    if ((opcode === Op.TypeVector || opcode === Op.TypeMatrix) && this.widths.find(first))
      this.widths.set(id, this.bitsOf(first));
    if ((opcode === Op.TypeVector || opcode === Op.TypeMatrix) && (second < 2 || second > 4))
      refuse(`%${id} has ${second} parts`);
    switch (opcode) {
      case Op.TypeVoid:
        return VOID;
      case Op.TypeBool:
        return BOOL;
      case Op.TypeInt:
        return second === 1 ? I32 : U32;
      case Op.TypeFloat:
        return F32;
      case Op.TypeVector:
        return isScalar(this.values.get(first))
          ? vectorType(scalarOf(this.values.get(first)), second)
          : refuse(`%${id} is not made of scalars`);
      case Op.TypeMatrix: {
        const column = this.values.get(first);
        const isColumn = column.kind === 'vector' && column.scalar === 'f32' && column.size > 1;
        return isColumn ? matrixType(second, column.size) : refuse(`%${id} is not made of columns`);
      }
      case Op.TypeArray:
        return this.aggregate(id, [first], ([element]) => arrayType(element!, this.fixedLength(second)));
      case Op.TypeRuntimeArray:
        return this.aggregate(id, [first], ([element]) => arrayType(element!, UNSIZED));
      case Op.TypeStruct:
        return this.aggregate(id, operands, (types) => this.struct(id, types));
      default:
        return unsupported(nameOfOperation(opcode));
    }
  }

  private fixedLength(constant: number): number {
    const length = this.lengthOf(constant);
    return length >= 1 && Number.isInteger(length) ? length : refuse('an array holds nothing');
  }

  private struct(id: number, types: readonly Type[]): Type {
    const { annotations } = this;
    const members = types.map((type, index) => ({ name: annotations.memberName(id, index) ?? `member${index}`, type }));
    return structType(annotations.names.find(id) ?? 'Struct', members);
  }

  private aggregate(id: number, parts: readonly number[], make: (types: Type[]) => Type): Type {
    if (parts.some((part) => this.handles.find(part))) unsupported('a texture inside a struct');
    if (parts.some((part) => this.pointers.find(part))) unsupported('a pointer inside a struct or array');
    const type = make(parts.map((part) => this.inBuffer(part)));
    this.parts.set(id, parts);
    if (this.isLimited) this.checkSize(id, parts, type);
    return type;
  }

  private checkSize(id: number, parts: readonly number[], type: Type): void {
    if (parts.length > MAX_MEMBERS) unsupported(`a struct of more than ${MAX_MEMBERS} members`);
    const depth = 1 + Math.max(...parts.map((part) => this.depths.find(part) ?? 0));
    if (depth > MAX_TYPE_DEPTH) unsupported(`types that nest more than ${MAX_TYPE_DEPTH} deep`);
    const count = componentCount(type);
    if (parts.length === 0 || parts.some((part) => this.inBuffer(part) === VOID)) refuse(`%${id} holds nothing`);
    const isOpen = (part: Type): boolean => part.kind === 'array' && part.length === UNSIZED;
    this.depths.set(id, depth);
    if (count <= MAX_COMPONENTS && !isOpen(type) && !parts.some((part) => this.oversized.find(part))) return;
    if (count <= MAX_BUFFER_WORDS) this.oversized.set(id, type);
    unsupported(
      count > MAX_COMPONENTS
        ? `an array or struct of more than ${MAX_COMPONENTS} numbers`
        : 'an array of no fixed length',
    );
  }
}

/** Everything before the first function, and what each id stands for. */

import { bitsToFloat, halfBitsToFloat, type StorageAccess } from '@mordant/format';
import {
  BOOL,
  componentCount,
  concatMap,
  constant,
  F32,
  I32,
  isScalar,
  partTypes,
  sameItems,
  U32,
  type Placement,
  type Sampler,
  type StorageTexture,
  type Texture,
  type Type,
  type Value,
} from '@mordant/ir';
import { Decoration, Op } from '../grammar.js';
import { Annotations } from './annotations.js';
import type { Pointer } from './pointers.js';
import { IdTable, refuse, type RawInstruction, type SpirvError } from './stream.js';
import { Types } from './types.js';

/** A texture, a sampler or both. They are not values in the IR: a read names them directly. */
export interface Handle {
  readonly texture?: Texture | undefined;
  readonly sampler?: Sampler | undefined;
  /** Only a depth texture of the DSL has one. It reads without comparing. */
  readonly rawSampler?: Sampler | undefined;
  readonly storage?: StorageTexture | undefined;
  /** The source has it in one dimension. Here it is 2D, and one texel high. */
  readonly isLine?: boolean | undefined;
  /** For an array of them, and for its element at a computed `index`. */
  readonly elements?: { readonly length: number; at(position: number): Handle };
  readonly index?: Value;
}

export interface Global {
  readonly id: number;
  readonly name: string | undefined;
  readonly storageClass: number;
  /** The id of its type. */
  readonly pointee: number;
  readonly initialiser: number | undefined;
}

const [FIRST_TYPE, LAST_TYPE] = [19, 39];

/** Cooperative matrices, ray queries and acceleration structures. */
const LATER_TYPES = [4456, 4472, 5341, 5358];

export const declaresType = (opcode: number): boolean =>
  (opcode >= FIRST_TYPE && opcode <= LAST_TYPE) || LATER_TYPES.includes(opcode);

export class Declarations {
  /** Why an id could not be declared. */
  readonly faults = new Map<number | undefined, SpirvError>();
  readonly values = new IdTable<Value>('a value', this.faults);
  readonly pointers = new IdTable<Pointer>('a pointer', this.faults);
  readonly handles = new IdTable<Handle>('a texture or sampler', this.faults);
  readonly globals = new Map<number | undefined, Global>();
  readonly types: Types;

  /** The size of types is not limited in our own modules, since the compiler adds members to blocks. */
  constructor(
    readonly annotations = new Annotations(),
    { isLimited = false } = {},
  ) {
    this.types = new Types(annotations, this.faults, (id) => this.componentsOf(id)[0]!, isLimited);
  }

  /** Ignores an instruction that declares nothing. */
  read(instruction: RawInstruction): void {
    const { opcode, operands } = instruction;
    const [type, id = 0, third = 0] = operands;
    switch (opcode) {
      case Op.Name:
      case Op.MemberName:
      case Op.Decorate:
      case Op.MemberDecorate:
        return this.annotations.read(instruction);
      case Op.ConstantTrue:
      case Op.ConstantFalse:
        return this.values.set(id, constant(BOOL, [Number(opcode === Op.ConstantTrue)]));
      case Op.Constant:
        return this.values.set(id, scalarConstant(this.types.values.get(type), third, this.types.bitsOf(type)));
      case Op.ConstantComposite:
        return this.values.set(id, this.composite(this.types.values.get(type), operands.slice(2)));
      case Op.Variable: {
        const name = this.annotations.names.find(id);
        return void this.globals.set(id, { id, name, ...this.types.pointers.get(type), initialiser: operands[3] });
      }
      default:
        return declaresType(opcode) ? this.types.read(instruction) : undefined;
    }
  }

  placementOf(id: number): Placement {
    return {
      group: this.annotations.decoration([id], Decoration.DescriptorSet) ?? 0,
      binding: this.annotations.decoration([id], Decoration.Binding) ?? 0,
    };
  }

  accessOf(id: number): StorageAccess {
    if (this.annotations.has([id], Decoration.NonReadable)) return 'write';
    return this.annotations.has([id], Decoration.NonWritable) ? 'read' : 'read-write';
  }

  private composite(type: Type, ids: readonly number[]): Value {
    const given = ids.map((id) => this.values.get(id).type);
    if (isScalar(type) || !sameItems(given, partTypes(type))) refuse(`a constant ${type.name} has the wrong parts`);
    return constant(
      type,
      concatMap(ids, (id) => this.componentsOf(id)),
    );
  }

  private componentsOf(id: number | undefined): readonly number[] {
    const value = this.values.get(id);
    return value.op === 'constant' && componentCount(value.type) > 0
      ? value.components
      : refuse(`%${id} is not a constant`);
  }
}

function scalarConstant(type: Type, word: number, bits: number): Value {
  const high = word << (32 - bits);
  if (type === F32) return constant(type, [bits === 32 ? bitsToFloat(word) : halfBitsToFloat(word & 0xffff)]);
  if (type === I32) return constant(type, [high >> (32 - bits)]);
  return type === U32 ? constant(type, [high >>> (32 - bits)]) : refuse(`a number is given for ${type.name}`);
}

/** Everything before the first function: names, decorations, types, constants and globals. */

import {
  alignmentOf,
  arrayType,
  bitsToFloat,
  BOOL,
  componentCount,
  concatMap,
  constant,
  F32,
  I32,
  matrixType,
  roundUp,
  scalarOf,
  sizeOf,
  strideOf,
  structType,
  TupleMap,
  U32,
  vectorType,
  VOID,
  type Member,
  type Placement,
  type Sampler,
  type Stage,
  type StageVariable,
  type Texture,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { decodeString } from '../binary.js';
import { BUILTIN_VARIABLES, Decoration, EXECUTION_MODELS, IMAGE_SHAPES, Op, StorageClass } from '../grammar.js';
import { IdTable, keyOf, refuse, type RawInstruction } from './stream.js';

export interface Pointer {
  readonly variable: Variable;
  readonly path: readonly Value[];
}

/** A texture, a sampler or both. They are not values in the IR: a read names them directly. */
export interface Handle {
  readonly texture?: Texture | undefined;
  readonly sampler?: Sampler | undefined;
}

const IGNORED = new Set<number>([
  Op.Capability,
  Op.ExtInstImport,
  Op.MemoryModel,
  Op.ExecutionMode,
  Op.TypeFunction,
  Op.TypeSampledImage,
]);

export class Declarations {
  readonly types = new IdTable<Type>('a type');
  readonly values = new IdTable<Value>('a value');
  readonly pointers = new IdTable<Pointer>('a pointer');
  readonly handles = new IdTable<Handle>('a texture or sampler');
  readonly names = new IdTable<string>('named');
  entry: { readonly id: number; readonly stage: Stage } | undefined;
  private readonly pointees = new IdTable<number>('a pointer type');
  private readonly handleTypes = new IdTable<Pick<Texture, 'dimension' | 'depth'> | 'sampler'>(
    'an image or sampler type',
  );
  private readonly relaxed = new Set<number>();
  private readonly memberNames = new TupleMap<string>();
  /** By id and decoration, or by a struct's id, member and decoration. */
  private readonly decorations = new TupleMap<number>();

  read({ opcode, operands }: RawInstruction): void {
    const [first = 0, second = 0, third = 0] = operands;
    switch (opcode) {
      case Op.EntryPoint:
        if (this.entry) refuse('it has several entry points');
        this.entry = { id: second, stage: keyOf(EXECUTION_MODELS, (model) => model === first, 'stage') };
        return;
      case Op.Name:
        return this.names.set(first, decodeString(operands, 1));
      case Op.MemberName:
        return void this.memberNames.add([first, second], decodeString(operands, 2));
      case Op.Decorate:
        if (second === Decoration.RelaxedPrecision) return void this.relaxed.add(first);
        return void this.decorations.add([first, checkDecoration(second)], third);
      case Op.MemberDecorate:
        if (third === Decoration.MatrixStride && operands[3] !== 16) refuse('a matrix is not laid out as std140');
        return void this.decorations.add([first, second, checkDecoration(third)], operands[3] ?? 0);
      case Op.TypePointer:
        return this.pointees.set(first, third);
      case Op.TypeSampler:
        return this.handleTypes.set(first, 'sampler');
      case Op.TypeImage: {
        const dimension = keyOf(
          IMAGE_SHAPES,
          ([dim, arrayed]) => dim === third && arrayed === operands[4],
          'kind of image',
        );
        return this.handleTypes.set(first, { dimension, depth: operands[3] === 1 });
      }
      case Op.ConstantTrue:
      case Op.ConstantFalse:
        return this.values.set(second, constant(BOOL, [Number(opcode === Op.ConstantTrue)]));
      case Op.Constant:
        return this.values.set(second, scalarConstant(this.types.get(first), third));
      case Op.ConstantComposite:
        return this.values.set(
          second,
          constant(
            this.types.get(first),
            concatMap(operands.slice(2), (id) => this.componentsOf(id)),
          ),
        );
      case Op.Variable:
        return this.readGlobal(first, second, third);
      default:
        if (!IGNORED.has(opcode)) this.types.set(first, this.readType(opcode, operands));
    }
  }

  isRelaxed(id: number | undefined): boolean {
    return this.relaxed.has(id ?? 0);
  }

  pointeeOf(pointerType: number | undefined): Type {
    return this.types.get(this.pointees.get(pointerType));
  }

  private componentsOf(id: number | undefined): readonly number[] {
    const value = this.values.get(id);
    return value.op === 'constant' ? value.components : refuse(`%${id} is not a constant`);
  }

  private readType(opcode: number, [id = 0, ...operands]: readonly number[]): Type {
    const [first, second = 0] = operands;
    if ((opcode === Op.TypeInt || opcode === Op.TypeFloat) && first !== 32) refuse(`it has ${first}-bit numbers`);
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
        return vectorType(scalarOf(this.types.get(first)), second);
      case Op.TypeMatrix:
        return matrixType(second, componentCount(this.types.get(first)));
      case Op.TypeArray: {
        const type = arrayType(this.types.get(first), this.componentsOf(second)[0]!);
        const stride = this.decoration(id, Decoration.ArrayStride);
        return stride === undefined || stride === strideOf(type) ? type : refuse('an array is not laid out as std140');
      }
      case Op.TypeStruct:
        return structType(this.names.find(id) ?? 'Struct', this.readMembers(id, operands));
      default:
        return refuse(`opcode ${opcode} is not supported`);
    }
  }

  /** Keeps only the offsets that std140 would not give, so that a struct is one type in and out of a block. */
  private readMembers(struct: number, typeIds: readonly number[]): Member[] {
    let end = 0;
    return typeIds.map((typeId, index) => {
      const type = this.types.get(typeId);
      const name = this.memberNames.get([struct, index]) ?? `member${index}`;
      const natural = roundUp(end, alignmentOf(type));
      const offset = this.decorations.get([struct, index, Decoration.Offset]) ?? natural;
      end = offset + sizeOf(type);
      return offset === natural ? { name, type } : { name, type, offset };
    });
  }

  private readGlobal(pointerType: number, id: number, storageClass: number): void {
    const name = this.names.find(id) ?? 'unnamed';
    if (storageClass !== StorageClass.UniformConstant) {
      return this.pointers.set(id, {
        variable: this.readVariable(id, name, this.pointeeOf(pointerType), storageClass),
        path: [],
      });
    }
    const shape = this.handleTypes.get(this.pointees.get(pointerType));
    const placement = this.placementOf(id);
    this.handles.set(
      id,
      shape === 'sampler' ? { sampler: { name, placement } } : { texture: { name, ...shape, placement } },
    );
  }

  private readVariable(id: number, name: string, type: Type, storageClass: number): Variable {
    if (storageClass === StorageClass.Uniform && type.kind === 'struct') {
      return { space: 'uniform', name, type, placement: this.placementOf(id) };
    }
    if (storageClass !== StorageClass.Input && storageClass !== StorageClass.Output)
      refuse(`storage class ${storageClass} is not supported`);
    const builtin = this.decoration(id, Decoration.BuiltIn);
    const slot: StageVariable['slot'] =
      this.decoration(id, Decoration.Location) ??
      keyOf(BUILTIN_VARIABLES, (number) => number === builtin, 'built-in variable');
    const flat = this.decoration(id, Decoration.Flat) !== undefined;
    const invariant = this.decoration(id, Decoration.Invariant) !== undefined;
    return { space: storageClass === StorageClass.Input ? 'input' : 'output', name, type, slot, flat, invariant };
  }

  private placementOf(id: number): Placement {
    return {
      group: this.decoration(id, Decoration.DescriptorSet) ?? 0,
      binding: this.decoration(id, Decoration.Binding) ?? 0,
    };
  }

  private decoration(target: number, decoration: number): number | undefined {
    return this.decorations.get([target, decoration]);
  }
}

const KNOWN_DECORATIONS = new Set<number>(Object.values(Decoration));

/** A decoration can change what a program means, so one that is unknown cannot be passed over. */
const checkDecoration = (decoration: number): number =>
  KNOWN_DECORATIONS.has(decoration) ? decoration : refuse(`decoration ${decoration} is not supported`);

function scalarConstant(type: Type, bits: number): Value {
  if (type === F32) return constant(type, [bitsToFloat(bits)]);
  return constant(type, [type === I32 ? bits : bits >>> 0]);
}

/** The instructions inside a SPIR-V block, apart from those that end it. */

import {
  Builder,
  componentCount,
  I32,
  isFilledWith,
  isInstruction,
  textureSignature,
  type Signature,
  type TextureMode,
  type TextureOperands,
  type Value,
  type Variable,
} from '@mordant/ir';
import { FLIP_Y } from '../binary.js';
import { ImageOperand, Op } from '../grammar.js';
import { builtinOf, EXTENDED, isBuiltinOperation } from '../spellings.js';
import type { Declarations } from './declarations.js';
import { refuse, type IdTable, type RawInstruction } from './stream.js';

export class OperationReader {
  readonly builder = new Builder();
  /** Values that only spelt part of another instruction, and that may now have no use. */
  readonly absorbed = new Set<Value>();

  constructor(
    private readonly declarations: Declarations,
    private readonly signatures: IdTable<Signature>,
  ) {}

  read({ opcode, operands, origins }: RawInstruction): void {
    const { pointers, handles, values, names } = this.declarations;
    const [type, id, first, second] = operands;
    this.builder.origins = origins;
    this.builder.relaxed = false;
    if (opcode === Op.Store) return this.store(operands);
    if (opcode === Op.Variable) {
      const variable: Variable = {
        space: 'local',
        name: names.find(id) ?? 'local',
        type: this.declarations.pointeeOf(type),
      };
      return pointers.set(id, { variable, path: [] });
    }
    if (opcode === Op.AccessChain) {
      const { variable, path } = pointers.get(first);
      return pointers.set(id, { variable, path: [...path, ...this.valuesOf(operands, 3)] });
    }
    if (opcode === Op.SampledImage)
      return handles.set(id, { texture: handles.get(first).texture, sampler: handles.get(second).sampler });
    if (opcode === Op.Load && handles.find(first)) return handles.set(id, handles.get(first));

    this.builder.relaxed = this.declarations.isRelaxed(id);
    const value = this.value(opcode, operands);
    this.builder.name(value, names.find(id));
    values.set(id, value);
  }

  private value(opcode: number, operands: readonly number[]): Value {
    const { builder } = this;
    const { types, values, pointers } = this.declarations;
    const [type, , first, second] = operands;
    switch (opcode) {
      case Op.Load:
        return builder.load(pointers.get(first).variable, pointers.get(first).path);
      case Op.CompositeConstruct:
        return builder.construct(types.get(type), this.valuesOf(operands, 2));
      case Op.CompositeExtract:
        return operands.slice(3).reduce((whole, index) => builder.extract(whole, index), values.get(first));
      case Op.VectorShuffle:
        return this.shuffle(values.get(first), operands.slice(4));
      case Op.VectorExtractDynamic:
        return builder.pick(values.get(first), values.get(second));
      case Op.FunctionCall:
        return builder.call(this.signatures.get(first), this.valuesOf(operands, 3));
      case Op.ImageSampleImplicitLod:
      case Op.ImageSampleExplicitLod:
      case Op.ImageSampleDrefExplicitLod:
      case Op.ImageFetch:
        return this.sample(opcode, operands);
      case Op.ImageQuerySizeLod:
        return this.readTexture(first, 'size', { level: values.get(second) }, undefined);
      case Op.ExtInst:
        return this.builtin(EXTENDED + (second ?? 0), operands, 4);
      default:
        return this.builtin(opcode, operands, 2);
    }
  }

  private builtin(operation: number, operands: readonly number[], firstOperand: number): Value {
    if (!isBuiltinOperation(operation)) refuse(`${describe(operation)} is not supported`);
    const values = this.valuesOf(operands, firstOperand);
    const name = builtinOf(operation, values, this.declarations.types.get(operands[0]));
    return this.builder.apply(name ?? refuse(`${describe(operation)} is not supported on these types`), ...values);
  }

  private shuffle(vector: Value, components: readonly number[]): Value {
    if (components.some((index) => index >= componentCount(vector.type)))
      refuse('a shuffle of two vectors is not supported');
    return this.builder.swizzle(vector, components);
  }

  private store([pointer, valueId]: readonly number[]): void {
    const { variable, path } = this.declarations.pointers.get(pointer);
    const value = this.declarations.values.get(valueId);
    const isPosition = variable.space === 'output' && variable.slot === 'position';
    this.builder.store(variable, isPosition ? this.flipY(value) : value, path);
  }

  private flipY(position: Value): Value {
    const factor = position.op === 'apply' && position.builtin === 'mul' ? position.operands[1] : undefined;
    const isFlipped =
      factor?.op === 'constant' && FLIP_Y.components.every((sign, index) => sign === factor.components[index]);
    return isFlipped ? this.absorb(position)[0]! : this.builder.apply('mul', position, FLIP_Y);
  }

  private sample(opcode: number, [, , image, coordinatesId, ...rest]: readonly number[]): Value {
    const { values, handles } = this.declarations;
    const reference = opcode === Op.ImageSampleDrefExplicitLod ? values.get(rest.shift()) : undefined;
    const mask = rest.shift() ?? 0;
    const take = (flag: number): Value | undefined => (mask & flag ? values.get(rest.shift()) : undefined);
    const [bias, level, dx, dy, offset] = [
      ImageOperand.Bias,
      ImageOperand.Lod,
      ImageOperand.Grad,
      ImageOperand.Grad,
      ImageOperand.ConstOffset,
    ].map(take);
    if (rest.length > 0) refuse(`image operands ${mask} are not supported`);
    if (reference && !(level && isFilledWith(level, 0))) refuse('a depth comparison above level 0 is not supported');

    const given = values.get(coordinatesId);
    const { coordinates, layer }: TextureOperands =
      handles.get(image).texture?.dimension === '2d-array' ? this.splitLayer(given) : { coordinates: given };
    const operands = { coordinates, layer, bias, level, dx, dy, reference };
    return this.readTexture(image, opcode === Op.ImageFetch ? 'fetch' : modeOf(operands), operands, offset);
  }

  private splitLayer(packed: Value): TextureOperands {
    const { builder } = this;
    const isJoined =
      packed.op === 'construct' && packed.operands.length === 2 && componentCount(packed.operands[0]!.type) === 2;
    const [coordinates, last] = (
      isJoined ? this.absorb(packed) : [builder.swizzle(packed, [0, 1]), builder.extract(packed, 2)]
    ) as [Value, Value];
    if (last.type === I32) return { coordinates, layer: last };
    const isConverted = last.op === 'apply' && last.builtin === 'toF32' && last.operands[0]!.type === I32;
    return {
      coordinates,
      layer: isConverted ? this.absorb(last)[0]! : builder.apply('toI32', builder.apply('roundEven', last)),
    };
  }

  private readTexture(
    handle: number | undefined,
    mode: TextureMode,
    operands: TextureOperands,
    offset: Value | undefined,
  ): Value {
    const { texture = refuse(`%${handle} is not an image`), sampler } = this.declarations.handles.get(handle);
    const values = textureSignature(texture, mode).operands.map(
      ([role]) => operands[role] ?? refuse(`a texture read has no ${role}`),
    );
    return this.builder.readTexture(
      { mode, texture, sampler, offset: offset?.op === 'constant' ? offset.components : undefined },
      values,
    );
  }

  private absorb(value: Value): readonly Value[] {
    this.absorbed.add(value);
    return isInstruction(value) ? value.operands : [];
  }

  private valuesOf(operands: readonly number[], first: number): Value[] {
    const values: Value[] = [];
    for (let index = first; index < operands.length; index++)
      values.push(this.declarations.values.get(operands[index]));
    return values;
  }
}

const describe = (operation: number): string =>
  operation < EXTENDED ? `opcode ${operation}` : `GLSL.std.450 instruction ${operation - EXTENDED}`;

function modeOf({ reference, bias, level, dx }: TextureOperands): TextureMode {
  if (reference) return 'compare';
  if (bias) return 'bias';
  if (level) return 'level';
  return dx ? 'gradient' : 'implicit';
}

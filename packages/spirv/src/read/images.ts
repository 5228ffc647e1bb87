/** Samples, fetches and queries of size. */

import {
  componentCount,
  constant,
  coordinateCount,
  FlowBuilder,
  I32,
  indexConstant,
  indicesBelow,
  isFilledWith,
  isScalar,
  scalarOf,
  textureSignature,
  vectorType,
  type Builder,
  type Scalar,
  type Texture,
  type TextureMode,
  type TextureOperands,
  type Type,
  type Value,
} from '@mordant/ir';
import { ImageOperand, Op } from '../grammar.js';
import { Declarations } from './declarations.js';
import { refuse, unsupported } from './stream.js';

/** What this file needs of the reader that calls it. */
interface OperandReader {
  readonly declarations: Declarations;
  readonly builder: FlowBuilder;
  value(id: number | undefined): Value;
  type(id: number | undefined): Type;
  absorb(value: Value): readonly Value[];
}

const COMPARING = new Set<number>([
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleDrefExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
]);

const isProjective = (opcode: number): boolean =>
  opcode >= Op.ImageSampleProjImplicitLod && opcode <= Op.ImageSampleProjDrefExplicitLod;

const isQuery = (opcode: number): boolean => opcode === Op.ImageQuerySizeLod || opcode === Op.ImageQuerySize;

export const readsImage = (opcode: number): boolean =>
  (opcode >= Op.ImageSampleImplicitLod && opcode <= Op.ImageFetch) || isQuery(opcode);

/** SPIR-V lets an integer of either sign stand for the other. */
export function withSign(builder: Builder, value: Value, scalar: Scalar): Value {
  const given = scalarOf(value.type);
  if (given === 'u32' && scalar === 'i32') return builder.apply('toI32', value);
  return given === 'i32' && scalar === 'u32' ? builder.apply('toU32', value) : value;
}

export function readImage(reader: OperandReader, opcode: number, [type, , image, ...rest]: readonly number[]): Value {
  const { builder } = reader;
  const handle = reader.declarations.handles.get(image);
  if (handle.storage && isQuery(opcode))
    return withSign(builder, builder.extent(handle.storage), scalarOf(reader.type(type)));
  const { texture = refuse(`%${image} is not an image`), sampler } = handle;
  const read = (mode: TextureMode, operands: TextureOperands, offset?: readonly number[]): Value => {
    const filters = mode !== 'size' && mode !== 'fetch';
    if (filters && !sampler) refuse(`%${image} has no sampler`);
    const values = textureSignature(texture, mode).operands.map(([role, wanted]) =>
      withSign(builder, operands[role] ?? refuse(`a texture read has no ${role}`), scalarOf(wanted)),
    );
    return builder.readTexture({ mode, texture, sampler: filters ? sampler : undefined, offset }, values);
  };
  if (isQuery(opcode)) {
    const size = read('size', { level: rest.length > 0 ? reader.value(rest[0]) : indexConstant(0) });
    return withSign(builder, size, scalarOf(reader.type(type)));
  }

  const given = reader.value(rest.shift());
  const reference = COMPARING.has(opcode) ? reader.value(rest.shift()) : undefined;
  const { offset, ...choice } = readImageOperands(reader, rest, texture);
  const place = isProjective(opcode)
    ? project(builder, given, texture, reference)
    : { ...splitLayer(reader, given, texture), reference };
  if (opcode !== Op.ImageFetch) return read(modeOf({ ...choice, reference }), { ...choice, ...place }, offset);
  const texel = withSign(builder, place.coordinates!, 'i32');
  const coordinates = offset ? builder.apply('add', texel, constant(texel.type, offset)) : texel;
  return read('fetch', { ...place, coordinates, level: choice.level ?? indexConstant(0) });
}

export function writeImage(reader: OperandReader, [image, where, texel, mask]: readonly number[]): void {
  const { builder } = reader;
  const { storage = refuse(`%${image} is not a storage image`) } = reader.declarations.handles.get(image);
  if (mask) unsupported('a write to a sample or a mip level of an image');
  const { coordinates, layer } = splitLayer(reader, withSign(builder, reader.value(where), 'i32'), storage);
  builder.write(storage, reader.value(texel), layer ? [coordinates!, layer] : [coordinates!]);
}

function readImageOperands(
  reader: OperandReader,
  [mask = 0, ...ids]: readonly number[],
  texture: Texture,
): TextureOperands & { offset: readonly number[] | undefined } {
  const { Bias, Lod, Grad, ConstOffset } = ImageOperand;
  if (mask & ~(Bias | Lod | Grad | ConstOffset))
    unsupported('a computed texel offset, a sample index or a minimum mip level');
  const [bias, level, dx, dy, shift] = [Bias, Lod, Grad, Grad, ConstOffset].map((flag) =>
    mask & flag ? reader.value(ids.shift()) : undefined,
  );
  if (!shift) return { bias, level, dx, dy, offset: undefined };
  const fits =
    shift.op === 'constant' &&
    shift.type === vectorType('i32', coordinateCount(texture)) &&
    texture.dimension !== 'cube';
  if (!fits) refuse('a texel offset has the wrong type');
  if (shift.components.some((texels) => texels < -8 || texels > 7)) unsupported('a texel offset beyond -8 to 7');
  return { bias, level, dx, dy, offset: shift.components };
}

function modeOf({ reference, bias, level, dx, dy }: TextureOperands): TextureMode {
  if (!reference) return bias ? 'bias' : level ? 'level' : dx ? 'gradient' : 'implicit';
  const choosesLevel = [bias, level, dx, dy].some((operand) => operand && !isFilledWith(operand, 0));
  return choosesLevel ? unsupported('a depth comparison above mip level 0') : 'compare';
}

/** Coordinates may have more components than are needed. */
function leading(builder: Builder, vector: Value, count: number): Value {
  if (isScalar(vector.type) || componentCount(vector.type) < count) refuse('a texture read has too few coordinates');
  return componentCount(vector.type) === count ? vector : builder.swizzle(vector, indicesBelow(count));
}

function project(builder: Builder, given: Value, texture: Texture, reference: Value | undefined): TextureOperands {
  const count = coordinateCount(texture);
  const divisor = builder.extract(leading(builder, given, count + 1), count);
  return {
    coordinates: builder.apply('div', leading(builder, given, count), builder.splat(divisor, count)),
    reference: reference && builder.apply('div', reference, divisor),
  };
}

function splitLayer(reader: OperandReader, given: Value, texture: Pick<Texture, 'dimension'>): TextureOperands {
  const { builder } = reader;
  if (texture.dimension !== '2d-array') return { coordinates: leading(builder, given, coordinateCount(texture)) };
  const packed = leading(builder, given, 3);
  const isJoined =
    packed.op === 'construct' && packed.operands.length === 2 && componentCount(packed.operands[0]!.type) === 2;
  const [coordinates, last] = (
    isJoined ? reader.absorb(packed) : [builder.swizzle(packed, [0, 1]), builder.extract(packed, 2)]
  ) as [Value, Value];
  if (scalarOf(last.type) !== 'f32') return { coordinates, layer: last };
  const isConverted = last.op === 'apply' && last.builtin === 'toF32' && last.operands[0]!.type === I32;
  return {
    coordinates,
    layer: isConverted ? reader.absorb(last)[0]! : builder.apply('toI32', builder.apply('roundEven', last)),
  };
}

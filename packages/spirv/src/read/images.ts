/** Samples, gathers, fetches and queries of textures, and reads and writes of storage images. */

import {
  componentCount,
  constant,
  coordinateCount,
  filled,
  I32,
  indexConstant,
  indicesBelow,
  isCube,
  isFilledWith,
  isLayered,
  isScalar,
  needsSampler,
  scalarOf,
  texelType,
  textureSignature,
  vectorType,
  type Builder,
  type FlowBuilder,
  type Scalar,
  type StorageTexture,
  type Texture,
  type TextureMode,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Value,
} from '@mordant/ir';
import { ImageOperand, Op } from '../grammar.js';
import type { Declarations, Handle } from './declarations.js';
import { refuse, unsupported } from './stream.js';

/** What this file needs of the reader that calls it. */
interface OperandReader {
  readonly declarations: Declarations;
  readonly builder: FlowBuilder;
  value(id: number | undefined): Value;
  type(id: number | undefined): Type;
  absorb(value: Value): readonly Value[];
  sample(handle: Handle, mode: TextureMode, operands: TextureOperands, offset?: readonly number[]): Value;
  /** Makes an access to the storage image that a handle stands for. */
  onStorage(handle: Handle, access: (storage: StorageTexture) => Value | void): Value | void;
}

const COMPARING = new Set<number>([
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleDrefExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
  Op.ImageDrefGather,
]);

const isProjective = (opcode: number): boolean =>
  opcode >= Op.ImageSampleProjImplicitLod && opcode <= Op.ImageSampleProjDrefExplicitLod;

const isQuery = (opcode: number): boolean => opcode === Op.ImageQuerySizeLod || opcode === Op.ImageQuerySize;

export const readsImage = (opcode: number): boolean =>
  (opcode >= Op.ImageSampleImplicitLod && opcode <= Op.ImageRead) || isQuery(opcode) || opcode === Op.ImageQueryLevels;

/** SPIR-V lets an integer of either sign stand for the other. */
export function withSign(builder: Builder, value: Value, scalar: Scalar): Value {
  const given = scalarOf(value.type);
  if (given === 'u32' && scalar === 'i32') return builder.apply('toI32', value);
  return given === 'i32' && scalar === 'u32' ? builder.apply('toU32', value) : value;
}

const FIXED_MODES: Readonly<Record<number, TextureMode>> = {
  [Op.ImageGather]: 'gather',
  [Op.ImageDrefGather]: 'gatherCompare',
  [Op.ImageFetch]: 'fetch',
};

/** What the source says of an image's coordinates. */
interface Shape extends Pick<Texture, 'dimension'>, Pick<Handle, 'isLine'> {}

const axesOf = (shape: Shape): number => (shape.isLine ? 1 : coordinateCount(shape));

export function readImage(reader: OperandReader, opcode: number, [type, , image, ...rest]: readonly number[]): Value {
  const { builder } = reader;
  const handle = reader.declarations.handles.get(image);
  const result = reader.type(type);
  const value = handle.storage ? readStorage(reader, opcode, handle, rest) : readTexture(reader, opcode, handle, rest);
  const hasHeight = handle.isLine && isQuery(opcode);
  const sized = hasHeight ? builder.swizzle(value, indicesBelow(componentCount(value.type)).toSpliced(1, 1)) : value;
  const isWider = componentCount(sized.type) > componentCount(result);
  return withSign(builder, isWider ? leading(builder, sized, componentCount(result)) : sized, scalarOf(result));
}

function readTexture(reader: OperandReader, opcode: number, handle: Handle, rest: number[]): Value {
  const { builder } = reader;
  const { texture: declared = refuse('a read is not of an image'), isLine } = handle;
  const read = (mode: TextureMode, operands: TextureOperands, offset?: readonly number[]): Value =>
    reader.sample(handle, mode, operands, offset);
  if (opcode === Op.ImageQueryLevels) return read('levels', {});
  if (isQuery(opcode)) return read('size', { level: rest.length > 0 ? reader.value(rest[0]) : indexConstant(0) });

  if (opcode === Op.ImageRead) refuse(`\`${declared.name}\` is not a storage image`);
  const shape = { dimension: declared.dimension, isLine };
  const given = reader.value(rest.shift());
  const reference = COMPARING.has(opcode) ? reader.value(rest.shift()) : undefined;
  const component = opcode === Op.ImageGather ? reader.value(rest.shift()) : undefined;
  const { offset, ...choice } = readImageOperands(reader, rest, shape);
  const place = isProjective(opcode)
    ? project(builder, given, shape, reference)
    : { ...splitLayer(reader, given, shape), reference };
  const mode = FIXED_MODES[opcode] ?? modeOf({ ...choice, reference });
  if (mode === 'fetch') {
    const texel = withSign(builder, place.coordinates!, 'i32');
    const coordinates = offset ? builder.apply('add', texel, constant(texel.type, offset)) : texel;
    return read(mode, { ...place, coordinates, level: choice.level ?? indexConstant(0) });
  }
  if (opcode in FIXED_MODES && (choice.bias ?? choice.level)) unsupported('a gather above mip level 0');
  if (declared.scalar && mode !== 'gather') unsupported('a sample of an integer texture');
  return read(mode, { ...choice, ...place, component }, offset);
}

/** What a read names, and its operands in order. */
export function spellRead(
  builder: Builder,
  { texture, sampler }: Handle,
  mode: TextureMode,
  operands: TextureOperands,
): [Pick<TextureRead, 'mode' | 'texture' | 'sampler'>, Value[]] {
  if (needsSampler(mode) && !sampler) refuse(`\`${texture!.name}\` has no sampler`);
  const values = textureSignature(texture!, mode).operands.map(([role, wanted]) =>
    withSign(builder, operands[role] ?? refuse(`a texture read has no ${role}`), scalarOf(wanted)),
  );
  return [{ mode, texture: texture!, sampler: needsSampler(mode) ? sampler : undefined }, values];
}

function readStorage(reader: OperandReader, opcode: number, handle: Handle, [where, mask]: readonly number[]): Value {
  if (isQuery(opcode)) return reader.onStorage(handle, (storage) => reader.builder.extent(storage))!;
  if (opcode !== Op.ImageRead) refuse('a storage image is sampled');
  const path = addressIn(reader, handle, where, mask);
  return reader.onStorage(handle, (storage) => reader.builder.read(storage, path))!;
}

export function writeImage(reader: OperandReader, [image, where, texel, mask]: readonly number[]): void {
  const { builder } = reader;
  const handle = reader.declarations.handles.get(image);
  const { storage = refuse(`%${image} is not a storage image`) } = handle;
  const path = addressIn(reader, handle, where, mask);
  const type = texelType(storage);
  const given = withSign(builder, reader.value(texel), scalarOf(type));
  // A write need only give the channels that the format has.
  const missing = 4 - componentCount(given.type);
  const whole = missing > 0 ? builder.construct(type, [given, filled(vectorType(scalarOf(type), missing), 0)]) : given;
  reader.onStorage(handle, (chosen) => builder.write(chosen, whole, path));
}

/** `SignExtend` and `ZeroExtend` repeat what a format says, and `Nontemporal` is a hint. */
const HARMLESS_OPERANDS = 0x7000;

function addressIn(reader: OperandReader, { storage, isLine }: Handle, where: number | undefined, mask = 0): Value[] {
  if (mask & ~HARMLESS_OPERANDS) unsupported('a sample or a mip level of a storage image');
  const given = withSign(reader.builder, reader.value(where), 'i32');
  const { coordinates, layer } = splitLayer(reader, given, { dimension: storage!.dimension, isLine });
  return layer ? [coordinates!, layer] : [coordinates!];
}

function readImageOperands(
  reader: OperandReader,
  [mask = 0, ...ids]: readonly number[],
  shape: Shape,
): TextureOperands & { offset: readonly number[] | undefined } {
  const { Bias, Lod, Grad, ConstOffset } = ImageOperand;
  if (mask & ~(Bias | Lod | Grad | ConstOffset | HARMLESS_OPERANDS))
    unsupported('a computed texel offset, four offsets, a sample index or a minimum mip level');
  const [bias, level, ...steps] = [Bias, Lod, Grad, Grad, ConstOffset].map((flag) =>
    mask & flag ? reader.value(ids.shift()) : undefined,
  );
  const [dx, dy, shift] = steps.map((step) => step && onRow(reader.builder, step, shape, 0));
  if (!shift) return { bias, level, dx, dy, offset: undefined };
  const fits =
    shift.op === 'constant' && shift.type === vectorType('i32', coordinateCount(shape)) && !isCube(shape.dimension);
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
  if (vector.type.kind !== 'vector' || vector.type.size < count) refuse('a texture read has too few coordinates');
  return vector.type.size === count ? vector : builder.swizzle(vector, indicesBelow(count));
}

/** Gives a second coordinate to the one of a 1D texture. */
const onRow = (builder: Builder, x: Value, { isLine }: Shape, y: number): Value =>
  isLine && isScalar(x.type) ? builder.construct(vectorType(scalarOf(x.type), 2), [x, filled(x.type, y)]) : x;

/** A sample is in the middle of the only row, so that no filter or border colour can change it. */
const placeOn = (builder: Builder, coordinates: Value, shape: Shape): Value =>
  onRow(builder, coordinates, shape, scalarOf(coordinates.type) === 'f32' ? 0.5 : 0);

function project(builder: Builder, given: Value, shape: Shape, reference: Value | undefined): TextureOperands {
  const count = axesOf(shape);
  const divisor = builder.extract(leading(builder, given, count + 1), count);
  const divided = builder.apply('div', leading(builder, given, count), builder.splat(divisor, count));
  return {
    coordinates: placeOn(builder, divided, shape),
    reference: reference && builder.apply('div', reference, divisor),
  };
}

function splitLayer(reader: OperandReader, given: Value, shape: Shape): TextureOperands {
  const { builder } = reader;
  const count = axesOf(shape);
  if (!isLayered(shape.dimension)) return { coordinates: placeOn(builder, leading(builder, given, count), shape) };
  const packed = leading(builder, given, count + 1);
  const isJoined =
    packed.op === 'construct' && packed.operands.length === 2 && componentCount(packed.operands[0]!.type) === count;
  const [first, last] = (
    isJoined ? reader.absorb(packed) : [leading(builder, packed, count), builder.extract(packed, count)]
  ) as [Value, Value];
  const coordinates = placeOn(builder, first, shape);
  if (scalarOf(last.type) !== 'f32') return { coordinates, layer: last };
  const isConverted = last.op === 'apply' && last.builtin === 'toF32' && last.operands[0]!.type === I32;
  return {
    coordinates,
    layer: isConverted ? reader.absorb(last)[0]! : builder.apply('toI32', builder.apply('roundEven', last)),
  };
}

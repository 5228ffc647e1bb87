/** `tex2D` and its family, and the methods of texture objects. A texture of the DSL brings its own sampler. */

import {
  allowsMode,
  comparesDepth,
  componentCount,
  coordinateCount,
  F32,
  filled,
  I32,
  indicesBelow,
  isConstant,
  isCube,
  isFilledWith,
  isGather,
  isLayered,
  isQuery,
  needsSampler,
  scalarOf,
  times,
  vectorType,
  type TextureMode,
  type Value,
} from '@mordant/ir';
import { branchByIndex, readDepthAsColor } from '@mordant/spirv';
import type { TextureArgument } from '../../library/front-end.js';
import {
  NO_TERM,
  SAMPLER_TERM,
  termOf,
  type Context,
  type HandlesTerm,
  type SamplerTerm,
  type Term,
  type TextureTerm,
} from '../context.js';
import { refuse } from '../faults.js';
import { integersOf, numeric, type Element, type TextureType } from '../types.js';
import { convert, numericOf, operandOf } from '../values/conversions.js';
import { assign, knownPosition } from '../values/references.js';
import { checkInlineSampler } from './inline-samplers.js';
import { checkCount, ofNumbers, type Intrinsic, type Intrinsics } from './intrinsic.js';

/** The number of coordinates in the source, without a layer. */
const axesOf = ({ type }: TextureTerm): number => (type.isLine ? 1 : coordinateCount(type));
const hasLayers = ({ type }: TextureTerm): boolean => isLayered(type.dimension);

const vectorOf = (context: Context, term: Term, size: number, element: Element = 'float'): Value =>
  convert(context, operandOf(context, term), numeric(element, size));

const leading = ({ builder }: Context, vector: Value, count: number): Value =>
  componentCount(vector.type) === count ? vector : builder.swizzle(vector, indicesBelow(count));

/** Gives a second coordinate to the one of a 1D texture. */
const onRow = ({ builder }: Context, { type }: TextureTerm, x: Value, y = 0): Value =>
  type.isLine ? builder.construct(vectorType(scalarOf(x.type), 2), [x, filled(x.type, y)]) : x;

const MIDDLE_OF_ROW = 0.5;

export function handleAt(context: Context, { type, declared, bound }: HandlesTerm, given: Term): Term {
  const index = vectorOf(context, given, 1, 'int');
  const position = knownPosition(context, index, type.length, type);
  if (type.item.kind === 'sampler') return SAMPLER_TERM;
  const choice = bound && position === undefined ? { index, among: bound } : undefined;
  return { kind: 'texture', type: type.item, declared, bound: bound?.[position ?? 0], choice };
}

function read(context: Context, term: TextureTerm, mode: TextureMode, operands: Value[], offset?: number[]): Value {
  const { builder } = context;
  const { text: name } = term.declared;
  const depth = comparesDepth(mode);
  const standIn = {
    texture: { name, dimension: term.type.dimension, depth, ...integersOf(term.type) },
    sampler: { name },
  };
  if (!allowsMode(standIn.texture, mode) || (depth && (standIn.texture.scalar || term.type.dimension === '3d')))
    failMethod(context, term);
  if (depth) context.noteComparison(term);

  function readOne({ texture, sampler, rawSampler }: TextureArgument): Value {
    const isRaw = texture.depth && !depth && !isQuery(mode);
    const access = { mode, texture, sampler: needsSampler(mode) ? (isRaw ? rawSampler : sampler) : undefined, offset };
    if (!isRaw) return builder.readTexture(access, operands);
    const message = `\`${context.token.text}\` cannot read the depth texture \`${texture.name}\`.`;
    return (
      readDepthAsColor(builder, access, operands) ??
      context.fail('type-mismatch', message, 'Use `Sample` or `SampleLevel`.')
    );
  }
  const { choice } = term;
  return context.counted(() =>
    choice
      ? branchByIndex(builder, choice.index, choice.among.length, (position) => readOne(choice.among[position]!))!
      : readOne(term.bound ?? standIn),
  );
}

function texelOf(context: Context, { type: { texel } }: TextureTerm, value: Value): Term {
  if (value.type === F32) return termOf({ type: numeric(texel.element), value });
  return termOf({ type: texel, value: leading(context, value, texel.columns) });
}

/** The coordinates, and then an array's layer, which HLSL gives as their last component. */
function placeIn(context: Context, texture: TextureTerm, given: Term): Value[] {
  const axes = axesOf(texture);
  const whole = vectorOf(context, given, axes + Number(hasLayers(texture)));
  const coordinates = onRow(context, texture, leading(context, whole, axes), MIDDLE_OF_ROW);
  if (!hasLayers(texture)) return [coordinates];
  return [coordinates, context.apply('toI32', context.apply('roundEven', context.builder.extract(whole, axes)))];
}

function offsetOf(context: Context, texture: TextureTerm, given: Term): number[] | undefined {
  const offset = onRow(context, texture, vectorOf(context, given, axesOf(texture), 'int'));
  if (isConstant(offset) && offset.components.every((texels) => texels >= -8 && texels <= 7))
    return [...offset.components];
  if (context.isSizingUp) return undefined;
  const message = 'An offset must be a constant, from -8 to 7 on each axis.';
  return context.fail('bad-option', message, 'Add a computed offset to the coordinates instead.');
}

type Method = (context: Context, texture: TextureTerm, args: readonly Term[]) => Term;

const EXTRA_ARGUMENTS = { implicit: 0, bias: 1, level: 1, compare: 1, gradient: 2, gather: 0, gatherCompare: 1 };

/** `channel` is the one that a gather reads. */
const sample =
  (mode: keyof typeof EXTRA_ARGUMENTS, channel?: number): Method =>
  (context, texture, given) => {
    // A formula has no sampler to name.
    const skipped = context.isFormula ? 0 : 1;
    const count = skipped + 1 + EXTRA_ARGUMENTS[mode];
    checkCount(context, given, ...(isCube(texture.type.dimension) ? [count] : [count, count + 1]));
    const [sampler] = given as [Term];
    if (skipped > 0 && sampler.kind !== 'sampler') {
      const message = `The first argument of \`${context.token.text}\` must be a sampler, but is ${sampler.type.name}.`;
      context.fail('type-mismatch', message, 'Pass a `SamplerState` before the coordinates.');
    }
    for (const bound of sampler.kind === 'sampler' ? (texture.choice?.among ?? [texture.bound]) : [])
      checkInlineSampler(context, bound, sampler as SamplerTerm, mode);
    const extras = given
      .slice(skipped + 1, count)
      .map((arg) =>
        mode === 'gradient'
          ? onRow(context, texture, vectorOf(context, arg, axesOf(texture)))
          : vectorOf(context, arg, 1),
      );
    const operands = [...placeIn(context, texture, given[skipped]!), ...extras];
    if (channel !== undefined) operands.push(filled(I32, channel));
    const value = read(context, texture, mode, operands, given[count] && offsetOf(context, texture, given[count]));
    return isGather(mode)
      ? termOf({ type: numeric(texture.type.texel.element, 4), value })
      : texelOf(context, texture, value);
  };

/** `texel` has the layer after the coordinates, and then the level if `hasLevel`. */
function fetch(context: Context, texture: TextureTerm, texel: Term, hasLevel: boolean, offset?: Term): Term {
  if (isCube(texture.type.dimension)) failMethod(context, texture);
  const axes = axesOf(texture);
  const count = axes + Number(hasLayers(texture)) + Number(hasLevel);
  const whole = vectorOf(context, texel, count, 'int');
  const corner = leading(context, whole, axes);
  const place = onRow(
    context,
    texture,
    offset ? context.apply('add', corner, vectorOf(context, offset, axes, 'int')) : corner,
  );
  const rest = times(count - axes, (index) => context.builder.extract(whole, axes + index));
  const layerAndLevel = hasLevel ? rest : [...rest, filled(I32, 0)];
  const value = read(context, texture, 'fetch', [place, ...layerAndLevel]);
  if (context.isFormula) return texelOf(context, texture, value);

  // Outside the texture the DSL reads its edge, and Direct3D reads zeros.
  const size = sizeOf(context, texture, layerAndLevel.at(-1)!);
  const address = hasLayers(texture) ? context.builder.construct(size.type, [place, rest[0]!]) : place;
  const isInside = context.apply(
    'all',
    context.apply('lt', context.apply('toU32', address), context.apply('toU32', size)),
  );
  return texelOf(context, texture, context.builder.select(isInside, value, filled(value.type, 0)));
}

export const texelAt = (context: Context, texture: TextureTerm, texel: Term): Term =>
  fetch(context, texture, texel, false);

/** In Direct3D, a level that the texture lacks has no texels. */
function sizeOf(context: Context, texture: TextureTerm, level: Value): Value {
  const size = read(context, texture, 'size', [level]);
  if (isFilledWith(level, 0)) return size;
  const levels = read(context, texture, 'levels', []);
  const exists = context.apply('lt', context.apply('toU32', level), context.apply('toU32', levels));
  return context.builder.select(exists, size, filled(size.type, 0));
}

/** The longer form takes a mip level first, and gives the number of levels last. */
const getDimensions: Method = (context, texture, args) => {
  const { dimension, isLine } = texture.type;
  const axes = indicesBelow(dimension === '2d' || dimension === 'cube' ? 2 : 3).filter((axis) => !isLine || axis !== 1);
  checkCount(context, args, axes.length, axes.length + 2);
  const hasLevel = args.length > axes.length;
  const size = sizeOf(context, texture, hasLevel ? vectorOf(context, args[0]!, 1, 'int') : filled(I32, 0));
  const values = axes.map((axis) => context.builder.extract(size, axis));
  if (hasLevel) values.push(read(context, texture, 'levels', []));
  values.forEach((value, index) => assign(context, args[index + Number(hasLevel)]!, { type: numeric('int'), value }));
  return NO_TERM;
};

const METHODS = new Map<string, Method>(
  Object.entries({
    Sample: sample('implicit'),
    SampleBias: sample('bias'),
    SampleLevel: sample('level'),
    SampleGrad: sample('gradient'),
    SampleCmp: sample('compare'),
    SampleCmpLevelZero: sample('compare'),
    Gather: sample('gather', 0),
    GatherRed: sample('gather', 0),
    GatherGreen: sample('gather', 1),
    GatherBlue: sample('gather', 2),
    GatherAlpha: sample('gather', 3),
    GatherCmp: sample('gatherCompare'),
    GatherCmpRed: sample('gatherCompare'),
    GetDimensions: getDimensions,
    Load(context, texture, args) {
      checkCount(context, args, 1, 2);
      return fetch(context, texture, args[0]!, true, args[1]);
    },
  } satisfies Record<string, Method>),
);

function failMethod(context: Context, { type }: TextureTerm): never {
  const isInteger = 'scalar' in integersOf(type);
  return context.fail(
    'type-mismatch',
    `${type.name}${isInteger ? ' of integers' : ''} has no \`${context.token.text}\`.`,
    isInteger ? 'Use `Load` or `Gather`.' : 'Use `Sample` or `SampleLevel`.',
  );
}

export function callMethod(context: Context, texture: TextureTerm, args: readonly Term[]): Term {
  const { token } = context;
  const method =
    METHODS.get(token.text) ??
    refuse(`the method \`${token.text}\``, token, `Textures have ${[...METHODS.keys()].join(', ')}.`);
  return method(context, texture, args);
}

export function loadSubpass(context: Context, input: Term, args: readonly Term[]): Term {
  checkCount(context, args, 0);
  const { type, value } = numericOf(context, input);
  return termOf({ type: numeric(type.element, type.columns), value });
}

/** Shader Graph hands textures over in a struct that has these members. */
export function textureMember(context: Context, texture: TextureTerm): Term {
  const { text } = context.token;
  if (!texture.type.name.startsWith('Unity')) failMethod(context, texture);
  if (text === 'tex') return texture;
  if (text === 'samplerstate') return SAMPLER_TERM;
  if (text !== 'texelSize') refuse(`the member \`${text}\` of a texture`, context.token, 'Pass it as a parameter.');
  const size = context.apply('toF32', leading(context, read(context, texture, 'size', [filled(I32, 0)]), 2));
  const type = numeric('float', 4);
  return termOf({ type, value: context.builder.construct(type.ir, [context.apply('div', 1, size), size]) });
}

const SUFFIXES = ['', 'lod', 'bias', 'grad', 'proj'] as const;

const legacy =
  (dimension: TextureType['dimension'] | '1d', suffix: (typeof SUFFIXES)[number]): Intrinsic =>
  (context, args) => {
    checkCount(context, args, ...(suffix === '' ? [2, 4] : [suffix === 'grad' ? 4 : 2]));
    const [texture, ...rest] = args as [Term, Term];
    if (
      texture.kind !== 'texture' ||
      (texture.type.isLine ? texture.type.dimension.replace('2', '1') : texture.type.dimension) !== dimension
    ) {
      const message = `\`${context.token.text}\` needs a ${dimension} texture, but is given ${texture.type.name}.`;
      return context.fail('type-mismatch', message, 'Use the function for this kind of texture.');
    }
    const axes = axesOf(texture);
    const sampled = (mode: TextureMode, operands: Value[]): Term =>
      texelOf(context, texture, read(context, texture, mode, operands));
    if (suffix === '' || suffix === 'grad') {
      const operands = rest.map((arg, index) =>
        onRow(context, texture, vectorOf(context, arg, axes), index === 0 ? MIDDLE_OF_ROW : 0),
      );
      return sampled(rest.length > 1 ? 'gradient' : 'implicit', operands);
    }
    const whole = vectorOf(context, rest[0], 4);
    const [place, last] = [leading(context, whole, axes), context.builder.extract(whole, 3)];
    const projected = suffix === 'proj' ? context.apply('div', place, context.builder.splat(last, axes)) : place;
    const coordinates = onRow(context, texture, projected, MIDDLE_OF_ROW);
    if (suffix === 'proj') return sampled('implicit', [coordinates]);
    return sampled(suffix === 'lod' ? 'level' : 'bias', [coordinates, last]);
  };

export const TEXTURE_FUNCTIONS: Intrinsics = {
  ...Object.fromEntries(
    Object.entries({ tex1D: '1d', tex2D: '2d', tex3D: '3d', texCUBE: 'cube' } as const).flatMap(([stem, dimension]) =>
      SUFFIXES.map((suffix) => [stem + suffix, legacy(dimension, suffix)]),
    ),
  ),
  // The compiler finds out for itself whether an index differs between pixels.
  NonUniformResourceIndex: ofNumbers(1, (_, index) => index!),
};

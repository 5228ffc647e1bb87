/** `tex2D` and its family, and the methods of texture objects. A texture of the DSL brings its own sampler. */

import {
  componentCount,
  constant,
  coordinateCount,
  F32,
  filled,
  I32,
  indicesBelow,
  isConstant,
  times,
  type TextureMode,
  type Value,
} from '@mordant/ir';
import { NO_TERM, SAMPLER_TERM, termOf, type Context, type Operand, type Term, type TextureTerm } from '../context.js';
import { refuse } from '../faults.js';
import { numeric, type Element, type TextureType } from '../types.js';
import { convert, operandOf } from '../values/conversions.js';
import { assign } from '../values/references.js';
import { checkInlineSampler } from './inline-samplers.js';
import { checkCount, type Intrinsic, type Intrinsics } from './intrinsic.js';

const axesOf = ({ type: { dimension } }: TextureTerm): number => coordinateCount({ dimension });
const isLayered = ({ type }: TextureTerm): boolean => type.dimension === '2d-array';

const vectorOf = (context: Context, term: Term, size: number, element: Element = 'float'): Value =>
  convert(context, operandOf(context, term), numeric(element, size));

const leading = ({ builder }: Context, vector: Value, count: number): Value =>
  builder.swizzle(vector, indicesBelow(count));

function read(context: Context, term: TextureTerm, mode: TextureMode, operands: Value[], offset?: number[]): Value {
  const depth = mode === 'compare';
  if (mode !== 'size') context.noteRead(term, depth);
  const { text: name } = term.declared;
  const { texture, sampler } = term.bound ?? {
    texture: { name, dimension: term.type.dimension, depth },
    sampler: { name },
  };
  const access = { mode, texture, sampler: mode === 'fetch' || mode === 'size' ? undefined : sampler, offset };
  return context.counted(() => context.builder.readTexture(access, operands));
}

function texelOf(context: Context, { type: { texel } }: TextureTerm, value: Value): Term {
  if (value.type === F32) return termOf({ type: numeric(texel.element), value });
  return termOf({ type: texel, value: texel.columns === 4 ? value : leading(context, value, texel.columns) });
}

/** The coordinates, and then an array's layer, which HLSL gives as their last component. */
function placeIn(context: Context, texture: TextureTerm, given: Term): Value[] {
  if (!isLayered(texture)) return [vectorOf(context, given, axesOf(texture))];
  const whole = vectorOf(context, given, 3);
  return [
    leading(context, whole, 2),
    context.apply('toI32', context.apply('roundEven', context.builder.extract(whole, 2))),
  ];
}

function offsetOf(context: Context, texture: TextureTerm, given: Term): number[] | undefined {
  const offset = vectorOf(context, given, axesOf(texture), 'int');
  if (isConstant(offset) && offset.components.every((texels) => texels >= -8 && texels <= 7))
    return [...offset.components];
  if (context.isSizingUp) return undefined;
  const message = 'An offset must be a constant, from -8 to 7 on each axis.';
  return context.fail('bad-option', message, 'Add a computed offset to the coordinates instead.');
}

type Method = (context: Context, texture: TextureTerm, args: readonly Term[]) => Term;

const EXTRA_ARGUMENTS = { implicit: 0, bias: 1, level: 1, compare: 1, gradient: 2 };

const sample =
  (mode: keyof typeof EXTRA_ARGUMENTS): Method =>
  (context, texture, given) => {
    // A formula has no sampler to name.
    const skipped = context.isFormula ? 0 : 1;
    const count = skipped + 1 + EXTRA_ARGUMENTS[mode];
    checkCount(context, given, ...(texture.type.dimension === 'cube' ? [count] : [count, count + 1]));
    if (skipped > 0 && given[0]!.kind !== 'sampler') {
      const message = `The first argument of \`${context.token.text}\` must be a sampler, but is ${given[0]!.type.name}.`;
      context.fail('type-mismatch', message, 'Pass a `SamplerState` before the coordinates.');
    }
    if (given[0]!.kind === 'sampler') checkInlineSampler(context, texture, given[0]!);
    if (mode === 'compare' && texture.type.dimension === '3d') failMethod(context, texture);
    const size = mode === 'gradient' ? axesOf(texture) : 1;
    const extras = given.slice(skipped + 1, count).map((arg) => vectorOf(context, arg, size));
    const operands = [...placeIn(context, texture, given[skipped]!), ...extras];
    const offset = given[count] && offsetOf(context, texture, given[count]);
    return texelOf(context, texture, read(context, texture, mode, operands, offset));
  };

/** `texel` has the layer after the coordinates, and then the level if `hasLevel`. */
function fetch(context: Context, texture: TextureTerm, texel: Term, hasLevel: boolean, offset?: Term): Term {
  if (texture.type.dimension === 'cube') failMethod(context, texture);
  const axes = axesOf(texture);
  const count = axes + Number(isLayered(texture)) + Number(hasLevel);
  const whole = vectorOf(context, texel, count, 'int');
  const corner = leading(context, whole, axes);
  const place = offset ? context.apply('add', corner, vectorOf(context, offset, axes, 'int')) : corner;
  const rest = times(count - axes, (index) => context.builder.extract(whole, axes + index));
  const layerAndLevel = hasLevel ? rest : [...rest, filled(I32, 0)];
  const value = read(context, texture, 'fetch', [place, ...layerAndLevel]);
  if (context.isFormula) return texelOf(context, texture, value);

  // Outside the texture the DSL reads its edge, and Direct3D reads zeros.
  const size = read(context, texture, 'size', layerAndLevel.slice(-1));
  const address = isLayered(texture) ? context.builder.construct(size.type, [place, rest[0]!]) : place;
  const isInside = context.apply(
    'all',
    context.apply('lt', context.apply('toU32', address), context.apply('toU32', size)),
  );
  const everywhere = context.builder.splat(isInside, componentCount(value.type));
  return texelOf(context, texture, context.apply('select', everywhere, value, 0));
}

export const texelAt = (context: Context, texture: TextureTerm, texel: Term): Term =>
  fetch(context, texture, texel, false);

function sizeOf(context: Context, texture: TextureTerm): Operand[] {
  const size = read(context, texture, 'size', [constant(I32, [0])]);
  return context.builder.parts(size).map((value) => ({ type: numeric('int'), value }));
}

const getDimensions: Method = (context, texture, args) => {
  const axes = texture.type.dimension === '3d' || isLayered(texture) ? 3 : 2;
  if (args.length === axes + 2)
    refuse('`GetDimensions` with a count of mip levels', context.token, 'Pass that count as a parameter.');
  checkCount(context, args, axes);
  sizeOf(context, texture).forEach((extent, axis) => assign(context, args[axis]!, extent));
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
    GetDimensions: getDimensions,
    Load(context, texture, args) {
      checkCount(context, args, 1, 2);
      return fetch(context, texture, args[0]!, true, args[1]);
    },
  } satisfies Record<string, Method>),
);

function failMethod(context: Context, { type }: TextureTerm): never {
  return context.fail(
    'type-mismatch',
    `${type.name} has no \`${context.token.text}\`.`,
    'Use `Sample` or `SampleLevel`.',
  );
}

export function callMethod(context: Context, texture: TextureTerm, args: readonly Term[]): Term {
  const { token } = context;
  const method =
    METHODS.get(token.text) ??
    refuse(`the method \`${token.text}\``, token, `Textures have ${[...METHODS.keys()].join(', ')}.`);
  return method(context, texture, args);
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
  (dimension: TextureType['dimension'], suffix: (typeof SUFFIXES)[number]): Intrinsic =>
  (context, args) => {
    checkCount(context, args, ...(suffix === '' ? [2, 4] : [suffix === 'grad' ? 4 : 2]));
    const [texture, ...rest] = args as [Term, Term];
    if (texture.kind !== 'texture' || texture.type.dimension !== dimension) {
      const message = `\`${context.token.text}\` needs a ${dimension} texture, but is given ${texture.type.name}.`;
      return context.fail('type-mismatch', message, 'Use the function for this kind of texture.');
    }
    const axes = axesOf(texture);
    const sampled = (mode: TextureMode, operands: Value[]): Term =>
      texelOf(context, texture, read(context, texture, mode, operands));
    if (suffix === '' || suffix === 'grad') {
      const operands = rest.map((arg) => vectorOf(context, arg, axes));
      return sampled(rest.length > 1 ? 'gradient' : 'implicit', operands);
    }
    const whole = vectorOf(context, rest[0], 4);
    const [place, last] = [leading(context, whole, axes), context.builder.extract(whole, 3)];
    if (suffix === 'proj') return sampled('implicit', [context.apply('div', place, context.builder.splat(last, axes))]);
    return sampled(suffix === 'lod' ? 'level' : 'bias', [place, last]);
  };

export const TEXTURE_FUNCTIONS: Intrinsics = Object.fromEntries(
  Object.entries({ tex2D: '2d', tex3D: '3d', texCUBE: 'cube' } as const).flatMap(([stem, dimension]) =>
    SUFFIXES.map((suffix) => [stem + suffix, legacy(dimension, suffix)]),
  ),
);

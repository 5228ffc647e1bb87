import type { ColorSpace, CompareFunction, TextureDimension } from '@mordant/format';
import { bakeOf, coordinateCount, textureSignature, type Sampler, type Texture, type TextureMode } from '@mordant/ir';
import { checkColorSpace, checkInteger, checkKeys, checkName } from './declarations.js';
import { declaredTextures } from './declared-textures.js';
import { describe, fail } from './errors.js';
import { toType } from './recording/operands.js';
import { requireRecorder } from './recording/recorder.js';
import { resolveSamplerState, SAMPLER_OPTIONS, samplerFor, type SamplerOptions } from './sampler.js';
import { captureSite } from './site.js';
import { wrap } from './values/objects.js';
import type { F32, Operand, RateOf, Typed, Vec4, Vector, VectorShape } from './values/types.js';

/** The options of a colour or data texture. */
export interface TextureOptions extends SamplerOptions {
  /** How the texels are encoded: `srgb` for colour that artists paint, `linear` (the default) for data. */
  readonly colorSpace?: ColorSpace;
  /** The linear RGBA that stands in when there is no image. Default: white. A normal map's is `[0.5, 0.5, 1, 1]`. */
  readonly neutral?: readonly [number, number, number, number];
}

/** The options of a depth texture. */
export interface DepthTextureOptions extends SamplerOptions {
  /** A comparison passes where `reference` stands in this relation to the texel. Default: `less-equal`. */
  readonly compare?: CompareFunction;
}

type Floats<N extends 2 | 3> = Typed<VectorShape<'f32', N>>;
type Float = Operand<'f32', 1>;
type Integer = Operand<'i32', 1>;
type Layer = [layer: Integer];

/** A shift in whole texels, each from -8 to 7. */
type Offset<N extends 2 | 3> = [
  options?: { readonly offset?: N extends 2 ? readonly [number, number] : readonly [number, number, number] },
];

/** What every sampled texture has. */
export interface AnyTexture<N extends 2 | 3 = 2 | 3> {
  readonly name: string;
  readonly dimension: TextureDimension;
  readonly colorSpace: ColorSpace;
  /** The size in texels at a mip level, by default 0. An array gives the size of one layer. */
  size<Level extends Integer = 0>(level?: Level): Vector<'i32', N, RateOf<Level>>;
}

interface Sampled<N extends 2 | 3, Where extends unknown[], Options extends unknown[]> {
  /** Chooses the mip level from the neighbouring pixels, so it needs the fragment stage. */
  sample(coordinates: Floats<N>, ...rest: [...Where, ...Options]): Vec4;
  /** Adds `bias` to the mip level that `sample` would choose. */
  sampleBias(coordinates: Floats<N>, ...rest: [...Where, bias: Float, ...Options]): Vec4;
  /** Reads a given mip level. It works in every stage. */
  sampleLevel(coordinates: Floats<N>, ...rest: [...Where, level: Float, ...Options]): Vec4;
  /** Chooses the mip level from given derivatives of the coordinates. */
  sampleGrad(coordinates: Floats<N>, ...rest: [...Where, dx: Floats<N>, dy: Floats<N>, ...Options]): Vec4;
}

interface Fetched<N extends 2 | 3, Where extends unknown[]> {
  /** One texel, unfiltered. Outside the texture or its layers it gives the nearest texel. */
  fetch(texel: Typed<VectorShape<'i32', N>>, ...rest: [...Where, level?: Integer]): Vec4;
}

interface Compared<N extends 2 | 3, Where extends unknown[], Options extends unknown[]> {
  /** The filtered share of texels that pass the comparison, at mip level 0. */
  sampleCompare(coordinates: Floats<N>, ...rest: [...Where, reference: Float, ...Options]): F32;
}

interface Layered {
  /** The number of layers. */
  layers(): Vector<'i32', 1, 'uniform'>;
}

/** A 2D texture. */
export interface Texture2d extends AnyTexture<2>, Sampled<2, [], Offset<2>>, Fetched<2, []> {}
/** An array of 2D textures. Each read takes a layer after its coordinates. */
export interface Texture2dArray extends AnyTexture<2>, Sampled<2, Layer, Offset<2>>, Fetched<2, Layer>, Layered {}
/** A 3D texture. */
export interface Texture3d extends AnyTexture<3>, Sampled<3, [], Offset<3>>, Fetched<3, []> {}
/** A cube map, which is sampled by direction. */
export interface TextureCube extends AnyTexture<2>, Sampled<3, [], []> {}
/** A 2D depth texture, such as a shadow map. */
export interface DepthTexture2d extends AnyTexture<2>, Compared<2, [], Offset<2>> {}
/** An array of depth textures. Each read takes a layer after its coordinates. */
export interface DepthTexture2dArray extends AnyTexture<2>, Compared<2, Layer, Offset<2>>, Layered {}
/** A cube of depth textures, which is sampled by direction. */
export interface DepthTextureCube extends AnyTexture<2>, Compared<3, [], []> {}

const METHOD_MODES = {
  sample: 'implicit',
  sampleBias: 'bias',
  sampleLevel: 'level',
  sampleGrad: 'gradient',
  sampleCompare: 'compare',
  fetch: 'fetch',
  size: 'size',
  layers: 'size',
} as const;

type Method = keyof typeof METHOD_MODES;

const METHODS = Object.keys(METHOD_MODES) as Method[];

function supports(texture: Texture, method: Method): boolean {
  const mode: TextureMode = METHOD_MODES[method];
  if (method === 'layers') return texture.dimension === '2d-array';
  if (mode === 'size') return true;
  return texture.depth === (mode === 'compare') && !(mode === 'fetch' && texture.dimension === 'cube');
}

function read(texture: Texture, sampler: Sampler, method: Method, given: readonly unknown[]): unknown {
  const mode = METHOD_MODES[method];
  const recorder = requireRecorder(`\`${method}\``);
  if (!supports(texture, method)) {
    const methods = METHODS.filter((other) => supports(texture, other));
    fail('type-mismatch', `Texture \`${texture.name}\` has no \`${method}\`.`, `Use one of: ${methods.join(', ')}.`);
  }
  const filters = mode !== 'fetch' && mode !== 'size';
  const wanted = textureSignature(texture, mode).operands;
  const operands = wanted.map(([role, type], index) =>
    toType(
      given[index] === undefined && role === 'level' && !filters ? 0 : given[index],
      type,
      `The ${role} of \`${method}\``,
    ),
  );
  const offset = resolveOffset(texture, filters && texture.dimension !== 'cube', `\`${method}\``, given[wanted.length]);
  const access = { mode, texture, sampler: filters ? sampler : undefined, offset };
  const result = recorder.withOrigin(recorder.newOrigin(), () => recorder.readTexture(access, operands));
  if (mode !== 'size' || texture.dimension !== '2d-array') return wrap(result);
  // In the IR an array's size ends with its number of layers.
  return wrap(recorder.swizzle(result, method === 'layers' ? [2] : [0, 1]));
}

function resolveOffset(texture: Texture, allowed: boolean, subject: string, options: unknown): number[] | undefined {
  if (options === undefined) return undefined;
  if (!allowed) fail('bad-option', `${subject} of \`${texture.name}\` takes no further argument.`, 'Remove it.');
  checkKeys(`The last argument of ${subject}`, options, ['offset']);
  const { offset } = options as { offset?: number[] };
  if (offset === undefined) return undefined;
  const count = coordinateCount(texture);
  if (!Array.isArray(offset) || offset.length !== count) {
    fail(
      'bad-option',
      `An offset must be a JavaScript array of ${count} numbers.`,
      'Add a computed offset to the coordinates instead.',
    );
  }
  return offset.map((texels) => checkInteger('An offset', texels, -8, 7) + 0);
}

/** Only a texture that states no `neutral` has this very list. */
const WHITE = [1, 1, 1, 1] as const;

/** The textures that are linear only because their authors said nothing. */
const withoutColorSpace = new WeakSet<object>();

function declare<T>(
  name: string,
  dimension: TextureDimension,
  depth: boolean,
  options: TextureOptions & DepthTextureOptions,
): T {
  checkName('a texture', name);
  checkKeys('A texture', options, [...(depth ? ['compare'] : ['colorSpace', 'neutral']), ...SAMPLER_OPTIONS]);
  const colorSpace = checkColorSpace(options.colorSpace ?? 'linear');
  const tiles = !depth && (dimension === '2d' || dimension === '2d-array');
  const state = resolveSamplerState(
    options,
    tiles ? 'repeat' : 'clamp-to-edge',
    depth ? (options.compare ?? 'less-equal') : undefined,
  );
  const { neutral = WHITE } = options;
  if (!Array.isArray(neutral) || neutral.length !== 4 || !neutral.every(Number.isFinite)) {
    fail('bad-option', '`neutral` must be four numbers.', 'Give red, green, blue and alpha.');
  }
  const texture: Texture = {
    name,
    dimension,
    depth,
    colorSpace,
    neutral: neutral === WHITE ? WHITE : [...neutral],
    site: captureSite(),
  };
  const declared = expose<T & object>(texture, samplerFor(state));
  if (options.colorSpace === undefined) withoutColorSpace.add(declared);
  return declared;
}

function expose<T>(texture: Texture, sampler: Sampler): T {
  const { name, dimension, colorSpace } = texture;
  const methods = METHODS.map((method) => [method, (...given: unknown[]) => read(texture, sampler, method, given)]);
  const declared: object = { name, dimension, colorSpace, ...Object.fromEntries(methods) };
  declaredTextures.set(declared, { texture, sampler });
  return declared as T;
}

/**
 * For a library's option that takes a 2D texture, or none. One that holds data must not be decoded as colour, and one
 * that holds colour must say how it is encoded.
 */
export function checkTexture(subject: string, texture: unknown, holds: 'color' | 'data' | 'either'): void {
  if (texture === undefined) return;
  const { dimension, colorSpace } = (texture ?? {}) as Partial<AnyTexture>;
  if (dimension !== '2d')
    fail('bad-option', `${subject} cannot be ${describe(texture)}.`, "Declare it with `texture2d('name')`.");
  if (holds === 'data' && colorSpace === 'srgb')
    fail('bad-option', `${subject} holds data, which an sRGB texture would distort.`, 'Remove its `colorSpace`.');
  if (holds === 'color' && withoutColorSpace.has(texture as object))
    fail(
      'bad-option',
      `${subject} holds colour, and its texture does not say how that is encoded.`,
      "Declare it with `colorSpace: 'srgb'` for a painted image, or with `'linear'` for floats.",
    );
}

/** The same texture with another neutral colour, unless its author has stated one. It is for a library's options. */
export function withNeutral(given: Texture2d, neutral: NonNullable<TextureOptions['neutral']>): Texture2d {
  const declared = declaredTextures.get(given);
  if (declared?.texture.neutral !== WHITE || bakeOf(declared.texture)) return given;
  return expose({ ...declared.texture, neutral }, declared.sampler);
}

/** Declares a 2D texture. A host binds it by `name`. */
export const texture2d = (name: string, options: TextureOptions = {}): Texture2d => declare(name, '2d', false, options);
/** Declares an array of 2D textures. */
export const texture2dArray = (name: string, options: TextureOptions = {}): Texture2dArray =>
  declare(name, '2d-array', false, options);
/** Declares a 3D texture. */
export const texture3d = (name: string, options: TextureOptions = {}): Texture3d => declare(name, '3d', false, options);
/** Declares a cube map. */
export const textureCube = (name: string, options: TextureOptions = {}): TextureCube =>
  declare(name, 'cube', false, options);
/** Declares a 2D depth texture, which is read by comparison. */
export const depthTexture2d = (name: string, options: DepthTextureOptions = {}): DepthTexture2d =>
  declare(name, '2d', true, options);
/** Declares an array of depth textures. */
export const depthTexture2dArray = (name: string, options: DepthTextureOptions = {}): DepthTexture2dArray =>
  declare(name, '2d-array', true, options);
/** Declares a cube of depth textures. */
export const depthTextureCube = (name: string, options: DepthTextureOptions = {}): DepthTextureCube =>
  declare(name, 'cube', true, options);

import type { ColorSpace, CompareFunction, TextureDimension } from '@mordant/format';
import { bakeOf, I32, U32, type Sampler, type Texture } from '@mordant/ir';
import { checkColorSpace, checkKeys, checkName } from './declarations.js';
import { declaredTextures } from './declared-textures.js';
import { describe, fail } from './errors.js';
import { resolveSamplerState, SAMPLER_OPTIONS, samplerFor, type SamplerOptions } from './sampler.js';
import { captureSite } from './site.js';
import { methodsOf } from './texture-reads.js';
import type {
  AnyTexture,
  DepthTexture2d,
  DepthTexture2dArray,
  DepthTextureCube,
  DepthTextureCubeArray,
  IntegerTexture2d,
  IntegerTexture2dArray,
  IntegerTexture3d,
  Texture2d,
  Texture2dArray,
  Texture3d,
  TextureCube,
  TextureCubeArray,
} from './texture-types.js';
import { typeOfSchema, type Schema } from './values/schema.js';
import type { IntegerScalar, VectorShape } from './values/types.js';

export type * from './texture-types.js';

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

/** The options of a texture of integers. */
export interface IntegerTextureOptions<S extends IntegerScalar> extends Pick<SamplerOptions, 'wrap'> {
  /** `u32` or `i32`, for a format of any width that is unsigned or signed. */
  readonly type: Schema<VectorShape<S, 1>>;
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

function declareIntegers<T, S extends IntegerScalar>(
  name: string,
  dimension: TextureDimension,
  options: IntegerTextureOptions<S>,
): T {
  checkName('a texture', name);
  checkKeys('A texture of integers', options, ['type', 'wrap'], ['type']);
  const type = typeOfSchema(options.type, '`type`');
  if (type !== I32 && type !== U32)
    fail('type-mismatch', `A texture of integers cannot hold ${type.name}.`, 'Make `type` `u32` or `i32`.');
  const state = resolveSamplerState({ ...options, filter: 'nearest', mipmap: 'none' }, 'clamp-to-edge');
  const scalar = type === I32 ? 'i32' : 'u32';
  const texture: Texture = {
    name,
    dimension,
    depth: false,
    scalar,
    colorSpace: 'linear',
    neutral: [0, 0, 0, 0],
    site: captureSite(),
  };
  return expose(texture, samplerFor(state));
}

function expose<T>(texture: Texture, sampler: Sampler): T {
  const { name, dimension, colorSpace } = texture;
  const declared: object = { name, dimension, colorSpace, ...methodsOf(texture, sampler) };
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
  const { depth, scalar } = declaredTextures.get(texture as object)?.texture ?? {};
  if (depth || scalar)
    fail(
      'bad-option',
      `${subject} cannot be a texture of ${depth ? 'depths' : 'integers'}.`,
      "Declare it with `texture2d('name')`.",
    );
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
/** Declares an array of cube maps. */
export const textureCubeArray = (name: string, options: TextureOptions = {}): TextureCubeArray =>
  declare(name, 'cube-array', false, options);
/** Declares a 2D depth texture, which is read by comparison or as it is. */
export const depthTexture2d = (name: string, options: DepthTextureOptions = {}): DepthTexture2d =>
  declare(name, '2d', true, options);
/** Declares an array of depth textures. */
export const depthTexture2dArray = (name: string, options: DepthTextureOptions = {}): DepthTexture2dArray =>
  declare(name, '2d-array', true, options);
/** Declares a cube of depth textures. */
export const depthTextureCube = (name: string, options: DepthTextureOptions = {}): DepthTextureCube =>
  declare(name, 'cube', true, options);
/** Declares an array of cubes of depth textures. */
export const depthTextureCubeArray = (name: string, options: DepthTextureOptions = {}): DepthTextureCubeArray =>
  declare(name, 'cube-array', true, options);
/** Declares a 2D texture of integers. */
export const integerTexture2d = <S extends IntegerScalar>(
  name: string,
  options: IntegerTextureOptions<S>,
): IntegerTexture2d<S> => declareIntegers(name, '2d', options);
/** Declares an array of 2D textures of integers. */
export const integerTexture2dArray = <S extends IntegerScalar>(
  name: string,
  options: IntegerTextureOptions<S>,
): IntegerTexture2dArray<S> => declareIntegers(name, '2d-array', options);
/** Declares a 3D texture of integers. */
export const integerTexture3d = <S extends IntegerScalar>(
  name: string,
  options: IntegerTextureOptions<S>,
): IntegerTexture3d<S> => declareIntegers(name, '3d', options);

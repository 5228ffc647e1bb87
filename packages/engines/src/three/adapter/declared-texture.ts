/** A texture is read with the colour space and sampler that the shader declares, as on every other host. */

import type { SamplerState, TextureBinding, TextureDimension, Wrap } from '@mordant/format';
import * as three from 'three';
import { is } from './draw.js';

export const WRAPS: Record<Wrap, three.Wrapping> = {
  repeat: three.RepeatWrapping,
  'clamp-to-edge': three.ClampToEdgeWrapping,
  'mirror-repeat': three.MirroredRepeatWrapping,
};

const FILTERS = {
  linear: {
    none: three.LinearFilter,
    nearest: three.LinearMipmapNearestFilter,
    linear: three.LinearMipmapLinearFilter,
  },
  nearest: {
    none: three.NearestFilter,
    nearest: three.NearestMipmapNearestFilter,
    linear: three.NearestMipmapLinearFilter,
  },
};

export function dimensionOf(texture: three.Texture): Exclude<TextureDimension, 'cube-array'> {
  if (is<three.CubeTexture>(texture, 'isCubeTexture')) return 'cube';
  if (is<three.Data3DTexture>(texture, 'isData3DTexture')) return '3d';
  const flags = ['isDataArrayTexture', 'isCompressedArrayTexture', 'isArrayTexture'];
  return flags.some((flag) => Reflect.get(texture, flag) === true) ? '2d-array' : '2d';
}

const INTEGER_FORMATS = [
  three.RedIntegerFormat,
  three.RGIntegerFormat,
  three.RGBIntegerFormat,
  three.RGBAIntegerFormat,
];
const SIGNED_TYPES = [three.ByteType, three.ShortType, three.IntType];

const holdsIntegers = (texture: three.Texture): boolean => INTEGER_FORMATS.some((format) => format === texture.format);

const HOLDINGS = { float: 'colours', sint: 'signed integers', uint: 'unsigned integers' };

const sampleTypeOf = ({ sampleType }: TextureBinding): keyof typeof HOLDINGS =>
  sampleType === 'sint' || sampleType === 'uint' ? sampleType : 'float';

/** Why a texture cannot be bound there, if so. WebGL would leave out the whole draw. */
export function mismatchOf(texture: three.Texture, binding: TextureBinding): string | undefined {
  const { name, dimension, depth, rawDepth } = binding;
  if (dimensionOf(texture) !== dimension)
    return `The texture ${name} must be ${dimension}, but is ${dimensionOf(texture)}.`;
  if (depth && !rawDepth && !('isDepthTexture' in texture)) return `The texture ${name} must be a DepthTexture.`;
  const held = !holdsIntegers(texture) ? 'float' : SIGNED_TYPES.some((type) => type === texture.type) ? 'sint' : 'uint';
  if (held === sampleTypeOf(binding)) return undefined;
  return `The texture ${name} must hold ${HOLDINGS[sampleTypeOf(binding)]}, but its format and type are for ${HOLDINGS[held]}.`;
}

const NEUTRAL_FORMATS = {
  float: [Float32Array, three.RGBAFormat, three.FloatType],
  sint: [Int32Array, three.RGBAIntegerFormat, three.IntType],
  uint: [Uint32Array, three.RGBAIntegerFormat, three.UnsignedIntType],
} as const;

/** One texel of the declared neutral colour. For a depth that is compared, the renderer has a stand-in of its own. */
export function neutralTexture(binding: TextureBinding): three.Texture | null {
  const { dimension, depth, rawDepth, neutral } = binding;
  if ((depth && !rawDepth) || dimension === 'cube-array') return null;
  const [Numbers, format, type] = NEUTRAL_FORMATS[sampleTypeOf(binding)];
  const texel = new Numbers(neutral);
  const flat = (): three.Texture => new three.DataTexture(texel, 1, 1, format, type);
  const makers = {
    '2d': flat,
    '2d-array': () => new three.DataArrayTexture(texel),
    '3d': () => new three.Data3DTexture(texel),
    cube: () => new three.CubeTexture(Array.from({ length: 6 }, flat)),
  };
  const filters = { minFilter: three.NearestFilter, magFilter: three.NearestFilter, generateMipmaps: false };
  return Object.assign(makers[dimension](), filters, { format, type, needsUpdate: true });
}

/** In WebGL these read as zero under any filter, even where they are only fetched from. */
export const isUnfiltered = (binding: TextureBinding): boolean =>
  binding.rawDepth === true || sampleTypeOf(binding) !== 'float';

export const UNFILTERED: SamplerState = {
  filter: 'nearest',
  mipmap: 'nearest',
  wrap: ['clamp-to-edge', 'clamp-to-edge', 'clamp-to-edge'],
  anisotropy: 1,
};

/** The properties that a texture must have to be read as declared, as far as its format allows. */
export function declaredSettings(
  texture: three.Texture,
  binding: TextureBinding,
  given: SamplerState | undefined,
): Partial<three.Texture & three.Data3DTexture> {
  const { colorSpace, dimension } = binding;
  const sampler = given ?? (isUnfiltered(binding) ? UNFILTERED : undefined);
  const isSrgb = texture.colorSpace === three.SRGBColorSpace;
  // Only bytes have an sRGB format. Wider texels are linear already.
  const wantsSrgb = colorSpace === 'srgb' && texture.type === three.UnsignedByteType;
  const encoding = isSrgb === wantsSrgb ? {} : { colorSpace: wantsSrgb ? three.SRGBColorSpace : three.NoColorSpace };
  if (!sampler) return encoding;
  const { filter, wrap, anisotropy } = sampler;
  const generates = sampler.mipmap !== 'none' && texture.mipmaps.length === 0 && canMakeMipmaps(texture);
  const mipmap = generates || texture.mipmaps.length > 1 ? sampler.mipmap : 'none';
  return {
    ...encoding,
    ...(generates && { generateMipmaps: true }),
    ...(dimension === '3d' && { wrapR: WRAPS[wrap[2]] }),
    wrapS: WRAPS[wrap[0]],
    wrapT: WRAPS[wrap[1]],
    magFilter: FILTERS[filter].none,
    minFilter: FILTERS[filter][mipmap],
    anisotropy: Math.max(anisotropy, texture.anisotropy),
  };
}

/** As the renderer allocates them. 0 stands for the full chain. */
export const levelsOf = (texture: three.Texture): number =>
  texture.generateMipmaps ? 0 : Math.max(givenLevelsOf(texture), 1);

/** A compressed cube keeps its levels with each face. */
export const givenLevelsOf = (texture: three.Texture): number =>
  ('isCompressedCubeTexture' in texture ? (texture.image as three.Texture[])[0]! : texture).mipmaps.length;

const canMakeMipmaps = (texture: three.Texture): boolean =>
  texture.type !== three.FloatType &&
  !holdsIntegers(texture) &&
  !('isCompressedTexture' in texture) &&
  !('isVideoTexture' in texture);

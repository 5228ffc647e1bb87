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

export function dimensionOf(texture: three.Texture): TextureDimension {
  if (is<three.CubeTexture>(texture, 'isCubeTexture')) return 'cube';
  if (is<three.Data3DTexture>(texture, 'isData3DTexture')) return '3d';
  const flags = ['isDataArrayTexture', 'isCompressedArrayTexture', 'isArrayTexture'];
  return flags.some((flag) => Reflect.get(texture, flag) === true) ? '2d-array' : '2d';
}

/** One texel of the declared neutral colour. For a depth texture, the renderer has a stand-in of its own. */
export function neutralTexture({ dimension, depth, neutral }: TextureBinding): three.Texture | null {
  if (depth) return null;
  const texel = Float32Array.from(neutral);
  const flat = (): three.Texture => new three.DataTexture(texel, 1, 1, three.RGBAFormat, three.FloatType);
  const makers = {
    '2d': flat,
    '2d-array': () => new three.DataArrayTexture(texel),
    '3d': () => new three.Data3DTexture(texel),
    cube: () => new three.CubeTexture(Array.from({ length: 6 }, flat)),
  };
  const filters = { minFilter: three.NearestFilter, magFilter: three.NearestFilter, generateMipmaps: false };
  return Object.assign(makers[dimension](), filters, { type: three.FloatType, needsUpdate: true });
}

/** The properties that a texture must have to be read as declared, as far as its format allows. */
export function declaredSettings(
  texture: three.Texture,
  { colorSpace, dimension }: TextureBinding,
  sampler: SamplerState | undefined,
): Partial<three.Texture & three.Data3DTexture> {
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

const canMakeMipmaps = (texture: three.Texture): boolean =>
  texture.type !== three.FloatType && !('isCompressedTexture' in texture) && !('isVideoTexture' in texture);

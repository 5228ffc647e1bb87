import type { TextureDimension } from '@mordant/format';
import { layersOf, type TextureUse } from '../drawing/texture-uses.js';

type Gl = WebGL2RenderingContext;

/** A cube array needs GL ES 3.2, so its program has been refused. */
const KINDS = {
  '2d': 'TEXTURE_2D',
  '2d-array': 'TEXTURE_2D_ARRAY',
  cube: 'TEXTURE_CUBE_MAP',
  '3d': 'TEXTURE_3D',
} as const;

export const kindOf = (gl: Gl, dimension: TextureDimension): number => gl[KINDS[dimension as keyof typeof KINDS]];

/** Of the bound texture. A mutable one tells only its last level, which by default lies past the full chain. */
export const mostLevelsOf = (gl: Gl, kind: number): number =>
  (gl.getTexParameter(kind, gl.TEXTURE_IMMUTABLE_LEVELS) as number) ||
  (gl.getTexParameter(kind, gl.TEXTURE_MAX_LEVEL) as number) + 1;

type HasDimension = Pick<TextureUse, 'dimension'>;

export const isDeep = ({ dimension }: HasDimension): boolean => dimension === '3d' || dimension === '2d-array';

/** The upload target for one layer of the bound texture. */
export const faceOf = (gl: Gl, { dimension }: HasDimension, layer: number): number =>
  dimension === 'cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : gl.TEXTURE_2D;

/** It uses the active texture unit. */
export function createNeutral(gl: Gl, use: TextureUse): WebGLTexture {
  const texture = gl.createTexture();
  const kind = kindOf(gl, use.dimension);
  const [stored, format, type] = use.depth
    ? [gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT]
    : use.sampleType === 'sint'
      ? [gl.RGBA32I, gl.RGBA_INTEGER, gl.INT]
      : use.sampleType
        ? [gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT]
        : [gl.RGBA16F, gl.RGBA, gl.FLOAT];
  // An integer texture's neutral is zeros, which is how WebGL starts any texture.
  const texel = use.sampleType ? null : new Float32Array(use.neutral);
  gl.bindTexture(kind, texture);
  withPlainUnpacking(gl, () => {
    if (isDeep(use)) return gl.texImage3D(kind, 0, stored, 1, 1, 1, 0, format, type, texel);
    for (let face = 0; face < layersOf(use); face++)
      gl.texImage2D(faceOf(gl, use, face), 0, stored, 1, 1, 0, format, type, texel);
  });
  return texture;
}

/** The app may have left any of these set for its own uploads. 0 turns each off, except the alignment. */
const UNPACKING = [
  'FLIP_Y_WEBGL',
  'PREMULTIPLY_ALPHA_WEBGL',
  'COLORSPACE_CONVERSION_WEBGL',
  'ROW_LENGTH',
  'IMAGE_HEIGHT',
  'SKIP_PIXELS',
  'SKIP_ROWS',
  'SKIP_IMAGES',
  'ALIGNMENT',
] as const;

export function withPlainUnpacking(gl: Gl, upload: () => void): void {
  const settings = UNPACKING.map((word) => gl[`UNPACK_${word}`]).map(
    (name) => [name, gl.getParameter(name) as number] as const,
  );
  for (const [name] of settings) gl.pixelStorei(name, Number(name === gl.UNPACK_ALIGNMENT));
  try {
    upload();
  } finally {
    for (const [name, theirs] of settings) gl.pixelStorei(name, theirs);
  }
}

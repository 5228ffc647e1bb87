import { planUpload, type TextureImage, type TextureUse } from '../drawing/images.js';
import type { TextureDimension } from '../manifest.js';

type Gl = WebGL2RenderingContext;

const KINDS = {
  '2d': 'TEXTURE_2D',
  '2d-array': 'TEXTURE_2D_ARRAY',
  cube: 'TEXTURE_CUBE_MAP',
  '3d': 'TEXTURE_3D',
} as const;

const FORMATS = {
  rgba8unorm: ['RGBA8', 'RGBA', 'UNSIGNED_BYTE'],
  'rgba8unorm-srgb': ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE'],
  rgba16float: ['RGBA16F', 'RGBA', 'FLOAT'],
  rgba32float: ['RGBA32F', 'RGBA', 'FLOAT'],
  depth16unorm: ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT', 'UNSIGNED_SHORT'],
} as const;

/** The app may have left any of these set for its own uploads. */
const UNPACKING = {
  UNPACK_ALIGNMENT: 1,
  UNPACK_FLIP_Y_WEBGL: 0,
  UNPACK_PREMULTIPLY_ALPHA_WEBGL: 0,
  UNPACK_COLORSPACE_CONVERSION_WEBGL: 0,
  UNPACK_ROW_LENGTH: 0,
  UNPACK_IMAGE_HEIGHT: 0,
  UNPACK_SKIP_PIXELS: 0,
  UNPACK_SKIP_ROWS: 0,
  UNPACK_SKIP_IMAGES: 0,
};

export const kindOf = (gl: Gl, dimension: TextureDimension): number => gl[KINDS[dimension]];

function withPlainUnpacking(gl: Gl, upload: () => void): void {
  const settings = Object.entries(UNPACKING).map(([word, plain]) => {
    const name = gl[word as keyof typeof UNPACKING];
    return { name, plain, theirs: gl.getParameter(name) as number };
  });
  for (const { name, plain } of settings) gl.pixelStorei(name, plain);
  try {
    upload();
  } finally {
    for (const { name, theirs } of settings) gl.pixelStorei(name, theirs);
  }
}

/** It uses the active texture unit. */
export function uploadTexture(gl: Gl, image: TextureImage, use: TextureUse): WebGLTexture {
  const largest = gl.getParameter(use.dimension === '3d' ? gl.MAX_3D_TEXTURE_SIZE : gl.MAX_TEXTURE_SIZE) as
    number | null;
  const {
    format: name,
    size,
    pictures,
    levels,
    levelCount,
    needsMipmaps,
  } = planUpload(image, use, largest ?? Infinity);
  const [stored, format, type] = FORMATS[name].map((word) => gl[word]) as [number, number, number];
  const kind = kindOf(gl, use.dimension);
  const isDeep = use.dimension === '3d' || use.dimension === '2d-array';
  const faceOf = (layer: number): number => (use.dimension === 'cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : kind);
  // GL makes mipmaps only of a format that it can draw into.
  const isStuck =
    needsMipmaps &&
    name === 'rgba16float' &&
    !gl.getExtension('EXT_color_buffer_float') &&
    !gl.getExtension('EXT_color_buffer_half_float');
  const texture = gl.createTexture();
  gl.bindTexture(kind, texture);
  if (isDeep) gl.texStorage3D(kind, isStuck ? 1 : levelCount, stored, ...size);
  else gl.texStorage2D(kind, isStuck ? 1 : levelCount, stored, size[0], size[1]);
  withPlainUnpacking(gl, () => {
    pictures.forEach((picture, layer) => {
      if (isDeep) gl.texSubImage3D(kind, 0, 0, 0, layer, size[0], size[1], 1, format, type, picture);
      else gl.texSubImage2D(faceOf(layer), 0, 0, 0, format, type, picture);
    });
    levels.forEach(({ size: [width, height, layers], data }, level) => {
      if (isDeep) return gl.texSubImage3D(kind, level, 0, 0, 0, width, height, layers, format, type, data);
      for (let face = 0; face < layers; face++)
        gl.texSubImage2D(faceOf(face), level, 0, 0, width, height, format, type, data, (face * data.length) / layers);
    });
  });
  if (needsMipmaps && !isStuck) gl.generateMipmap(kind);
  return texture;
}

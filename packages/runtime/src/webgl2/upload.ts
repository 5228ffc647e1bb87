import { planUpload, type TextureImage } from '../drawing/images.js';
import type { TextureUse } from '../drawing/texture-uses.js';
import { faceOf, isDeep, kindOf, withPlainUnpacking } from './textures.js';

type Gl = WebGL2RenderingContext;

const FORMATS = {
  rgba8unorm: ['RGBA8', 'RGBA', 'UNSIGNED_BYTE'],
  'rgba8unorm-srgb': ['SRGB8_ALPHA8', 'RGBA', 'UNSIGNED_BYTE'],
  rgba16float: ['RGBA16F', 'RGBA', 'FLOAT'],
  rgba32float: ['RGBA32F', 'RGBA', 'FLOAT'],
  depth16unorm: ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT', 'UNSIGNED_SHORT'],
  rgba8uint: ['RGBA8UI', 'RGBA_INTEGER', 'UNSIGNED_BYTE'],
  rgba32uint: ['RGBA32UI', 'RGBA_INTEGER', 'UNSIGNED_INT'],
  rgba32sint: ['RGBA32I', 'RGBA_INTEGER', 'INT'],
} as const;

/** It uses the active texture unit. */
export function uploadImage(gl: Gl, image: TextureImage, use: TextureUse): WebGLTexture {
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
  // GL makes mipmaps only of a format that it can draw into.
  const isStuck =
    needsMipmaps &&
    name === 'rgba16float' &&
    !gl.getExtension('EXT_color_buffer_float') &&
    !gl.getExtension('EXT_color_buffer_half_float');
  const texture = gl.createTexture();
  gl.bindTexture(kind, texture);
  if (isDeep(use)) gl.texStorage3D(kind, isStuck ? 1 : levelCount, stored, ...size);
  else gl.texStorage2D(kind, isStuck ? 1 : levelCount, stored, size[0], size[1]);
  withPlainUnpacking(gl, () => {
    pictures.forEach((picture, layer) => {
      if (isDeep(use)) gl.texSubImage3D(kind, 0, 0, 0, layer, size[0], size[1], 1, format, type, picture);
      else gl.texSubImage2D(faceOf(gl, use, layer), 0, 0, 0, format, type, picture);
    });
    levels.forEach(({ size: [width, height, layers], data }, level) => {
      if (isDeep(use)) return gl.texSubImage3D(kind, level, 0, 0, 0, width, height, layers, format, type, data);
      for (let face = 0; face < layers; face++)
        gl.texSubImage2D(
          faceOf(gl, use, face),
          level,
          0,
          0,
          width,
          height,
          format,
          type,
          data,
          (face * data.length) / layers,
        );
    });
  });
  if (needsMipmaps && !isStuck) gl.generateMipmap(kind);
  return texture;
}

/** Textures that an export holds: neutral colours, baked tables, and the import settings of an image. */

import { encodeTexels, type BakeFormat, type TextureDimension } from '@mordant/format';
import { bakeOf, times, type BakeShader, type Texture } from '@mordant/ir';
import { ResourceFile, type Properties } from './resource-file.js';
import { neutralOf } from './uniforms.js';

/** Linear RGBA, layer after layer. */
interface Texels {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly data: Float32Array;
  readonly mipmaps?: readonly Float32Array[];
}

export const TEXTURE_CLASSES: Record<TextureDimension, string> = {
  '2d': 'ImageTexture',
  '2d-array': 'Texture2DArray',
  cube: 'Cubemap',
  'cube-array': 'CubemapArray',
  '3d': 'ImageTexture3D',
};

function base64Of(levels: readonly Float32Array[], format: BakeFormat): string {
  const characters = levels.flatMap((level) =>
    Array.from(new Uint8Array(encodeTexels(level, format).buffer), (byte) => String.fromCharCode(byte)),
  );
  return btoa(characters.join(''));
}

function printTexture(path: string, { dimension }: Texture, texels: Texels, format: BakeFormat): string {
  const { width, height, layers, data, mipmaps = [] } = texels;
  const file = new ResourceFile(path);
  // Godot wants each level of a 3D texture as images of its own. A bake of one has only the first.
  const levels = dimension === '3d' ? [data] : [data, ...mipmaps];
  const isHalf = format === 'rgba16float';
  const images = times(layers, (layer) => {
    const own = levels.map((level) =>
      level.subarray((level.length / layers) * layer, (level.length / layers) * (layer + 1)),
    );
    const fields = `"format": "${isHalf ? 'RGBAHalf' : 'RGBA8'}", "height": ${height}, "mipmaps": ${levels.length > 1}, "width": ${width}`;
    return file.embed('Image', `layer${layer}`, [
      ['data', `{ "data": PackedByteArray("${base64Of(own, format)}"), ${fields} }`],
    ]);
  });
  const properties: Properties =
    dimension === '2d' ? [['image', images[0]!]] : [['_images', `Array[Image]([${images.join(', ')}])`]];
  return file.print(TEXTURE_CLASSES[dimension], properties, 4);
}

export function printNeutral(path: string, texture: Texture): string {
  const layers = texture.dimension === 'cube' ? 6 : 1;
  const data = Float32Array.from(times(layers, () => neutralOf(texture)).flat());
  const format = texture.colorSpace === 'srgb' ? 'rgba8unorm-srgb' : 'rgba16float';
  return printTexture(path, texture, { width: 1, height: 1, layers, data }, format);
}

/** A bake with parameters of its own, such as make-up, is one that a game runs. A lookup table never is. */
export function fixedBakeOf(texture: Texture): BakeShader | undefined {
  const bake = bakeOf(texture);
  return bake && (bake.tryTable !== undefined || bake.parameters.fields.length === 0) ? bake : undefined;
}

export const printBaked = (path: string, texture: Texture, bake: BakeShader): string =>
  printTexture(path, texture, bake.evaluate({}) as Texels, bake.bake.format);

/** By default Godot repaints the colour of texels that have no alpha, which would ruin masks packed beside one in alpha. */
export const IMPORT_SETTINGS = `[remap]

importer="texture"
type="CompressedTexture2D"

[params]

mipmaps/generate=true
process/fix_alpha_border=false
`;

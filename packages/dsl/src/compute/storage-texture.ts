import type { StorageFormat } from '@mordant/format';
import { texelAddress, vectorType, type StorageTexture } from '@mordant/ir';
import { checkChoice, checkKeys, checkName } from '../declarations.js';
import { toType } from '../recording/operands.js';
import { captureSite } from '../site.js';
import { wrap } from '../values/objects.js';
import type { Operand, Typed, Vec4, Vector, VectorShape } from '../values/types.js';
import { inKernel } from './workgroup-memory.js';

/** What a storage texture's declaration takes. */
export interface StorageTextureOptions {
  readonly format: StorageFormat;
}

interface Stored<N extends 2 | 3, Where extends unknown[]> {
  readonly name: string;
  /** The size in texels. An array gives the size of one layer. */
  size(): Vector<'i32', N, 'uniform'>;
  /** Rows count from the top. A store outside the texture or its layers is dropped. */
  store(texel: Typed<VectorShape<'i32', N>>, ...rest: [...Where, color: Vec4]): void;
}

/** A 2D texture that a kernel writes. */
export type StorageTexture2d = Stored<2, []>;
/** An array of 2D textures that a kernel writes. */
export interface StorageTexture2dArray extends Stored<2, [layer: Operand<'i32', 1>]> {
  /** The number of layers. */
  layers(): Vector<'i32', 1, 'uniform'>;
}
/** A 3D texture that a kernel writes. */
export type StorageTexture3d = Stored<3, []>;

const FORMATS: readonly StorageFormat[] = ['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba32float', 'r32float'];

function declare<T>(name: string, dimension: StorageTexture['dimension'], options: StorageTextureOptions): T {
  checkName('a storage texture', name);
  checkKeys('A storage texture', options, ['format'], ['format']);
  const format = checkChoice('`format`', options.format, FORMATS);
  const memory: StorageTexture = { space: 'image', name, dimension, format, access: 'write', site: captureSite() };
  const measure = (axes?: readonly number[]): unknown =>
    wrap(
      inKernel('A storage texture', (recorder) => {
        const extent = recorder.extent(memory);
        return axes ? recorder.swizzle(extent, axes) : extent;
      }),
    );
  return {
    name,
    ...(dimension === '2d-array'
      ? { size: () => measure([0, 1]), layers: () => measure([2]) }
      : { size: () => measure() }),
    store(...given: unknown[]) {
      const address = texelAddress(memory).map((type, index) =>
        toType(given[index], type!, index === 0 ? 'The texel of `store`' : 'The layer of `store`'),
      );
      const color = toType(given[address.length], vectorType('f32', 4), 'The colour of `store`');
      inKernel('A storage texture', (recorder) => recorder.write(memory, color, address));
    },
  } as T;
}

/** Declares a 2D texture that a kernel writes. */
export const storageTexture2d = (name: string, options: StorageTextureOptions): StorageTexture2d =>
  declare(name, '2d', options);
/** Declares an array of 2D textures that a kernel writes. */
export const storageTexture2dArray = (name: string, options: StorageTextureOptions): StorageTexture2dArray =>
  declare(name, '2d-array', options);
/** Declares a 3D texture that a kernel writes. */
export const storageTexture3d = (name: string, options: StorageTextureOptions): StorageTexture3d =>
  declare(name, '3d', options);

import type { StorageAccess, StorageFormat } from '@mordant/format';
import { STORAGE_FORMATS, texelAddress, texelType, type StorageTexture, type Value } from '@mordant/ir';
import { checkChoice, checkKeys, checkName } from '../declarations.js';
import { fail } from '../errors.js';
import { toType } from '../recording/operands.js';
import { captureSite } from '../site.js';
import { wrap } from '../values/objects.js';
import type { Formula, Operand, Rate, Typed, Vector, VectorShape } from '../values/types.js';
import { declaredStorage } from './declared-storage.js';
import { inKernel } from './in-kernel.js';

type FloatFormat = Exclude<StorageFormat, `${string}int`>;

/** What a storage texture's declaration takes. */
export interface StorageTextureOptions<F extends StorageFormat = FloatFormat, A extends StorageAccess = 'write'> {
  readonly format: F;
  /** Default: `write`. One kernel can both read and write it only in `r32float`, `r32uint` or `r32sint`. */
  readonly access?: A;
}

type Texel<F extends StorageFormat> = Vector<(typeof STORAGE_FORMATS)[F]['scalar'], 4, Rate>;

type Position<N extends 2 | 3> = Formula<Typed<VectorShape<'i32', N>>>;

interface Measured<N extends 2 | 3> {
  readonly name: string;
  /** The size in texels. An array gives the size of one layer. */
  size(): Vector<'i32', N, 'uniform'>;
}

interface Stored<N extends 2 | 3, Where extends unknown[], F extends StorageFormat> {
  /** Rows count from the top. A store outside the texture or its layers is dropped. */
  store(texel: Position<N>, ...rest: [...Where, color: Formula<Texel<F>>]): void;
}

interface Loaded<N extends 2 | 3, Where extends unknown[], F extends StorageFormat> {
  /** Outside the texture or its layers it gives the nearest texel. */
  load(texel: Position<N>, ...rest: Where): Texel<F>;
}

type Accessed<N extends 2 | 3, Where extends unknown[], F extends StorageFormat, A> = Measured<N> &
  (A extends 'read' ? unknown : Stored<N, Where, F>) &
  (A extends 'write' ? unknown : Loaded<N, Where, F>);

interface Layered {
  /** The number of layers. */
  layers(): Vector<'i32', 1, 'uniform'>;
}

/** A 2D texture that a kernel writes with `store`, or reads with `load`. */
export type StorageTexture2d<F extends StorageFormat = FloatFormat, A extends StorageAccess = 'write'> = Accessed<
  2,
  [],
  F,
  A
>;
/** An array of 2D storage textures. Each access takes a layer after its texel. */
export type StorageTexture2dArray<F extends StorageFormat = FloatFormat, A extends StorageAccess = 'write'> = Layered &
  Accessed<2, [layer: Operand<'i32', 1>], F, A>;
/** A 3D storage texture. */
export type StorageTexture3d<F extends StorageFormat = FloatFormat, A extends StorageAccess = 'write'> = Accessed<
  3,
  [],
  F,
  A
>;

const FORMATS = Object.keys(STORAGE_FORMATS) as StorageFormat[];

function addressOf(memory: StorageTexture, method: 'load' | 'store', given: readonly unknown[]): Value[] {
  if (memory.access === (method === 'load' ? 'write' : 'read')) {
    const [code, done] = method === 'load' ? (['bad-option', 'read'] as const) : (['read-only', 'written'] as const);
    fail(code, `The storage texture \`${memory.name}\` cannot be ${done}.`, "Declare it with `access: 'read-write'`.");
  }
  return texelAddress(memory).map((type, index) =>
    toType(given[index], type!, `The ${index === 0 ? 'texel' : 'layer'} of \`${method}\``),
  );
}

function declare<T>(
  name: string,
  dimension: StorageTexture['dimension'],
  options: StorageTextureOptions<StorageFormat, StorageAccess>,
): T {
  checkName('a storage texture', name);
  checkKeys('A storage texture', options, ['format', 'access'], ['format']);
  const format = checkChoice('`format`', options.format, FORMATS);
  const access = checkChoice('`access`', options.access ?? 'write', ['write', 'read', 'read-write'] as const);
  const memory: StorageTexture = { space: 'image', name, dimension, format, access, site: captureSite() };
  const measure = (axes?: readonly number[]): unknown =>
    wrap(
      inKernel('A storage texture', (recorder) => {
        const extent = recorder.extent(memory);
        return axes ? recorder.swizzle(extent, axes) : extent;
      }),
    );
  const declared = {
    name,
    ...(dimension === '2d-array'
      ? { size: () => measure([0, 1]), layers: () => measure([2]) }
      : { size: () => measure() }),
    load(...given: unknown[]) {
      const address = addressOf(memory, 'load', given);
      return wrap(inKernel('A storage texture', (recorder) => recorder.read(memory, address)));
    },
    store(...given: unknown[]) {
      const address = addressOf(memory, 'store', given);
      const color = toType(given[address.length], texelType(memory), 'The colour of `store`');
      inKernel('A storage texture', (recorder) => recorder.write(memory, color, address));
    },
  };
  declaredStorage.set(declared, { memory });
  return declared as T;
}

/** Declares a 2D texture that a kernel writes or reads. */
export const storageTexture2d = <F extends StorageFormat, A extends StorageAccess = 'write'>(
  name: string,
  options: StorageTextureOptions<F, A>,
): StorageTexture2d<F, A> => declare(name, '2d', options);

/** Declares an array of 2D textures that a kernel writes or reads. */
export const storageTexture2dArray = <F extends StorageFormat, A extends StorageAccess = 'write'>(
  name: string,
  options: StorageTextureOptions<F, A>,
): StorageTexture2dArray<F, A> => declare(name, '2d-array', options);

/** Declares a 3D texture that a kernel writes or reads. */
export const storageTexture3d = <F extends StorageFormat, A extends StorageAccess = 'write'>(
  name: string,
  options: StorageTextureOptions<F, A>,
): StorageTexture3d<F, A> => declare(name, '3d', options);

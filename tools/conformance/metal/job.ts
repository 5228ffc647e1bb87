/** The bytes that runtime.cpp reads. */

import { srgbToLinear } from '@mordant/format';
import { type Binding, type Bindings, type Stage, type TextureBinding } from 'mordant/runtime';
import { type PreparedRun } from '../kernels/run.js';
import { depthAsColor, levelSize } from '../page/shapes.js';
import type { PreparedDraw, TextureData } from '../scene.js';

const DIMENSIONS = ['2d', '2d-array', 'cube', '3d'];
const WRAPS = ['repeat', 'clamp-to-edge', 'mirror-repeat'];
const MIPMAPS = ['none', 'nearest', 'linear'];
const COMPARISONS = [
  undefined,
  'never',
  'less',
  'equal',
  'less-equal',
  'greater',
  'not-equal',
  'greater-equal',
  'always',
];

export const integers = (...values: number[]): Int32Array => Int32Array.from(values);

export const concatenate = (parts: readonly ArrayBufferView[]): Buffer =>
  Buffer.concat(parts.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)));

export interface Job {
  /** Its index among the stages of the executable. */
  readonly index: number;
  readonly stage: Stage;
  readonly draw: Pick<PreparedDraw, 'blocks' | 'mayDiverge'> & { readonly pass: Bindings };
  readonly textures: Readonly<Record<string, TextureData>>;
  /** A kernel's, which is printed in place of the registers. */
  readonly storage?: Pick<PreparedRun, 'kernel' | 'buffers' | 'images'>;
  readonly stride: number;
  /** In each of `quads`. Default: 4. */
  readonly laneCount?: number;
  readonly quads: readonly Float64Array[];
}

/** Each stage gets only what the manifest says that it uses, in the slots that the manifest gives. */
export function encodeJob({
  index,
  stage,
  draw: { pass, blocks, mayDiverge },
  textures,
  storage,
  stride,
  laneCount = 4,
  quads,
}: Job): Buffer {
  if (pass.samplers.some(({ state }) => state.compare))
    throw new Error('A8 and the iOS simulator cannot make a sampler state that compares.');
  function table<T extends Binding>(
    bindings: readonly T[],
    encode: (binding: T) => ArrayBufferView[],
  ): ArrayBufferView[] {
    const used = bindings.filter(({ stages }) => stages.includes(stage));
    return [integers(used.length), ...used.flatMap((binding) => [integers(binding.slot!), ...encode(binding)])];
  }
  return concatenate([
    integers(index, Number(mayDiverge ?? false)),
    ...table(pass.blocks, ({ name }) => [integers(blocks[name]!.length), blocks[name]!]),
    ...table(pass.textures, (texture) => encodeImage(texture, textures[texture.name]!)),
    ...table(pass.samplers, ({ state: { filter, mipmap, wrap, compare } }) => [
      integers(
        Number(filter === 'linear'),
        MIPMAPS.indexOf(mipmap),
        ...wrap.map((mode) => WRAPS.indexOf(mode)),
        COMPARISONS.indexOf(compare),
      ),
    ]),
    ...table(storage?.kernel.storageBuffers ?? [], ({ name }) => [
      integers(storage!.buffers[name]!.byteLength),
      storage!.buffers[name]!,
    ]),
    ...table(storage?.kernel.storageTextures ?? [], ({ name }) => {
      const { width, height, layers } = storage!.images[name]!;
      return [integers(width, height, layers)];
    }),
    integers(Number(stage === 'compute'), stride, laneCount, quads.length),
    ...quads,
  ]);
}

function encodeImage({ dimension, depth, colorSpace }: TextureBinding, data: TextureData): ArrayBufferView[] {
  const decodeColor = (code: number, index: number): number =>
    colorSpace === 'srgb' && index % 4 < 3 ? srgbToLinear(code / 255) : code / 255;
  const levels = data.levels.flatMap((texels, level) => [
    integers(...levelSize(data, dimension, level)),
    depth ? Float32Array.from(depthAsColor(texels), (code) => code / 0xffff) : Float32Array.from(texels, decodeColor),
  ]);
  return [integers(DIMENSIONS.indexOf(dimension), data.levels.length), ...levels];
}

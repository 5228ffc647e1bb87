/** The bytes that runtime.cpp reads. */

import { srgbToLinear } from '@mordant/format';
import {
  type Binding,
  type Bindings,
  type Stage,
  type StorageTextureBinding,
  type TextureBinding,
} from 'mordant/runtime';
import { texelsOf, type PreparedRun } from '../kernels/run.js';
import { depthAsColor, levelSize } from '../page/shapes.js';
import { channelsOf } from '../page/texels.js';
import type { PreparedDraw, TextureData } from '../scene.js';

const BUFFER_SLOTS = 31;
const DIMENSIONS = ['2d', '2d-array', 'cube', '3d', 'cube-array'];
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
  readonly draw: Pick<PreparedDraw, 'blocks' | 'mayDiverge'> & {
    readonly pass: Bindings & { readonly storageTextures?: readonly StorageTextureBinding[] };
  };
  readonly textures: Readonly<Record<string, TextureData>>;
  /** A kernel's storage is printed in place of the registers. */
  readonly buffers: PreparedRun['buffers'];
  readonly images?: PreparedRun['images'];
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
  buffers,
  images,
  stride,
  laneCount = 4,
  quads,
}: Job): Buffer {
  if (pass.samplers.some(({ state }) => state.compare))
    throw new Error('A8 and the iOS simulator cannot make a sampler state that compares.');
  const sizes = new Uint32Array(BUFFER_SLOTS);
  for (const { name, slot, stages } of pass.storageBuffers ?? [])
    if (stages.includes(stage)) sizes[slot!] = buffers[name]!.byteLength;
  function table<T extends Pick<Binding, 'slot' | 'stages'>>(
    bindings: readonly T[],
    encode: (binding: T) => ArrayBufferView[],
  ): ArrayBufferView[] {
    const used = bindings.filter(({ stages }) => stages.includes(stage));
    return [integers(used.length), ...used.flatMap((binding) => [integers(binding.slot!), ...encode(binding)])];
  }
  return concatenate([
    integers(index, Number(mayDiverge ?? false)),
    ...table(pass.blocks, ({ name }) => [integers(blocks[name]!.length), blocks[name]!]),
    ...table(pass.bufferSizes ? [pass.bufferSizes] : [], () => [integers(sizes.byteLength), sizes]),
    ...table(pass.textures, (texture) => encodeImage(texture, textures[texture.name]!)),
    ...table(pass.samplers, ({ state: { filter, mipmap, wrap, compare } }) => [
      integers(
        Number(filter === 'linear'),
        MIPMAPS.indexOf(mipmap),
        ...wrap.map((mode) => WRAPS.indexOf(mode)),
        COMPARISONS.indexOf(compare),
      ),
    ]),
    ...table(pass.storageBuffers ?? [], ({ name }) => [integers(buffers[name]!.byteLength), buffers[name]!]),
    ...table(pass.storageTextures ?? [], ({ name, format }) => {
      const { width, height, layers } = images![name]!;
      return [integers(channelsOf(format), width, height, layers), Float64Array.from(texelsOf(images![name]!))];
    }),
    integers(Number(stage === 'compute'), stride, laneCount, quads.length),
    ...quads,
  ]);
}

function encodeImage(
  { dimension, depth, colorSpace, sampleType }: TextureBinding,
  data: TextureData,
): ArrayBufferView[] {
  const decodeColor = (code: number, index: number): number =>
    sampleType ? code : colorSpace === 'srgb' && index % 4 < 3 ? srgbToLinear(code / 255) : code / 255;
  const levels = data.levels.flatMap((texels, level) => [
    integers(...levelSize(data, dimension, level)),
    depth
      ? Float64Array.from(depthAsColor(texels), (code) => Math.fround(code / 0xffff))
      : Float64Array.from(texels, decodeColor),
  ]);
  return [integers(DIMENSIONS.indexOf(dimension), data.levels.length), ...levels];
}

/** What a rig dispatches, and the form in which it receives it. */

import type { PostChainShader, Shader } from 'mordant';
import type { Target } from 'mordant/compiler';
import { pack, type KernelManifest, type StorageFormat } from 'mordant/runtime';
import { texelArrayOf, type Texels } from '../page/texels.js';
import { buildBundle, type Profiles, type TextureData } from '../scene.js';

export interface ImageData {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  /** RGBA. Default: zeros. */
  readonly data?: readonly number[];
}

export interface KernelRun {
  readonly shader: Exclude<Shader, PostChainShader>;
  readonly workgroups: readonly [number, number, number];
  readonly params?: object;
  /** The bytes of the host's uniform blocks. */
  readonly blocks?: Readonly<Record<string, Uint8Array>>;
  /** 2D, with one level. */
  readonly textures?: Readonly<Record<string, TextureData>>;
  /** What each storage buffer holds at the start. */
  readonly buffers?: Readonly<Record<string, Uint32Array>>;
  /** What each storage texture holds at the start. */
  readonly images?: Readonly<Record<string, ImageData>>;
  readonly profiles?: Profiles;
}

/** The words of each storage buffer, and the RGBA of each storage texture, by name. */
export type KernelResult = Record<string, Texels | Float64Array>;

/** A run as a host has it: from a bundle's manifest and files alone. */
export interface PreparedRun<Code = string> extends Required<Omit<KernelRun, 'shader' | 'params'>> {
  readonly kernel: KernelManifest;
  readonly code: Code;
}

export async function prepareRun<Code = string>(
  { shader, params, ...run }: KernelRun,
  target: Target,
): Promise<PreparedRun<Code>> {
  const { manifest, files } = await buildBundle([shader], target, run.profiles);
  const kernel = manifest.shaders[0]!.variants[0]!.kernels![0]!;
  const blocks = kernel.blocks.map(({ name, owner }) => [
    name,
    owner === 'material' ? new Uint8Array(pack(manifest, shader.name, params)) : run.blocks![name],
  ]);
  const code = files.get(kernel.stage.file) as Code;
  return {
    textures: {},
    buffers: {},
    images: {},
    profiles: {},
    ...run,
    blocks: Object.fromEntries(blocks),
    kernel,
    code,
  };
}

/** What a storage texture holds at the start. */
export const texelsOf = ({ width, height, layers, data }: ImageData): ArrayLike<number> =>
  data ?? new Float64Array(4 * width * height * layers);

/** Cuts a program's output into pieces of these lengths. */
export function split(output: Uint8Array, lengths: readonly number[]): Uint8Array<ArrayBuffer>[] {
  let end = 0;
  return lengths.map((length) => Uint8Array.from(output.subarray(end, (end += length))));
}

/** Splits what a native rig prints: its storage buffers and then the RGBA of its storage textures, in the manifest's order. */
export function splitOutput(
  output: Uint8Array,
  { kernel, buffers, images }: PreparedRun,
  arrayOf: (format: StorageFormat) => ReturnType<typeof texelArrayOf> | Float64ArrayConstructor = texelArrayOf,
): KernelResult {
  const parts = [
    ...kernel.storageBuffers.map(({ name }) => ({ name, Cells: Uint32Array, count: buffers[name]!.length })),
    ...kernel.storageTextures.map(({ name, format }) => ({
      name,
      Cells: arrayOf(format),
      count: texelsOf(images[name]!).length,
    })),
  ];
  const pieces = split(
    output,
    parts.map(({ Cells, count }) => count * Cells.BYTES_PER_ELEMENT),
  );
  return Object.fromEntries(parts.map(({ name, Cells }, index) => [name, new Cells(pieces[index]!.buffer)]));
}

/** What a rig dispatches, and the form in which it receives it. */

import type { PostChainShader, Shader } from 'mordant';
import type { Target } from 'mordant/compiler';
import { pack, type KernelManifest } from 'mordant/runtime';
import { buildBundle, type TextureData } from '../scene.js';

export interface ImageSize {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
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
  /** Storage textures, which start as zeros. */
  readonly images?: Readonly<Record<string, ImageSize>>;
}

/** The words of each storage buffer, and the RGBA of each storage texture, by name. */
export type KernelResult = Record<string, Uint32Array | Float32Array>;

/** A run as a host has it: from a bundle's manifest and files alone. */
export interface PreparedRun extends Required<Omit<KernelRun, 'shader' | 'params'>> {
  readonly kernel: KernelManifest;
  readonly code: string;
}

export async function prepareRun({ shader, params, ...run }: KernelRun, target: Target): Promise<PreparedRun> {
  const { manifest, files } = await buildBundle([shader], target);
  const kernel = manifest.shaders[0]!.variants[0]!.kernels![0]!;
  const blocks = kernel.blocks.map(({ name, owner }) => [
    name,
    owner === 'material' ? new Uint8Array(pack(manifest, shader.name, params)) : run.blocks![name],
  ]);
  const code = files.get(kernel.stage.file) as string;
  return { textures: {}, buffers: {}, images: {}, ...run, blocks: Object.fromEntries(blocks), kernel, code };
}

export const floatCountOf = ({ width, height, layers }: ImageSize): number => 4 * width * height * layers;

/** Splits what a native rig prints: its storage buffers and then its storage textures, in the manifest's order. */
export function splitOutput(output: Uint8Array, { kernel, buffers, images }: PreparedRun): KernelResult {
  let end = 0;
  const take = (words: number): ArrayBuffer => Uint8Array.from(output.subarray(end, (end += 4 * words))).buffer;
  return Object.fromEntries([
    ...kernel.storageBuffers.map(({ name }) => [name, new Uint32Array(take(buffers[name]!.length))]),
    ...kernel.storageTextures.map(({ name }) => [name, new Float32Array(take(floatCountOf(images[name]!)))]),
  ]);
}

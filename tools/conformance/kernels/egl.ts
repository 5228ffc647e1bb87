/** Runs GLSL ES 3.10 on Mesa, through surfaceless EGL. */

import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Binding } from 'mordant/runtime';
import { concatenate, integers } from '../metal/job.js';
import { runProgram } from '../programs.js';
import { splitOutput, type KernelResult, type PreparedRun } from './run.js';

const SOURCE = fileURLToPath(new URL('dispatch-egl.c', import.meta.url));
const PROGRAM = fileURLToPath(new URL(`../../../node_modules/.cache/egl-rig/dispatch-${process.pid}`, import.meta.url));

// From the headers of GL ES 3.1.
const TARGETS = { '2d': 0x0de1, '2d-array': 0x8c1a, '3d': 0x806f };
const FORMATS = { rgba8unorm: 0x8058, rgba8snorm: 0x8f97, rgba16float: 0x881a, rgba32float: 0x8814, r32float: 0x822e };
const COLOR_FORMATS = { linear: 0x8058, srgb: 0x8c43 };
const FILTERS = { nearest: 0x2600, linear: 0x2601 };
const WRAPS = { repeat: 0x2901, 'clamp-to-edge': 0x812f, 'mirror-repeat': 0x8370 };

let built: Promise<unknown> | undefined;

const sized = (bytes: ArrayBufferView): ArrayBufferView[] => [integers(bytes.byteLength), bytes];
const text = (words: string): ArrayBufferView[] => sized(new TextEncoder().encode(`${words}\0`));

const table = <T extends Binding>(
  bindings: readonly T[],
  encode: (binding: T) => ArrayBufferView[],
): ArrayBufferView[] => [
  integers(bindings.length),
  ...bindings.flatMap((binding) => [integers(binding.slot!), ...encode(binding)]),
];

export async function dispatchWithEgl(run: PreparedRun): Promise<KernelResult> {
  const { kernel, blocks, textures, buffers, images } = run;
  mkdirSync(dirname(PROGRAM), { recursive: true });
  await (built ??= runProgram('gcc', ['-std=c99', '-Wall', '-Werror', SOURCE, '-lEGL', '-lGLESv2', '-o', PROGRAM]));
  const job = concatenate([
    ...text(run.code),
    ...table(kernel.blocks, ({ name, identifier }) => [...text(identifier!), ...sized(blocks[name]!)]),
    ...table(kernel.storageBuffers, ({ name }) => sized(buffers[name]!)),
    ...table(kernel.storageTextures, ({ name, dimension, format }) => {
      const { width, height, layers } = images[name]!;
      return [integers(TARGETS[dimension], FORMATS[format], width, height, layers)];
    }),
    ...table(kernel.textures, ({ name, identifier, colorSpace, sampler }) => {
      const { width, height, levels } = textures[name]!;
      const { filter = 'nearest', wrap = ['repeat'] } =
        kernel.samplers.find((one) => one.name === sampler)?.state ?? {};
      const state = integers(COLOR_FORMATS[colorSpace], FILTERS[filter], WRAPS[wrap[0]], width, height);
      return [...text(identifier!), state, ...sized(levels[0]!)];
    }),
    integers(...run.workgroups),
  ]);
  return splitOutput(await runProgram(PROGRAM, [], job), run);
}

/** Runs GLSL ES 3.10 on Mesa, through surfaceless EGL. */

import { blockTable, runOnMesa, sized, table, text } from '../egl/job.js';
import { integers } from '../metal/job.js';
import { splitOutput, type KernelResult, type PreparedRun } from './run.js';

// From the headers of GL ES 3.1.
const TARGETS = { '2d': 0x0de1, '2d-array': 0x8c1a, '3d': 0x806f };
const FORMATS = { rgba8unorm: 0x8058, rgba8snorm: 0x8f97, rgba16float: 0x881a, rgba32float: 0x8814, r32float: 0x822e };
const COLOR_FORMATS = { linear: 0x8058, srgb: 0x8c43 };
const FILTERS = { nearest: 0x2600, linear: 0x2601 };
const WRAPS = { repeat: 0x2901, 'clamp-to-edge': 0x812f, 'mirror-repeat': 0x8370 };

export async function dispatchWithEgl(run: PreparedRun): Promise<KernelResult> {
  const { kernel, blocks, textures, buffers, images } = run;
  const job = [
    ...text(run.code),
    ...blockTable(kernel.blocks, blocks),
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
  ];
  return splitOutput(await runOnMesa('dispatch', job), run);
}

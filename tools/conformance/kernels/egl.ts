/** Runs GLSL ES 3.10 on Mesa, through surfaceless EGL. */

import { blockTable, runOnMesa, sized, table, text } from '../egl/job.js';
import { encodeTexture, textureTable } from '../egl/textures.js';
import { integers } from '../metal/job.js';
import { encodeTexels } from '../page/texels.js';
import { splitOutput, texelsOf, type KernelResult, type PreparedRun } from './run.js';

// From the headers of GL ES 3.1.
const ACCESSES = { read: 0x88b8, write: 0x88b9, 'read-write': 0x88ba };

export async function dispatchWithEgl(run: PreparedRun): Promise<KernelResult> {
  const { kernel, blocks, textures, buffers, images } = run;
  const job = [
    ...text(run.code),
    ...blockTable(kernel.blocks, blocks),
    ...table(kernel.storageBuffers, ({ name }) => sized(buffers[name]!)),
    ...table(kernel.storageTextures, ({ name, dimension, format, access }) => [
      ...encodeTexture(
        { ...images[name]!, levels: [encodeTexels(texelsOf(images[name]!), format)] },
        dimension,
        format,
      ),
      integers(ACCESSES[access ?? 'write']),
      ...text(format.endsWith('uint') ? 'u' : format.endsWith('sint') ? 'i' : ''),
    ]),
    ...textureTable(kernel, textures),
    integers(...run.workgroups),
  ];
  return splitOutput(await runOnMesa('dispatch', job), run);
}

/** Runs an MSL kernel that clang has compiled for the CPU. The lanes of each batch are one workgroup's invocations. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { times } from '@mordant/ir';
import { splitOutput, type KernelResult, type PreparedRun } from '../kernels/run.js';
import { runProgram } from '../programs.js';
import { buildExecutable } from './clang.js';
import { driveStage, type DrivenStage } from './driver.js';
import { encodeJob } from './job.js';

/** The header leaves the word empty, since SPIRV-Cross also puts it on parameters. */
const SHARED_IS_STATIC = '#undef threadgroup\n#define threadgroup static';

const cellsOf = ([width, height, depth]: readonly number[]): number[][] =>
  times(depth!, (z) => times(height!, (y) => times(width!, (x) => [x, y, z]))).flat(2);

function registersOf(
  { inputs, stride }: DrivenStage,
  { kernel, workgroups }: PreparedRun,
  workgroupId: number[],
): Float64Array {
  const localIds = cellsOf(kernel.workgroupSize);
  const registers = new Float64Array(localIds.length * stride);
  localIds.forEach((localId, lane) => {
    const globalId = localId.map((place, axis) => place + workgroupId[axis]! * kernel.workgroupSize[axis]!);
    const values: Record<string, readonly number[]> = {
      globalId,
      localId,
      localIndex: [lane],
      workgroupId,
      workgroupCount: workgroups,
    };
    for (const { variable, register } of inputs) registers.set(values[variable.slot]!, lane * stride + register);
  });
  return registers;
}

export async function dispatchWithClang(run: PreparedRun): Promise<KernelResult> {
  const { kernel, code, blocks, textures, buffers, images } = run;
  const driven = driveStage(code, kernel.stage.entryPoint);
  const folder = mkdtempSync(join(tmpdir(), 'mordant-metal-'));
  try {
    await buildExecutable([`${SHARED_IS_STATIC}\n${code}\n${driven.driver}`], 'traps', join(folder, 'kernel'));
    const job = encodeJob({
      index: 0,
      stage: 'compute',
      draw: { pass: kernel, blocks },
      textures,
      buffers,
      images,
      stride: driven.stride,
      laneCount: cellsOf(kernel.workgroupSize).length,
      quads: cellsOf(run.workgroups).map((id) => registersOf(driven, run, id)),
    });
    return splitOutput(await runProgram(join(folder, 'kernel'), [], job), run, () => Float64Array);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

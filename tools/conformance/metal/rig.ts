/** Draws with MSL that clang has compiled for the CPU. The evaluator's rasteriser stands between the two stages. */

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  invocationCount,
  Rasteriser,
  readVertexOutputs,
  writeVertexInputs,
  type Footprint,
  type Framebuffer,
  type Lanes,
  type ShadedVertex,
} from '@mordant/evaluator';
import { DRAW_STAGES, type DrawStage } from '@mordant/format';
import { times } from '@mordant/ir';
import { drawOnCpu } from '../cpu.js';
import { runProgram } from '../programs.js';
import type { Picture, PreparedDraw, PreparedScene } from '../scene.js';
import { buildExecutable, type Overflow } from './clang.js';
import { driveStage, type DrivenStage } from './driver.js';
import { encodeJob, type Job } from './job.js';

/** Starting clang takes longer than a shader does, so all the scenes' shaders go into one executable. */
export async function drawWithClang(scenes: readonly PreparedScene[], overflow: Overflow): Promise<Picture[]> {
  const stages = new Map<string, DrivenStage & { index: number }>();
  for (const { code, pass } of scenes.flatMap(({ draws }) => draws)) {
    for (const stage of DRAW_STAGES) {
      const text = code[stage] as string;
      if (!stages.has(text))
        stages.set(text, { ...driveStage(text, pass.stages[stage].entryPoint), index: stages.size });
    }
  }
  const folder = mkdtempSync(join(tmpdir(), 'mordant-metal-'));
  try {
    const executable = new Executable(join(folder, 'shaders'), stages);
    await buildExecutable(
      [...stages].map(([text, { driver }]) => `${text}\n${driver}`),
      overflow,
      executable.path,
    );
    const pictures: Picture[] = [];
    for (const scene of scenes)
      pictures.push(
        await drawOnCpu(scene, (draw, target, textures) =>
          executable.draw(draw, target, { textures, buffers: scene.buffers }),
        ),
      );
    return pictures;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

type Contents = Pick<Job, 'textures' | 'buffers'>;

/** Framebuffer fetch gives what the earlier draws left, so the triangles of one draw must not overlap. */
function fetchColors(
  { inputs, stride }: DrivenStage,
  target: Framebuffer,
  { x, y }: Footprint,
  registers: Float64Array,
): void {
  for (const { variable, register } of inputs)
    for (let lane = 0; variable.fetched && lane < 4; lane++) {
      const start = 4 * ((Number(variable.slot) * target.height + y + (lane >> 1)) * target.width + x + (lane & 1));
      registers.set(target.colors.subarray(start, start + 4), lane * stride + register);
    }
}

class Executable {
  constructor(
    readonly path: string,
    private readonly stages: ReadonlyMap<string, DrivenStage & { index: number }>,
  ) {}

  async draw(draw: PreparedDraw, target: Framebuffer, contents: Contents): Promise<void> {
    const vertices = await this.shadeVertices(draw, contents);
    const ports = this.stages.get(draw.code.fragment as string)!;
    const registers = new Float64Array(4 * ports.stride);
    const [footprints, quads]: [Footprint[], Float64Array[]] = [[], []];
    const collect = (footprint: Footprint): void => {
      fetchColors(ports, target, footprint, registers);
      footprints.push(footprint);
      quads.push(registers.slice());
    };
    const inputs = ports.inputs.filter(({ variable }) => !variable.fetched);
    new Rasteriser(target, draw.pass.state, { ...ports, inputs }, registers, collect).drawTriangles(vertices);
    (await this.run('fragment', draw, contents, quads)).forEach((lanes, index) =>
      target.merge(footprints[index]!, draw.pass.state, ports, lanes),
    );
  }

  private async shadeVertices(draw: PreparedDraw, contents: Contents): Promise<ShadedVertex[]> {
    const ports = this.stages.get(draw.code.vertex as string)!;
    // Metal binds attributes by location, and the shader's names for them may differ from the manifest's.
    const nameAt = (slot: unknown): string =>
      draw.pass.attributes.find(({ location }) => location === slot)?.name ?? '';
    const inputs = ports.inputs.map((port) => ({
      ...port,
      variable: { ...port.variable, name: nameAt(port.variable.slot) },
    }));
    const [vertex, instance] = draw.bases;
    const bases: Record<string, number> = {
      vertexIndex: vertex,
      baseVertex: vertex,
      instanceIndex: instance,
      baseInstance: instance,
    };
    const count = invocationCount(draw);
    const quads = times(Math.ceil(count / 4), (quad) => {
      const registers = new Float64Array(4 * ports.stride);
      for (let lane = 0; lane < 4; lane++) {
        writeVertexInputs(
          { ...ports, inputs },
          draw,
          Math.min(4 * quad + lane, count - 1),
          registers,
          lane * ports.stride,
        );
        for (const { variable, register } of inputs)
          registers[lane * ports.stride + register]! += bases[variable.slot] ?? 0;
      }
      return registers;
    });
    const results = await this.run('vertex', draw, contents, quads);
    return times(count, (index) =>
      readVertexOutputs(ports, results[index >> 2]!.registers, (index % 4) * ports.stride),
    );
  }

  private async run(
    stage: DrawStage,
    draw: PreparedDraw,
    contents: Contents,
    quads: readonly Float64Array[],
  ): Promise<Lanes[]> {
    const { index, stride } = this.stages.get(draw.code[stage] as string)!;
    const output = await runProgram(this.path, [], encodeJob({ index, stage, draw, ...contents, stride, quads }));
    const numbers = new Float64Array(new Uint8Array(output).buffer);
    const size = 4 * stride + 1;
    return quads.map((_, quad) => ({
      registers: numbers.subarray(quad * size),
      discarded: numbers[(quad + 1) * size - 1]!,
      samples: [0, 0, 0, 0],
    }));
  }
}

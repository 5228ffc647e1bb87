/** Every way that we have of running a kernel. */

import { Resources, runKernel } from '@mordant/evaluator';
import { interfaceOf, packingProgramOf, type Module } from '@mordant/ir';
import { dispatch, type DispatchOptions } from 'mordant/compiler';
import { runPackingProgram, toCells } from '@mordant/format';
import type { BrowserRig } from '../browser.js';
import { toImages } from '../cpu.js';
import { dispatchWithVkd3d } from '../direct3d/rig.js';
import { dispatchWithClang } from '../metal/kernel-rig.js';
import { texelArrayOf } from '../page/texels.js';
import { dispatchOnVulkan } from '../vulkan/rig.js';
import { OUR_SPIRV } from '../vulkan/spirv.js';
import { dispatchWithEgl } from './egl.js';
import { prepareRun, texelsOf, type KernelResult, type KernelRun } from './run.js';

const mapValues = <T, U>(record: Readonly<Record<string, T>> | undefined, make: (value: T) => U): Record<string, U> =>
  Object.fromEntries(Object.entries(record ?? {}).map(([name, value]) => [name, make(value)]));

function onCpu(run: KernelRun, execute: (options: DispatchOptions) => void): KernelResult {
  const storageBuffers = mapValues(run.buffers, (words) => words.slice());
  const declared = interfaceOf(recordKernel(run)).storageTextures;
  const storageTextures = Object.fromEntries(
    declared.map(({ name, format }) => [
      name,
      { ...run.images![name]!, data: new (texelArrayOf(format))(texelsOf(run.images![name]!)) },
    ]),
  );
  const uniforms = mapValues(run.blocks, (bytes) => bytes.slice().buffer);
  execute({ ...run, uniforms, textures: toImages(run.textures ?? {}), storageBuffers, storageTextures });
  return { ...storageBuffers, ...mapValues(storageTextures, ({ data }) => data) };
}

function recordKernel({ shader }: KernelRun): Module {
  const request = {
    variant: shader.variants[0]!,
    pass: shader.passes[0]!,
    without: [],
    allSites: false,
    instrumented: true,
  };
  return shader.record(request).compute!;
}

function runRecorded(run: KernelRun, options: DispatchOptions): void {
  const { shader, params } = run;
  const module = recordKernel(run);
  const { parameterBlock } = shader;
  const material = runPackingProgram(packingProgramOf(parameterBlock), toCells(shader.parameters, params));
  const uniforms = { ...options.uniforms, [parameterBlock.variable.type.name]: material };
  runKernel(module, new Resources({ ...options, uniforms }, interfaceOf(module)), options.workgroups);
}

export const KERNEL_RIGS = {
  evaluator: async (run) => onCpu(run, (options) => dispatch(run.shader, options)),
  unoptimised: async (run) => onCpu(run, (options) => runRecorded(run, options)),
  webgpu: async (run, browser) => browser.dispatch(await prepareRun(run, 'wgsl')),
  gles: async (run) => dispatchWithEgl(await prepareRun(run, 'glsl-es')),
  vulkan: async (run) => dispatchOnVulkan(await prepareRun<Uint8Array>(run, 'spirv'), OUR_SPIRV),
  msl: async (run) => dispatchWithClang(await prepareRun(run, 'msl')),
  hlsl: async (run) => dispatchWithVkd3d(await prepareRun(run, 'hlsl')),
} satisfies Record<string, (run: KernelRun, browser: BrowserRig) => Promise<KernelResult>>;

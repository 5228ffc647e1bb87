/** A kernel on WebGPU: a material whose one pass has a compute pipeline. Bakes run as these too. */

import type { KernelManifest, StageManifest } from '@mordant/format';
import type { CompiledShader, ShaderTypes } from '../compiled-shader.js';
import type { Need } from '../drawing/limits.js';
import type { Code, Material, MaterialOptions } from '../drawing/material.js';
import { layOut, type LaidOut } from '../webgpu/layouts.js';
import { setGroups, type NativeTexture, type WebGpuRuntime } from '../webgpu/runtime.js';
import { STORAGE } from './bindings.js';

/** A kernel's pipeline, with its layouts and samplers. */
export interface WebGpuKernelPass extends LaidOut {
  readonly manifest: KernelManifest & { readonly stages: { readonly compute: StageManifest } };
  readonly pipeline: GPUComputePipeline;
}

/** A kernel with its values, textures and blocks, which are set as a material's are. */
export type WebGpuKernel<Types extends ShaderTypes = ShaderTypes, Texture = NativeTexture> = Material<
  Types,
  Texture,
  WebGpuKernelPass
>;

const needsOf = ({ workgroupSize }: KernelManifest): Need<string>[] => [
  ...workgroupSize.map((size, axis): Need<string> => [`maxComputeWorkgroupSize${'XYZ'[axis]}`, size]),
  ['maxComputeInvocationsPerWorkgroup', workgroupSize.reduce((product, size) => product * size)],
];

async function prepare(
  device: GPUDevice,
  manifest: WebGpuKernelPass['manifest'],
  code: Code,
): Promise<WebGpuKernelPass> {
  const pass = layOut(device, manifest, needsOf(manifest), STORAGE.entriesOf(device, manifest));
  const { file: label, entryPoint } = manifest.stage;
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [...pass.layouts] }),
    compute: { module: device.createShaderModule({ code: code.compute, label }), entryPoint },
  });
  return { ...pass, pipeline };
}

export function loadKernel<Types extends ShaderTypes, Texture>(
  runtime: WebGpuRuntime<Texture>,
  shader: CompiledShader<Types>,
  options?: MaterialOptions<Types>,
): Promise<WebGpuKernel<Types, Texture>> {
  runtime.storage = STORAGE;
  return runtime.load<Types, WebGpuKernelPass>(shader, options, {
    programsOf: ({ kernels = [] }) => kernels.map((kernel) => ({ ...kernel, stages: { compute: kernel.stage } })),
    prepare: (manifest, code) => prepare(runtime.device, manifest, code),
  });
}

/** The app's compute pass, or a command encoder in which to make one. */
export type ComputeEncoder = GPUComputePassEncoder | GPUCommandEncoder;

/** Gives the compute pass, with the kernel and the resources that were collected for it. Call `end` after the dispatch. */
export function begin(encoder: ComputeEncoder, pass: WebGpuKernelPass): GPUComputePassEncoder {
  const computing = encoder instanceof GPUCommandEncoder ? encoder.beginComputePass() : encoder;
  computing.setPipeline(pass.pipeline);
  setGroups(computing, pass);
  return computing;
}

export function end(encoder: ComputeEncoder, computing: GPUComputePassEncoder): void {
  if (computing !== encoder) computing.end();
}

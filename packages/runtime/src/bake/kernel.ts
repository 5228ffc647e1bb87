/** A bake's kernel on WebGPU. */

import type { BakeLevel, BlockBinding, KernelManifest } from '@mordant/format';
import { checkLimits } from '../drawing/limits.js';
import { textureUsesOf, type TextureUse } from '../drawing/texture-uses.js';
import { STAGE } from '../webgpu/flags.js';
import { createLayouts, createSampler } from '../webgpu/pipeline.js';

/** What one dispatch reads and writes. */
export interface KernelInputs {
  readonly target: GPUTextureView;
  bufferOf(block: BlockBinding): GPUBuffer;
  viewOf(use: TextureUse): GPUTextureView;
}

export class Kernel {
  readonly #device: GPUDevice;
  readonly #manifest: KernelManifest;
  readonly #textures: readonly TextureUse[];
  readonly #layouts: GPUBindGroupLayout[];
  #pipeline!: GPUComputePipeline;

  static async compile(device: GPUDevice, manifest: KernelManifest, code: string): Promise<Kernel> {
    const kernel = new Kernel(device, manifest);
    const { file: label, entryPoint } = manifest.stage;
    kernel.#pipeline = await device.createComputePipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: kernel.#layouts }),
      compute: { module: device.createShaderModule({ code, label }), entryPoint },
    });
    return kernel;
  }

  private constructor(device: GPUDevice, manifest: KernelManifest) {
    const { textures, samplers, blocks, storageTextures } = manifest;
    checkLimits(
      [
        ['maxSampledTexturesPerShaderStage', textures.length],
        ['maxSamplersPerShaderStage', samplers.length],
        ['maxUniformBuffersPerShaderStage', blocks.length],
      ],
      (name) => device.limits[name],
    );
    this.#device = device;
    this.#manifest = manifest;
    this.#textures = textureUsesOf(manifest);
    const targets = storageTextures.map(({ group, binding, format, dimension: viewDimension }) => ({
      group,
      binding,
      visibility: STAGE.compute,
      storageTexture: { format, viewDimension },
    }));
    this.#layouts = createLayouts(device, manifest, this.#textures, targets);
  }

  dispatch(encoder: GPUCommandEncoder, { width, height }: BakeLevel, layers: number, inputs: KernelInputs): void {
    const { blocks, samplers, storageTextures, workgroupSize } = this.#manifest;
    const bound = [
      ...blocks.map((block) => ({ ...block, resource: { buffer: inputs.bufferOf(block) } })),
      ...this.#textures.map((use) => ({ ...use, resource: inputs.viewOf(use) })),
      ...samplers.map((sampler) => ({ ...sampler, resource: createSampler(this.#device, sampler.state) })),
      ...storageTextures.map((target) => ({ ...target, resource: inputs.target })),
    ];
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline);
    this.#layouts.forEach((layout, index) => {
      const entries = bound.filter(({ group }) => group === index);
      pass.setBindGroup(index, this.#device.createBindGroup({ layout, entries }));
    });
    pass.dispatchWorkgroups(Math.ceil(width / workgroupSize[0]!), Math.ceil(height / workgroupSize[1]!), layers);
    pass.end();
  }
}

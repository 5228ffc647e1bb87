/** Dispatches a kernel on WebGPU, bound as its manifest says. */

import type { Binding, StorageTextureBinding } from 'mordant/runtime';
import { createSampler } from '../../../packages/runtime/src/webgpu/pipeline.js';
import { createTexture } from '../../../packages/runtime/src/webgpu/textures.js';
import { requestCompatibilityDevice } from '../compatibility.js';
import type { KernelResult, PreparedRun } from '../kernels/run.js';

let device: GPUDevice;

type Entry = readonly [Binding, GPUBindingResource];

export async function dispatchWithWebGpu(run: PreparedRun): Promise<KernelResult> {
  const { kernel } = run;
  device ??= await requestCompatibilityDevice(navigator.gpu);
  device.pushErrorScope('validation');
  const buffers = kernel.storageBuffers.map((binding) => [binding, bufferOf(run.buffers[binding.name]!)] as const);
  const images = kernel.storageTextures.map((binding) => [binding, imageOf(binding, run)] as const);
  const entries: Entry[] = [
    ...kernel.blocks.map((binding): Entry => [binding, { buffer: bufferOf(run.blocks[binding.name]!) }]),
    ...kernel.textures.map((binding): Entry => [binding, textureOf(binding.name, binding.colorSpace === 'srgb', run)]),
    ...kernel.samplers.map((binding): Entry => [binding, createSampler(device, binding.state)]),
    ...buffers.map(([binding, buffer]): Entry => [binding, { buffer }]),
    ...images.map(([binding, image]): Entry => [binding, image.createView({ dimension: binding.dimension })]),
  ];
  submit(run.code, kernel.stage.entryPoint, entries, run.workgroups);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const result: KernelResult = {};
  for (const [{ name }, buffer] of buffers) result[name] = new Uint32Array(await readBuffer(buffer));
  for (const [binding, image] of images) result[binding.name] = new Float32Array(await readImage(binding, image));
  return result;
}

function submit(
  code: string,
  entryPoint: string,
  entries: readonly (readonly [Pick<Binding, 'group' | 'binding'>, GPUBindingResource])[],
  [x, y, z]: readonly number[],
): void {
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const index of new Set(entries.map(([{ group }]) => group))) {
    const own = entries
      .filter(([{ group }]) => group === index)
      .map(([{ binding }, resource]) => ({ binding, resource }));
    pass.setBindGroup(index, device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries: own }));
  }
  pass.dispatchWorkgroups(x!, y, z);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

function bufferOf(data: ArrayBufferView): GPUBuffer {
  const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: data.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, data as GPUAllowSharedBufferSource);
  return buffer;
}

function imageOf({ name, dimension, format }: StorageTextureBinding, { images }: PreparedRun): GPUTexture {
  const { width, height, layers } = images[name]!;
  return createTexture(device, { dimension }, [width, height, layers], format, 1, GPUTextureUsage.STORAGE_BINDING);
}

function textureOf(name: string, isSrgb: boolean, { textures }: PreparedRun): GPUTextureView {
  const { width, height, levels } = textures[name]!;
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
  const texture = device.createTexture({
    size: [width, height],
    format: isSrgb ? 'rgba8unorm-srgb' : 'rgba8unorm',
    usage,
  });
  device.queue.writeTexture({ texture }, levels[0] as GPUAllowSharedBufferSource, { bytesPerRow: 4 * width }, [
    width,
    height,
  ]);
  return texture.createView();
}

async function readBuffer(buffer: GPUBuffer): Promise<ArrayBuffer> {
  const copy = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return copy.getMappedRange().slice(0);
}

const FETCHES = { '2d': 'at.xy, 0', '2d-array': 'at.xy, at.z, 0', '3d': 'at, 0' };

/** A second kernel decodes it, whatever its format. */
function readImage({ dimension }: StorageTextureBinding, image: GPUTexture): Promise<ArrayBuffer> {
  const size = [image.width, image.height, image.depthOrArrayLayers] as const;
  const buffer = bufferOf(new Float32Array(4 * size[0] * size[1] * size[2]));
  const code = `@group(0) @binding(0) var image: texture_${dimension.replace('-', '_')}<f32>;
    @group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) at: vec3u, @builtin(num_workgroups) size: vec3u) {
      texels[(at.z * size.y + at.y) * size.x + at.x] = textureLoad(image, ${FETCHES[dimension]});
    }`;
  submit(
    code,
    'main',
    [
      [{ group: 0, binding: 0 }, image.createView({ dimension })],
      [{ group: 0, binding: 1 }, { buffer }],
    ],
    size,
  );
  return readBuffer(buffer);
}

/** Dispatches a kernel on WebGPU, bound as its manifest says. */

import type { Binding, StorageTextureBinding } from 'mordant/runtime';
import { createSampler } from '../../../packages/runtime/src/webgpu/pipeline.js';
import { createTexture } from '../../../packages/runtime/src/webgpu/textures.js';
import { deviceFor } from '../compatibility.js';
import type { KernelResult, PreparedRun } from '../kernels/run.js';
import { decodeTexels, encodeTexels, texelBytes, type Texels } from './texels.js';

let device: GPUDevice;

type Entry = readonly [Binding, GPUBindingResource];

export async function dispatchWithWebGpu(run: PreparedRun): Promise<KernelResult> {
  const { kernel } = run;
  device = await deviceFor(navigator.gpu, run.profiles.wgsl);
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
  for (const [binding, image] of images) result[binding.name] = await readImage(binding, image);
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
  const { width, height, layers, data } = images[name]!;
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  const texture = createTexture(device, { dimension }, [width, height, layers], format, 1, usage);
  const layout = { bytesPerRow: width * texelBytes(format), rowsPerImage: height };
  if (data)
    device.queue.writeTexture({ texture }, encodeTexels(data, format) as GPUAllowSharedBufferSource, layout, [
      width,
      height,
      layers,
    ]);
  return texture;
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

async function readImage({ format }: StorageTextureBinding, image: GPUTexture): Promise<Texels> {
  const { width, height, depthOrArrayLayers: layers } = image;
  const rowBytes = width * texelBytes(format);
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const buffer = bufferOf(new Uint8Array(bytesPerRow * height * layers));
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: image }, { buffer, bytesPerRow, rowsPerImage: height }, [
    width,
    height,
    layers,
  ]);
  device.queue.submit([encoder.finish()]);
  const padded = new Uint8Array(await readBuffer(buffer));
  return decodeTexels(
    padded.filter((_, index) => index % bytesPerRow < rowBytes),
    format,
  );
}

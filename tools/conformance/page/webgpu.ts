/** Draws a WGSL bundle on WebGPU. */

import { WebGpuCompute, WebGpuRenderer } from 'mordant/runtime';
import { deviceFor } from '../compatibility.js';
import type { Picture, PreparedDraw, PreparedScene } from '../scene.js';
import { fill, shaderOf } from './materials.js';
import { colorTargetCount } from './shapes.js';

const DEPTH_FORMAT = 'depth32float';

let device: GPUDevice;
let runtime: WebGpuRenderer;
let compute: WebGpuCompute;

interface Target {
  readonly colors: readonly GPUTexture[];
  readonly depth: GPUTexture;
  isCleared: boolean;
}

export async function drawWithWebGpu(scene: PreparedScene): Promise<Picture> {
  const wanted = await deviceFor(navigator.gpu, scene.profiles.wgsl, { maxColorAttachmentBytesPerSample: 64 });
  if (device !== wanted) {
    runtime = new WebGpuRenderer((device = wanted));
    compute = new WebGpuCompute(runtime);
  }
  device.pushErrorScope('validation');
  const picture = createTarget(scene, scene.format === 'float' ? 'rgba32float' : 'rgba8unorm', colorTargetCount(scene));
  const drawn = new Map<string, GPUTexture>();
  for (const draw of scene.draws) {
    const target = draw.into === undefined ? picture : createTarget(scene, 'rgba8unorm', 1);
    await submit(draw, target, scene, drawn);
    if (draw.into !== undefined) drawn.set(draw.into, target.colors[0]!);
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return Float32Array.from((await Promise.all(picture.colors.map(readBack))).flat());
}

function createTarget({ width, height }: PreparedScene, format: GPUTextureFormat, count: number): Target {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  const create = (ofFormat: GPUTextureFormat): GPUTexture =>
    device.createTexture({ size: [width, height], format: ofFormat, usage });
  return { colors: Array.from({ length: count }, () => create(format)), depth: create(DEPTH_FORMAT), isCleared: false };
}

async function submit(
  draw: PreparedDraw,
  target: Target,
  scene: PreparedScene,
  drawn: ReadonlyMap<string, GPUTexture>,
): Promise<void> {
  const attachments = { colors: target.colors.map(({ format }) => format), depth: DEPTH_FORMAT };
  const material = await runtime.createMaterial(shaderOf(draw, 'wgsl'), { attachments });
  for (const { name } of draw.pass.storageBuffers ?? [])
    compute.bind(material, { [name]: storageOf(scene.buffers[name]!) });
  const loadOp = target.isCleared ? 'load' : 'clear';
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: target.colors.map((color) => ({ view: color.createView(), loadOp, storeOp: 'store' })),
    depthStencilAttachment: {
      view: target.depth.createView(),
      depthClearValue: 1,
      depthLoadOp: loadOp,
      depthStoreOp: 'store',
    },
  });
  runtime.draw(pass, material, fill(material, draw, scene, drawn), {
    instances: draw.instanceCount,
  });
  pass.end();
  runtime.submit(encoder);
  material.dispose();
  target.isCleared = true;
}

function storageOf(words: Uint32Array): GPUBuffer {
  const buffer = device.createBuffer({
    size: words.byteLength,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, words as GPUAllowSharedBufferSource);
  return buffer;
}

async function readBack(texture: GPUTexture): Promise<number[]> {
  const { width, height } = texture;
  const isFloat = texture.format === 'rgba32float';
  const bytesPerRow = Math.ceil((width * (isFloat ? 16 : 4)) / 256) * 256;
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = buffer.getMappedRange();
  const rowOf = (row: number): number[] =>
    isFloat
      ? [...new Float32Array(bytes, row * bytesPerRow, width * 4)]
      : [...new Uint8Array(bytes, row * bytesPerRow, width * 4)].map((value) => value / 255);
  return Array.from({ length: height }, (_, row) => rowOf(row)).flat();
}

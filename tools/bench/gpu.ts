/** A GPU through Dawn, and its timestamp queries. */

import { create, globals } from 'webgpu';

Object.assign(globalThis, globals);
// Dawn rounds timestamps to 0.1 ms unless it is told not to. The instance must outlive its device, so it is kept here.
const dawn = create(['disable-dawn-features=timestamp_quantization']);

/** Undefined where no GPU has timestamp queries. */
export async function openGpu(): Promise<GPUDevice | undefined> {
  const adapter = await dawn.requestAdapter();
  if (!adapter?.features.has('timestamp-query')) return undefined;
  return adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
}

/** Milliseconds on the GPU for one render pass. */
export async function timePass(
  device: GPUDevice,
  target: GPUTexture,
  draw: (pass: GPURenderPassEncoder) => void,
): Promise<number> {
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const stamps = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const bytes = await read(device, 16, (encoder, result) => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
      timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
    });
    draw(pass);
    pass.end();
    encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
    encoder.copyBufferToBuffer(stamps, 0, result, 0, 16);
  });
  const [start, end] = new BigUint64Array(bytes);
  return Number(end! - start!) / 1e6;
}

/** Of a texture of four bytes a texel. Its rows are padded to 256 bytes. */
export async function readPicture(device: GPUDevice, texture: GPUTexture): Promise<Uint8Array> {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil((4 * width) / 256) * 256;
  const bytes = await read(device, bytesPerRow * height, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
  );
  return new Uint8Array(bytes);
}

export const largestDifference = (one: Uint8Array, other: Uint8Array): number =>
  one.reduce((most, value, index) => Math.max(most, Math.abs(value - other[index]!)), 0);

async function read(
  device: GPUDevice,
  size: number,
  fill: (encoder: GPUCommandEncoder, result: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const result = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  fill(encoder, result);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return result.getMappedRange().slice(0);
}

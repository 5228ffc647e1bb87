/** From the WebGPU specification. TypeScript's own library has the types of these flags, but not their values. */

export const STAGE = { vertex: 1, fragment: 2, compute: 4 };
export const BUFFER = {
  mapRead: 1,
  copyFrom: 4,
  copyTo: 8,
  index: 16,
  vertex: 32,
  uniform: 64,
  storage: 128,
  indirect: 256,
};
export const TEXTURE = { copyFrom: 1, copyTo: 2, sampled: 4, storage: 8, attachment: 16 };

/** A copy between a texture and a buffer pads each row to a multiple of this many bytes. */
export const paddedRow = (bytes: number): number => Math.ceil(bytes / 256) * 256;

declare global {
  // With these, a project that never draws on WebGPU needs no types for it. They merge with the real ones.
  interface GPUDevice {}
  interface GPUBindGroup {}
  interface GPUBindGroupEntry {}
  interface GPUBindGroupLayout {}
  interface GPUBindGroupLayoutEntry {}
  interface GPUBuffer {}
  interface GPUCommandEncoder {}
  interface GPUComputePassEncoder {}
  interface GPUComputePipeline {}
  interface GPURenderPassEncoder {}
  interface GPURenderPipeline {}
  interface GPUSampler {}
  interface GPUTexture {}
  interface GPUTextureView {}
}

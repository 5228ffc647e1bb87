/** From the WebGPU specification. TypeScript's own library has the types of these flags, but not their values. */

export const STAGE = { vertex: 1, fragment: 2, compute: 4 };
export const BUFFER = { copyTo: 8, index: 16, vertex: 32, uniform: 64 };
export const TEXTURE = { copyFrom: 1, copyTo: 2, sampled: 4, attachment: 16 };

declare global {
  // With these, a project that never draws on WebGPU needs no types for it. They merge with the real ones.
  interface GPUDevice {}
  interface GPUBindGroup {}
  interface GPUBindGroupEntry {}
  interface GPUBindGroupLayout {}
  interface GPUBindGroupLayoutEntry {}
  interface GPUCommandEncoder {}
  interface GPURenderPassEncoder {}
  interface GPURenderPipeline {}
  interface GPUSampler {}
  interface GPUTexture {}
  interface GPUTextureView {}
}

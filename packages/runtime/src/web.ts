/** `mordant/runtime`. A bundler keeps only the back end that an app names. */

export * from './index.js';
export type { Picture, Texels, TextureImage } from './drawing/images.js';
export * from './drawing/load.js';
export type { Material, MaterialOptions } from './drawing/material.js';
export type { DrawOptions, Mesh } from './drawing/mesh.js';
export * from './webgl2/runtime.js';
export type { Attachments, VertexBuffer } from './webgpu/pipeline.js';
export { WebGpuRuntime, type WebGpuMaterial, type WebGpuOptions, type WebGpuPass } from './webgpu/runtime.js';

/**
 * `mordant/runtime`. A bundler keeps only the back end that an app names. Each must fit 10.5 KB, which is why private
 * members in this package start with `#`: minifiers shorten those.
 */

export * from '@mordant/format';
export type { BakeJob, BakeReader } from './bake/job.js';
export * from './bake/webgl2.js';
export * from './bake/webgpu.js';
export * from './compiled-shader.js';
export type { Picture, Texels, TextureImage } from './drawing/images.js';
export * from './drawing/load.js';
export type { Material, MaterialOptions } from './drawing/material.js';
export type { DrawOptions } from './drawing/mesh-data.js';
export * from './hot-update.js';
export { MaterialLifecycle } from './lifecycle.js';
export * from './post/webgl2.js';
export * from './post/webgpu.js';
export * from './three-release.js';
export * from './webgl2/renderer.js';
export * from './webgl2/runtime.js';
export type { Attachments, VertexBuffer } from './webgpu/pipeline.js';
export * from './webgpu/renderer.js';
export { WebGpuRuntime, type WebGpuMaterial, type WebGpuOptions, type WebGpuPass } from './webgpu/runtime.js';

/**
 * Draws bundles on WebGL2 and WebGPU, and packs parameters for any host.
 * @module mordant/runtime
 */

export {
  pack,
  ParameterError,
  presetOf,
  type BakeFormat,
  type BakeManifest,
  type Binding,
  type Bindings,
  type BlendComponent,
  type BlendFactor,
  type BlendState,
  type BlockBinding,
  type BlockMember,
  type ColorParameter,
  type ColorSpace,
  type ColorValue,
  type CompareFunction,
  type DrawStage,
  type GroupParameter,
  type HostBlock,
  type KernelManifest,
  type ListParameter,
  type LocatedValue,
  type Manifest,
  type MaskChannel,
  type Mesh,
  type MetalOptions,
  type MetalSdk,
  type NumberParameter,
  type NumericScalar,
  type PackingProgram,
  type PackingStep,
  type PackingWrite,
  type Parameter,
  type ParameterValues,
  type PassManifest,
  type PlainColor,
  type PostFormat,
  type PostPlan,
  type PostStep,
  type PostTarget,
  type RenderState,
  type SamplerBinding,
  type SamplerState,
  type ScalarOperationName,
  type ShaderManifest,
  type Stage,
  type StageManifest,
  type StencilFace,
  type StencilOperation,
  type StencilState,
  type StorageAccess,
  type StorageBufferBinding,
  type StorageFormat,
  type StorageTextureBinding,
  type TextureBinding,
  type TextureDimension,
  type ThreeColor,
  type ToggleParameter,
  type Uniforms,
  type ValueLayout,
  type VariantManifest,
  type Wrap,
  type PresetTextures,
} from '@mordant/format';
export { applyPreset, type LoadTexture, type Preset } from './apply-preset.js';
export type { BakeJob, BakeReader } from './bake/job.js';
export { WebGl2Baker, type WebGl2Bake } from './bake/webgl2.js';
export { WebGpuBaker, type WebGpuBake } from './bake/webgpu.js';
export {
  CompiledShader,
  openBundle,
  type BundleSource,
  type LoadedShader,
  type OpenBundle,
  type ShaderTypes,
  type Target,
} from './compiled-shader.js';
export { WebGpuCompute, type DispatchSize, type StorageValues } from './compute/compute.js';
export type { BufferRange } from './compute/host-storage.js';
export type { ComputeEncoder, WebGpuKernel, WebGpuKernelPass } from './compute/kernel.js';
export type { Elements, StoredElement, WebGpuBuffer, WebGpuBufferOptions } from './compute/storage-buffer.js';
export type { StoredTexels, WebGpuTexture, WebGpuTextureSize } from './compute/storage-texture.js';
export type { Picture, Texels, TextureImage } from './drawing/images.js';
export { loadBundle, loadImage } from './drawing/load.js';
export type { Material, MaterialOptions } from './drawing/material.js';
export type { DrawOptions } from './drawing/mesh-data.js';
export { updateShader } from './hot-update.js';
export { WebGl2PostRenderer } from './post/webgl2.js';
export { WebGpuPostRenderer } from './post/webgpu.js';
export { WebGl2Renderer } from './webgl2/renderer.js';
export { WebGl2Runtime, type WebGl2Material, type WebGl2Pass } from './webgl2/runtime.js';
export type { IndirectBuffer } from './webgpu/indirect.js';
export type { Attachments, VertexBuffer } from './webgpu/pipeline.js';
export { WebGpuRenderer, type IndirectDrawOptions } from './webgpu/renderer.js';
export { WebGpuRuntime, type WebGpuMaterial, type WebGpuOptions, type WebGpuPass } from './webgpu/runtime.js';

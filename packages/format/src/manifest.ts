/** The shape of a bundle's `manifest.json`: all that a host needs in order to draw. */

import type { BakeManifest } from './bake.js';
import type { PackingProgram } from './packing.js';
import type { GroupParameter } from './parameters.js';
import type { PostFormat, PostPlan } from './post-plan.js';
import type { RenderState, SamplerState } from './state.js';
import type { ColorSpace, StorageAccess, StorageFormat, TextureDimension } from './texture-types.js';

/** The newest format. A bundle states the oldest that can describe it, so that older hosts still open what they can run. */
export const FORMAT_VERSION = 2;

/** A stage of a pass. */
export type DrawStage = 'vertex' | 'fragment';
/** A stage of a pass, or a kernel. */
export type Stage = DrawStage | 'compute';

export const DRAW_STAGES: readonly DrawStage[] = ['vertex', 'fragment'];

/** The pass that draws into a shadow map. All others draw into the picture, in order, and share its depth buffer. */
export const SHADOW_PASS = 'shadow';
/** A bundle's `manifest.json`: all that a host needs in order to draw. */
export interface Manifest {
  readonly formatVersion: number;
  /** The version of Mordant that built it. A bundle from 0.1.0 has none. */
  readonly mordantVersion?: string;
  /** Such as `msl`. */
  readonly target: string;
  /** Present in an MSL bundle. */
  readonly metal?: MetalOptions;
  /** Every other file of the bundle. */
  readonly files: readonly string[];
  readonly shaders: readonly ShaderManifest[];
}

/** As `xcrun --sdk` names them. */
export type MetalSdk = 'iphoneos' | 'iphonesimulator' | 'macosx';

/** How to compile an MSL bundle. */
export interface MetalOptions {
  /** Such as `2.3`. */
  readonly languageVersion: string;
  /** For each stage that has no `fastMath` of its own. */
  readonly fastMath: boolean;
  readonly preserveInvariance: boolean;
  /** The files that `build --metallib` made. Each holds every entry point of the bundle. */
  readonly libraries?: { readonly [Sdk in MetalSdk]?: string };
}

/** One shader of a bundle. */
export interface ShaderManifest {
  readonly name: string;
  readonly kind: 'material' | 'program' | 'fullscreen' | 'compute' | 'post';
  readonly parameters: GroupParameter;
  /** Named sets of parameter values, each ready for `pack`. */
  readonly presets: Readonly<Record<string, object>>;
  readonly masks: readonly MaskChannel[];
  /** Of a bake: the texture that it fills, which other shaders know by this shader's name. */
  readonly bake?: BakeManifest;
  readonly variants: readonly VariantManifest[];
}

/** Where a named mask is painted. The same in every variant. */
export interface MaskChannel {
  readonly name: string;
  readonly texture: string;
  readonly channel: 'r' | 'g' | 'b' | 'a';
}

/** One tier of a shader, with one set of static options. */
export interface VariantManifest {
  readonly name: string;
  readonly tier: string;
  readonly options: readonly string[];
  /** Of a post chain: how to run its passes. */
  readonly plan?: PostPlan;
  /** Fills the block whose `owner` is `material`, in every pass. */
  readonly packing: PackingProgram;
  readonly passes: readonly PassManifest[];
  /** Absent where it has none. In a GLSL ES bundle they need ES 3.10. */
  readonly kernels?: readonly KernelManifest[];
}

/** What a pass or a kernel reads. */
export interface Bindings {
  readonly blocks: readonly BlockBinding[];
  readonly textures: readonly TextureBinding[];
  readonly samplers: readonly SamplerBinding[];
  /** A pass only reads them, and lacks this field if it has none. */
  readonly storageBuffers?: readonly StorageBufferBinding[];
  /** MSL, where a stage measures a storage buffer: the place for a `uint32_t` array of their byte sizes, indexed by their slots. */
  readonly bufferSizes?: { readonly slot: number; readonly stages: readonly Stage[] };
}

/** One kernel: its code and its resources. */
export interface KernelManifest extends Bindings {
  readonly name: string;
  readonly stage: StageManifest;
  /** In X, Y and Z. Metal takes it from the host, and the other targets from the code. */
  readonly workgroupSize: readonly number[];
  readonly storageBuffers: readonly StorageBufferBinding[];
  readonly storageTextures: readonly StorageTextureBinding[];
}

/** One pass: its code, render state and resources. */
export interface PassManifest extends Bindings {
  readonly name: string;
  readonly state: RenderState;
  readonly stages: Readonly<Record<DrawStage, StageManifest>>;
  readonly attributes: readonly LocatedValue[];
  /** MSL: a buffer index that is free for the attributes' data. */
  readonly vertexBufferSlot?: number;
  /** MSL: every such index, as the config's `vertexBuffers` states them. The first is `vertexBufferSlot`. */
  readonly vertexBufferSlots?: readonly number[];
  readonly colorTargets: readonly LocatedValue[];
  /** Of a post chain's step: the attachments of its render pass. There are two where that uses framebuffer fetch. */
  readonly colorFormats?: readonly PostFormat[];
  readonly writesDepth: boolean;
}

/** Where the code of one stage is. */
export interface StageManifest {
  readonly file: string;
  /** In an MSL bundle, no two are the same. */
  readonly entryPoint: string;
  /** MSL: false where the stage tests for NaN or infinity, which fast maths assumes away. */
  readonly fastMath?: boolean;
}

/** An attribute or a colour target. */
export interface LocatedValue {
  readonly name: string;
  readonly location: number;
  /** Such as `f32` or `vec3<f32>`. */
  readonly type: string;
}

/** Where a resource is bound. */
export interface Binding {
  readonly name: string;
  readonly stages: readonly Stage[];
  /** WebGPU's bind group and Vulkan's descriptor set. */
  readonly group: number;
  readonly binding: number;
  /** MSL: the index in the table of each of its stages. GLSL ES: the texture unit, or the block's binding point. HLSL: the register. */
  readonly slot?: number;
  /** GLSL ES: the name to give `getUniformBlockIndex` or `getUniformLocation`. */
  readonly identifier?: string;
}

/** A uniform block, and where it is bound. */
export interface BlockBinding extends Binding {
  /** The packing program fills the material's block. The host fills the others, by `members`. */
  readonly owner: 'material' | 'host';
  readonly byteLength: number;
  readonly members: readonly BlockMember[];
}

/** How a value lies in memory: as std140 in a uniform block, and as std430 in a storage buffer. */
export interface ValueLayout {
  readonly type: string;
  /** Of an array: the bytes from one element to the next. */
  readonly stride?: number;
  /** Of a struct, or an array of structs. */
  readonly members?: readonly BlockMember[];
  /** Of an array of arrays in a storage buffer: one of those. */
  readonly element?: ValueLayout;
  /** Of a matrix, or an array of matrices: the bytes from one column to the next. Default: 16. */
  readonly matrixStride?: number;
}

/** A member of a block or a struct. */
export interface BlockMember extends ValueLayout {
  readonly name: string;
  /** From the start of the enclosing block or struct. */
  readonly offset: number;
}

/** A sampled texture, and where it is bound. */
export interface TextureBinding extends Binding {
  readonly owner: 'material' | 'engine';
  readonly dimension: TextureDimension;
  readonly depth: boolean;
  /**
   * True where a depth texture's own values are read, with a sampler that does not compare or filter. Unless it is also
   * compared, GLSL ES and WGSL declare it as a texture of floats. If it is, `sampler` names the one that compares.
   */
  readonly rawDepth?: boolean;
  /** Of a texture that needs a format of signed or unsigned integers. */
  readonly sampleType?: 'sint' | 'uint';
  /** GLSL ES, where the code needs its number of mip levels: the `int` uniform for that. 0 stands for the full chain. */
  readonly levelsIdentifier?: string;
  /** An `srgb` texture needs an sRGB format, so that the hardware decodes it before filtering. */
  readonly colorSpace: ColorSpace;
  /** The linear RGBA that stands in for it when there is no image. */
  readonly neutral: readonly number[];
  /** The name of its sampler; null when it is only fetched from or measured, or when its sampler is in the MSL. */
  readonly sampler: string | null;
}

/** A sampler, and where it is bound. */
export interface SamplerBinding extends Binding {
  readonly state: SamplerState;
}

/** In GLSL ES its `slot` is its binding point, which the code states. */
export interface StorageBufferBinding extends Binding {
  readonly access: 'read' | 'read-write';
  /** The least that the host must bind. Null where the host chooses the length, which is at least one element. */
  readonly byteLength: number | null;
  /** The bytes from one element to the next. A bundle from 0.1.0 lacks this and `element`. */
  readonly stride?: number;
  /** A foreign shader's elements are words. */
  readonly element?: ValueLayout;
}

/** In GLSL ES its `slot` is its image unit, which the code states. */
export interface StorageTextureBinding extends Binding {
  readonly dimension: Exclude<TextureDimension, 'cube' | 'cube-array'>;
  readonly format: StorageFormat;
  /** Absent where it is only written. */
  readonly access?: Exclude<StorageAccess, 'write'>;
}

export const passesAndKernelsOf = ({ passes, kernels = [] }: VariantManifest): (PassManifest | KernelManifest)[] => [
  ...passes,
  ...kernels,
];

export const stagesIn = (variant: VariantManifest): StageManifest[] =>
  passesAndKernelsOf(variant).flatMap((pass) => ('stage' in pass ? pass.stage : Object.values(pass.stages)));

export function checkFormat(manifest: Manifest): Manifest {
  const version: unknown = manifest?.formatVersion;
  if (version === 1 || version === FORMAT_VERSION) return manifest;
  throw new Error(
    typeof version === 'number'
      ? `This bundle has format ${version}, but this runtime reads up to ${FORMAT_VERSION}. Update mordant.`
      : 'This is not the manifest of a bundle.',
  );
}

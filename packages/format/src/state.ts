/** Fixed-function state. Every word is WebGPU's, which maps one to one onto Metal, Vulkan and GL ES. */

export type CompareFunction =
  'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';

/** What a sampler reads outside 0 to 1. */
export type Wrap = 'repeat' | 'clamp-to-edge' | 'mirror-repeat';

/** How a sampler filters and wraps. */
export interface SamplerState {
  readonly filter: 'linear' | 'nearest';
  /** `none` reads level 0 alone. */
  readonly mipmap: 'linear' | 'nearest' | 'none';
  /** Along u, v and w. */
  readonly wrap: readonly [Wrap, Wrap, Wrap];
  readonly anisotropy: number;
  /** Present on the samplers of depth textures. */
  readonly compare?: CompareFunction;
}

/** A factor of blending, by WebGPU's name. */
export type BlendFactor =
  | 'zero'
  | 'one'
  | 'src'
  | 'one-minus-src'
  | 'src-alpha'
  | 'one-minus-src-alpha'
  | 'dst'
  | 'one-minus-dst'
  | 'dst-alpha'
  | 'one-minus-dst-alpha'
  | 'src-alpha-saturated';

/** How the colour or the alpha is blended. */
export interface BlendComponent {
  readonly operation: 'add' | 'subtract' | 'reverse-subtract' | 'min' | 'max';
  readonly srcFactor: BlendFactor;
  readonly dstFactor: BlendFactor;
}

/** How a pass blends with its target. */
export interface BlendState {
  readonly color: BlendComponent;
  readonly alpha: BlendComponent;
}

/** What a stencil test does to the stored value. */
export type StencilOperation =
  'keep' | 'zero' | 'replace' | 'invert' | 'increment-clamp' | 'decrement-clamp' | 'increment-wrap' | 'decrement-wrap';

/** The stencil test of front or back faces. */
export interface StencilFace {
  readonly compare: CompareFunction;
  readonly failOp: StencilOperation;
  readonly depthFailOp: StencilOperation;
  readonly passOp: StencilOperation;
}

/** The stencil test of a pass. */
export interface StencilState {
  readonly front: StencilFace;
  readonly back: StencilFace;
  readonly reference: number;
  readonly readMask: number;
  readonly writeMask: number;
}

/** The fixed-function state of a pass. */
export interface RenderState {
  /** Front faces wind counter-clockwise. */
  readonly cull: 'none' | 'front' | 'back';
  /** One state for all colour targets, which is all that GL ES 3.0 offers. */
  readonly blend: BlendState | null;
  /** The channels that are written: letters of `rgba`, in that order. */
  readonly colorWrite: string;
  readonly depth: { readonly compare: CompareFunction; readonly write: boolean };
  readonly depthBias: { readonly constant: number; readonly slope: number };
  readonly stencil: StencilState | null;
  readonly alphaToCoverage: boolean;
}

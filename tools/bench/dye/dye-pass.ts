export type ResourceName = 'block' | 'sampler' | 'baseColor' | 'masks0' | 'masks1';

/** One way of writing the dye pass: its fragment stage, and all that a draw needs to know of it. */
export interface DyePass {
  readonly name: string;
  readonly spirv: Uint8Array;
  readonly wgsl: string;
  readonly block: Uint8Array;
  readonly bindings: readonly { readonly resource: ResourceName; readonly group: number; readonly binding: number }[];
}

export const OURS = 'examples/dye-pass.ts';
export const TUNED = 'dye-tuned.frag';

/** The part of a manifest that says how to run a post chain. */

/**
 * In WebGPU's words. `largest` is the most that a channel holds, and a format that is not `signed` holds nothing below 0.
 * A channel that a format lacks reads as 0, or as 1 for alpha.
 */
export const POST_FORMATS = {
  rgba16float: { bytes: 8, channels: 4, signed: true, largest: 65504 },
  // Red and green could hold 65024, but blue has one bit fewer.
  rg11b10ufloat: { bytes: 4, channels: 3, signed: false, largest: 64512 },
  rgba8unorm: { bytes: 4, channels: 4, signed: false, largest: 1 },
  'rgba8unorm-srgb': { bytes: 4, channels: 4, signed: false, largest: 1 },
  r16float: { bytes: 2, channels: 1, signed: true, largest: 65504 },
  r8unorm: { bytes: 1, channels: 1, signed: false, largest: 1 },
} as const;

/** The format of an image of a post chain, by WebGPU's name. */
export type PostFormat = keyof typeof POST_FORMATS;

/**
 * The host's block. `size` is the output's width and height in pixels. `encodeSrgb` is 1 to have the last step encode an
 * `rgba8unorm-srgb` output, for a target that does not, and otherwise 0.
 */
export const SCREEN_BLOCK = 'Screen';

/** The static option of a variant that uses framebuffer fetch. */
export const FETCH_OPTION = 'fetch';

/** How a host runs a post chain. */
export interface PostPlan {
  readonly targets: readonly PostTarget[];
  /** In the order in which they run. The last is the pass `main`, which draws the output. */
  readonly steps: readonly PostStep[];
}

/** A render target of a post chain. */
export interface PostTarget {
  readonly name: string;
  /** The host draws an `input` before the chain runs. An `intermediate` holds nothing from one frame to the next. */
  readonly role: 'input' | 'intermediate' | 'output';
  readonly format: PostFormat;
  /** Each side is the output's times this, rounded up. */
  readonly scale: number;
}

/** One draw of three vertices. */
export interface PostStep {
  /** Its name among the variant's `passes`. */
  readonly pass: string;
  /** The author's passes that it does the work of. */
  readonly computes: readonly string[];
  /** The target to bind as each of these textures. Any other texture of the pass is the host's. */
  readonly reads: readonly { readonly texture: string; readonly target: string }[];
  readonly target: string;
  /** A step writes every pixel, so what its target held does not matter. */
  readonly load: 'dont-care';
  /** `discard` where the only reader is the next step, which fetches it. */
  readonly store: 'store' | 'discard';
  /**
   * With framebuffer fetch: the step is drawn at the end of the render pass that draws this target, which is colour
   * attachment 0 and has this store action. The step's own target is attachment 1.
   */
  readonly fetches?: { readonly target: string; readonly store: 'store' | 'discard' };
  /** It can be left out unless, in one of these lists, every pass has its parameter `enabled` on. Absent: it always runs. */
  readonly runsWhen?: readonly (readonly string[])[];
}

/** One side of a target, from the same side of the output. */
export const scaledSide = (side: number, scale: number): number => Math.ceil(side * scale);

/** A post chain as the compiler sees it. The compiler decides how its passes are fused into steps. */

import type { PostFormat, RenderState } from '@mordant/format';
import type { Site } from './diagnostics.js';
import type { Module } from './instructions.js';
import type { Drawn } from './stages.js';
import type { RecordRequest } from './variant.js';

/** `pixel` fuses a pass only into readers of its own pixel. `full` may also run it again at each of a reader's taps. */
export const FUSIONS = ['none', 'pixel', 'full'] as const;

/** How far the passes of a post chain are fused into steps. */
export type Fusion = (typeof FUSIONS)[number];

/** The most memory traffic that one frame may cause. */
export interface BandwidthBudget {
  readonly megabytes?: number;
  /** The share of the bus, from 0 to 1, at the display's frame rate. Default: 0.5. */
  readonly busShare?: number;
}

/** An input of the chain, or what one of its passes draws. */
export interface PostNode {
  readonly name: string;
  readonly site: Site;
  readonly format: PostFormat;
  readonly scale: number;
  /** Whether the host draws the image. */
  readonly isInput: boolean;
  /** For a pass with a switch: the image that it passes on while it is off. It then reads no other. */
  readonly bypass: string | undefined;
}

export interface PostGraph {
  /** The nodes in dependency order, so the last is the output. */
  readonly nodes: readonly PostNode[];
  readonly budget: BandwidthBudget;
}

/** A request for one shader of a chain. Images, and the textures that hold them, are identified by name. */
export interface StepRequest {
  readonly draws: string;
  /** The images that are computed where they are read. */
  readonly inlined: readonly string[];
  /** The images whose alpha nothing reads. */
  readonly opaque: readonly string[];
  /** The image that is read from colour attachment 0. The step then draws into attachment 1. */
  readonly fetched?: string | undefined;
}

/** How a pass reads one image. */
export interface Taps {
  readonly ownPixel: boolean;
  /** How many texels it reads at other pixels. A filtered tap counts as four, and a tap in a loop as infinite. */
  readonly texels: number;
}

export interface RecordedStep {
  readonly program: Drawn<Module>;
  /** How it reads each image that was not inlined. */
  readonly taps: ReadonlyMap<string, Taps>;
}

export interface PostChain {
  readonly fusion: Fusion;
  /** The names of the targets that get a variant with framebuffer fetch. Absent where each target decides. */
  readonly fetchOn: readonly string[] | undefined;
  /** The render state of each step. */
  readonly state: RenderState;
  /** Whether the output's alpha matters. */
  readonly keepsAlpha: boolean;
  /** By tier. */
  readonly graphs: ReadonlyMap<string, PostGraph>;
  record(step: StepRequest, request: Omit<RecordRequest, 'pass'>): RecordedStep;
}

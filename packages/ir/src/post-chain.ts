/** How a post chain shows itself to the compiler, which decides what steps to make of its passes. */

import type { PostFormat, RenderState } from '@mordant/format';
import type { Site } from './diagnostics.js';
import type { Module } from './instructions.js';
import type { Drawn } from './stages.js';
import type { RecordRequest } from './variant.js';

/** `pixel` fuses a pass only into readers of its own pixel. `full` may also run it again at each of a reader's taps. */
export const FUSIONS = ['none', 'pixel', 'full'] as const;

export type Fusion = (typeof FUSIONS)[number];

/** The most that one frame may move. */
export interface BandwidthBudget {
  readonly megabytes?: number;
  /** From 0 to 1, at the display's frame rate. Default: 0.5. */
  readonly busShare?: number;
}

/** An input of the chain, or what one of its passes draws. */
export interface PostNode {
  readonly name: string;
  readonly site: Site;
  readonly format: PostFormat;
  readonly scale: number;
  /** The host draws it. */
  readonly isInput: boolean;
  /** Of a pass with a switch: the image that it hands on while it is off, and then the only one that it reads. */
  readonly bypass: string | undefined;
}

export interface PostGraph {
  /** Each comes after all that it reads, so the last is the output. */
  readonly nodes: readonly PostNode[];
  readonly budget: BandwidthBudget;
}

/** One shader to make of a chain. Images go by their names, and so do the textures that hold them. */
export interface StepRequest {
  readonly draws: string;
  /** Computed where they are read. */
  readonly inlined: readonly string[];
  /** Those whose alpha nobody reads. */
  readonly opaque: readonly string[];
  /** Read from colour attachment 0, so that the step draws into attachment 1. */
  readonly fetched?: string | undefined;
}

/** How a pass reads one image. */
export interface Taps {
  readonly ownPixel: boolean;
  /** How many texels it reads elsewhere, at four for a filtered tap. Infinite for a tap in a loop. */
  readonly texels: number;
}

export interface RecordedStep {
  readonly program: Drawn<Module>;
  /** Of the images that were not inlined. */
  readonly taps: ReadonlyMap<string, Taps>;
}

export interface PostChain {
  readonly fusion: Fusion;
  /** The names of the targets that get a variant with framebuffer fetch. Absent where each target decides. */
  readonly fetchOn: readonly string[] | undefined;
  /** Of each step. */
  readonly state: RenderState;
  /** Whether the output's alpha matters. */
  readonly keepsAlpha: boolean;
  /** By tier. */
  readonly graphs: ReadonlyMap<string, PostGraph>;
  record(step: StepRequest, request: Omit<RecordRequest, 'pass'>): RecordedStep;
}

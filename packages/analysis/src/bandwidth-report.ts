/** A post chain's part of the report. */

import type { PostFormat } from '@mordant/format';
import type { BandwidthBudget, Fusion } from '@mordant/ir';

/** The display for which a chain's bandwidth is estimated. */
export interface Display {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** The memory bus, in gigabytes a second. */
  readonly bus: number;
}

/** A chain's memory traffic with every switch on. */
export interface BandwidthReport extends Traffic {
  readonly display: Display;
  /** The limits in force. */
  readonly budget: BandwidthBudget;
  /** The host's inputs, and then each step that ships. */
  readonly steps: readonly StepTraffic[];
  /** The chain's own setting. */
  readonly fusion: Fusion;
  /** The frame at each setting, without framebuffer fetch. `none` is the chain as it was written. */
  readonly byFusion: Readonly<Record<Fusion, Traffic>>;
  /** The memory of the intermediate render targets, with and without reuse. */
  readonly targetBytes: { readonly reused: number; readonly separate: number };
  /** Passes whose result nothing reads. They do not ship. */
  readonly deadPasses: readonly string[];
  readonly advice: readonly string[];
}

/** The memory traffic of one frame. */
export interface Traffic {
  /** The bytes that are read and written in one frame. */
  readonly bytes: number;
  readonly busShare: number;
  /** Reads and writes of a whole image: of the screen's size, and of any other. */
  readonly transfers: { readonly full: number; readonly small: number };
}

/** The memory traffic of one step of a post chain. */
export interface StepTraffic {
  /** The passes that are fused into the step, or the name of an input. */
  readonly computes: readonly string[];
  readonly width: number;
  readonly height: number;
  readonly format: PostFormat;
  readonly bytesRead: number;
  readonly bytesWritten: number;
  readonly busShare: number;
  /** The image that it reads by framebuffer fetch, at no cost. */
  readonly fetches?: string;
  /** Why it is not fused into its reader. */
  readonly keptBecause?: string;
}

/** The model: a step moves each image that it reads, and the one that it writes, once and whole. */

import type { Display, StepTraffic, Traffic } from '@mordant/analysis';
import { POST_FORMATS, scaledSide, type PostTarget } from '@mordant/format';
import { isStored, type Step } from './schedule.js';
import type { SurveyedNode } from './survey.js';

export type Shape = Pick<PostTarget, 'format' | 'scale'>;

/** The defaults are a phone's. */
export function displayOf({ width = 1125, height = 2436, fps = 60, bus = 34 }: Partial<Display> = {}): Display {
  return { width, height, fps, bus };
}

export function bytesOf(images: readonly Shape[], { width, height }: Display): number {
  const pixelsOf = (scale: number): number => scaledSide(width, scale) * scaledSide(height, scale);
  return images.reduce((sum, { format, scale }) => sum + pixelsOf(scale) * POST_FORMATS[format].bytes, 0);
}

const busShareOf = (bytes: number, { fps, bus }: Display): number => (bytes * fps) / (bus * 1e9);

/** The host's writing of an input counts too, since the chain decides its format and whether it is stored at all. */
function rowsOf(steps: readonly Step[]): (Step & { read: SurveyedNode[]; written: SurveyedNode[] })[] {
  const inputs = [...new Set(steps.flatMap(({ reads }) => reads))]
    .filter(({ isInput }) => isInput)
    .map((node): Step => ({
      node,
      inlined: [],
      reads: [],
      fetched: undefined,
      keptBecause: undefined,
      runsWhen: [[]],
    }));
  return [...inputs, ...steps].map((step) => ({
    ...step,
    read: step.reads.filter((image) => image !== step.fetched),
    written: isStored(step.node, steps) ? [step.node] : [],
  }));
}

/** Each image, once for each time that it crosses the bus. */
export const transfersOf = (steps: readonly Step[]): SurveyedNode[] =>
  rowsOf(steps).flatMap(({ read, written }) => [...read, ...written]);

export function trafficOf(steps: readonly Step[], display: Display): Traffic {
  const transfers = transfersOf(steps);
  const bytes = bytesOf(transfers, display);
  const full = transfers.filter(({ scale }) => scale === 1).length;
  return { bytes, busShare: busShareOf(bytes, display), transfers: { full, small: transfers.length - full } };
}

export function trafficByStep(steps: readonly Step[], display: Display): StepTraffic[] {
  return rowsOf(steps).map(({ node, inlined, read, written, fetched, keptBecause }) => ({
    computes: [...inlined, node].map(({ name }) => name),
    width: scaledSide(display.width, node.scale),
    height: scaledSide(display.height, node.scale),
    format: node.format,
    bytesRead: bytesOf(read, display),
    bytesWritten: bytesOf(written, display),
    busShare: busShareOf(bytesOf([...read, ...written], display), display),
    ...(fetched && { fetches: fetched.name }),
    ...(keptBecause && { keptBecause }),
  }));
}

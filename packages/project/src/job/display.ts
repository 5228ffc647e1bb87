import type { Display } from '@mordant/analysis';
import type { Config } from '@mordant/compiler';
import { UsageError } from '../usage-error.js';

export interface DisplayOptions {
  readonly screen?: string;
  readonly fps?: string;
  readonly bus?: string;
}

/** Arguments override the config. */
export function displayOf({ screen, fps, bus }: DisplayOptions, { display }: Config): Partial<Display> {
  return {
    ...display,
    ...(screen !== undefined && parseScreen(screen)),
    ...(fps !== undefined && { fps: parseRate('--fps', fps) }),
    ...(bus !== undefined && { bus: parseRate('--bus', bus) }),
  };
}

function parseScreen(text: string): Pick<Display, 'width' | 'height'> {
  const [, width, height] = /^([1-9]\d{0,4})[x×]([1-9]\d{0,4})$/i.exec(text) ?? [];
  if (!width) throw new UsageError(`--screen takes a size such as 1920x1080, not ${text}.`);
  return { width: Number(width), height: Number(height) };
}

function parseRate(option: string, text: string): number {
  const rate = Number(text);
  if (Number.isFinite(rate) && rate > 0) return rate;
  throw new UsageError(`${option} takes a number above 0, not ${text}.`);
}

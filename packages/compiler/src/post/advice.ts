/** Changes that would save bandwidth, but alter the picture a little, and so are the author's to make. */

import { megabytes, type Display } from '@mordant/analysis';
import { bytesOf, transfersOf, type Shape } from './bandwidth.js';
import type { Step } from './schedule.js';
import type { SurveyedNode } from './survey.js';

interface Saving {
  readonly change: string;
  readonly bytes: number;
}

/** A pass that reads more texels than two filtered taps do is assumed to be a blur. */
const SHARP_TEXELS = 8;

const BLUR_SCALE = 1 / 4;

/** A smaller saving would print as zero. */
const LEAST_SAVING = 50_000;

const listed = (images: readonly SurveyedNode[]): string => images.map(({ name }) => `\`${name}\``).join(', ');

/** The largest saving comes first. `savedByFusion` is what the chain's own setting forgoes. */
export function adviseOnBandwidth(steps: readonly Step[], display: Display, savedByFusion: number): string[] {
  const transfers = transfersOf(steps);
  const images = [...new Set(transfers)];
  const savedBy = (changed: readonly SurveyedNode[], change: Partial<Shape>): number => {
    const after = transfers.map((image) => (changed.includes(image) ? { ...image, ...change } : image));
    return bytesOf(transfers, display) - bytesOf(after, display);
  };
  const wide = images.filter(({ format, isAlphaRead }) => format === 'rgba16float' && !isAlphaRead);
  const blurs = images.filter((image) => image.scale > BLUR_SCALE && image !== steps.at(-1)!.node && isBlur(image));
  const savings: Saving[] = [
    {
      change: `Nothing reads the alpha of ${listed(wide)}. Where no colour is negative, use \`rg11b10ufloat\``,
      bytes: savedBy(wide, { format: 'rg11b10ufloat' }),
    },
    {
      change: `Blur at a lower resolution: give ${listed(blurs)} \`scale: 1 / 4\``,
      bytes: savedBy(blurs, { scale: BLUR_SCALE }),
    },
    { change: "Remove the chain's `fusion` option", bytes: savedByFusion },
  ];
  return savings
    .filter(({ bytes }) => bytes >= LEAST_SAVING)
    .toSorted((a, b) => b.bytes - a.bytes)
    .map(({ change, bytes }) => `${change}, which saves ${megabytes(bytes)} a frame.`);
}

const isBlur = ({ reads }: SurveyedNode): boolean => [...reads.values()].some(({ texels }) => texels > SHARP_TEXELS);

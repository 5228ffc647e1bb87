/** Between a table's inputs and its texels. The first and last centres of an axis hold the ends of its range. */

import { clamp } from '../builtins.js';
import { checkInteger, checkKeys } from '../declarations.js';
import { describe, fail } from '../errors.js';
import type { F32 } from '../values/types.js';

/** The range and resolution of one input of a lookup table. */
export interface TableInput {
  /** Default: 0. */
  readonly min?: number;
  /** Default: 1. */
  readonly max?: number;
  /** Texels along this input. Default: 256 for a table of one input, 32 of two and 16 of three. */
  readonly size?: number;
}

export interface Axis extends Required<TableInput> {
  readonly name: string;
}

const DEFAULT_SIZES = [256, 32, 16];

export function resolveAxes(inputs: Readonly<Record<string, TableInput>>): Axis[] {
  checkKeys('`inputs`', inputs, Object.keys(inputs));
  const entries = Object.entries(inputs);
  const defaultSize = DEFAULT_SIZES[entries.length - 1];
  if (defaultSize === undefined)
    fail('bad-option', `A table cannot have ${entries.length} inputs.`, 'Give it one to three, as a texture has axes.');
  return entries.map(([name, input]) => {
    checkKeys(`Input \`${name}\``, input, ['min', 'max', 'size']);
    const { min = 0, max = 1, size = defaultSize } = input;
    if (!(Number.isFinite(min) && Number.isFinite(max) && min < max)) {
      const message = `Input \`${name}\` cannot run from ${describe(min)} to ${describe(max)}.`;
      fail('bad-option', message, 'Give it finite bounds, with `min` below `max`.');
    }
    return { name, min, max, size: checkInteger(`The size of \`${name}\``, size, 2, entries.length < 3 ? 4096 : 256) };
  });
}

/** `share` runs from 0 to 1. Rounding must not take the last texel past a bound, where the function may have no value. */
export const inputAt = ({ min, max }: Axis, share: F32): F32 => clamp(share.mul(max - min).add(min), min, max);

/** The sampler clamps what is out of range. */
export function coordinateOf({ min, max, size }: Axis, input: F32): F32 {
  const scale = (size - 1) / size / (max - min);
  const offset = 0.5 / size - min * scale;
  return scale === 1 && offset === 0 ? input : input.mul(scale).add(offset);
}

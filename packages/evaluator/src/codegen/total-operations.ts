/**
 * The built-ins to which the compiler gives a value where the targets have none. Their table leaves those open, so that
 * constants alone fail the build. IR that has not been compiled must compute what ships.
 */

import { SCALAR_OPERATIONS, type ScalarFunction, type ScalarOperation } from '@mordant/format';
import { CONVERTIBLE, LEAST_WIDTH, type ComponentwiseName } from '@mordant/ir';

const { fround } = Math;
const clamp: ScalarFunction = (x, low, high) => Math.min(Math.max(x, low), high);

function byOneForZero(name: 'div' | 'rem' | 'mod'): ScalarOperation {
  const { i32, u32 }: Record<'i32' | 'u32', ScalarFunction> = SCALAR_OPERATIONS[name];
  return { i32: (a, b) => i32(a, b || 1, 0), u32: (a, b) => u32(a, b || 1, 0) };
}

const saturating = ([low, high]: readonly [number, number]): ScalarOperation => ({
  f32: (a) => Math.trunc(clamp(a, low, high)) + 0,
});

function pow(base: number, exponent: number): number {
  const size = fround(Math.abs(base) ** exponent);
  return base < 0 && Math.abs(exponent) % 2 === 1 ? -size : size;
}

function smoothstep(low: number, high: number, x: number): number {
  const t = clamp(fround(fround(x - low) / (fround(high - low) || LEAST_WIDTH)), 0, 1);
  return fround(fround(t * t) * fround(3 - 2 * t));
}

export const TOTAL_OPERATIONS: Partial<Record<ComponentwiseName, ScalarOperation>> = {
  div: byOneForZero('div'),
  rem: byOneForZero('rem'),
  mod: byOneForZero('mod'),
  toI32: saturating(CONVERTIBLE.toI32),
  toU32: saturating(CONVERTIBLE.toU32),
  clamp: { f32: clamp, i32: clamp, u32: clamp },
  atan2: { f32: (y, x) => fround(Math.atan2(y + 0, x + 0)) },
  pow: { f32: pow },
  smoothstep: { f32: smoothstep },
};

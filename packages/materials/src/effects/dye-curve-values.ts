/** The dye's curve for editors and checks. It runs no shader code, so a page can have it without the language. */

import type { F32 } from '@mordant/dsl/public';

/** How the cloth's own brightness carries over into the dyed colour. */
export interface DyeCurve<Value = F32> {
  readonly gamma: Value;
  readonly midpoint: Value;
  readonly slope: Value;
  /** Between these the curve passes from its dark part to its light part. */
  readonly edgeMin: Value;
  readonly edgeMax: Value;
}

export const DEFAULTS: DyeCurve<number> = { gamma: 1.1, midpoint: 0.5, slope: 8, edgeMin: 0.02, edgeMax: 0.25 };

export const DARKEST = 0.001;

/** Artists can set the edges equal or cross them, where smoothstep is undefined. Either way it becomes a step. */
export const NARROWEST_EDGE = 1e-4;

/** The curve on plain numbers, for an editor that draws it. What is left out takes its default. */
export function dyeCurveAt(value: number, curve: Partial<DyeCurve<number>> = {}): number {
  const setting = (name: keyof DyeCurve): number => curve[name] ?? DEFAULTS[name];
  const dark = 1 / (1 + Math.exp(-setting('slope') * (value - setting('midpoint'))));
  const light = Math.max(value, DARKEST) ** setting('gamma');
  const width = Math.max(setting('edgeMax') - setting('edgeMin'), NARROWEST_EDGE);
  const along = Math.min(Math.max((value - setting('edgeMin')) / width, 0), 1);
  return dark + (light - dark) * along * along * (3 - 2 * along);
}

/** A stretch over which brighter cloth comes out darker. */
export interface DyeCurveFall {
  /** The cloth's values at its start and end. */
  readonly from: number;
  readonly to: number;
  /** How far the curve falls, in steps of 255. */
  readonly steps: number;
}

const CHECKED_VALUES = 2048;

/** The curve's largest fall, which shows as a bright band in folds. Undefined if none reaches half a step of 255. */
export function checkDyeCurve(curve: Partial<DyeCurve<number>>): DyeCurveFall | undefined {
  const unreadable = (Object.keys(DEFAULTS) as (keyof DyeCurve)[]).find((name) => !Number.isFinite(curve[name] ?? 0));
  if (unreadable) throw new RangeError(`A curve's ${unreadable} must be a finite number.`);
  let peak = { value: 0, height: -Infinity };
  let largest = { from: 0, to: 0, fall: 0 };
  for (let index = 0; index <= CHECKED_VALUES; index++) {
    const value = index / CHECKED_VALUES;
    const height = dyeCurveAt(value, curve);
    if (height >= peak.height) peak = { value, height };
    else if (peak.height - height > largest.fall) largest = { from: peak.value, to: value, fall: peak.height - height };
  }
  const steps = Math.round(largest.fall * 255);
  return steps === 0 ? undefined : { from: largest.from, to: largest.to, steps };
}

/** How the cloth's own brightness carries over into the dyed colour. */

import { checkValue, exp, f32, max, mix, param, pow, smoothstep, type F32, type Formula } from '@mordant/dsl/public';
import { DARKEST, DEFAULTS, NARROWEST_EDGE, type DyeCurve } from './dye-curve-values.js';

export const CURVE_PARAMS = {
  gamma: param.float(DEFAULTS.gamma, { min: 0.1, max: 4 }),
  midpoint: param.float(DEFAULTS.midpoint, { min: 0, max: 1 }),
  slope: param.float(DEFAULTS.slope, { min: 0, max: 32 }),
  edgeMin: param.float(DEFAULTS.edgeMin, { min: 0, max: 1 }),
  edgeMax: param.float(DEFAULTS.edgeMax, { min: 0, max: 1 }),
};

/** The dye's curve at a brightness. Its dark part is a sigmoid, which keeps shadows from crushing to black. */
export function dyeCurve(brightness: Formula<F32>, { gamma, midpoint, slope, edgeMin, edgeMax }: DyeCurve): F32 {
  const value = checkValue('`brightness`', brightness, f32);
  const dark = f32(1 / (exp(-slope * (value - midpoint)) + 1)).named('dark');
  const light = pow(max(value, DARKEST), gamma).named('light');
  return mix(dark, light, smoothstep(edgeMin, max(edgeMax, edgeMin + NARROWEST_EDGE), value)).named('curve');
}

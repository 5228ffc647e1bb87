import {
  array,
  effect,
  exp,
  f32,
  loop,
  max,
  mix,
  param,
  pow,
  smoothstep,
  uniformIf,
  when,
  type Effect,
  type F32,
  type Vec3,
} from '@mordant/dsl';
import { largestChannel } from '../color.js';

export const MAX_DYE_REGIONS = 8;

/** A region whose mask is below this is skipped. */
const MASK_THRESHOLD = 0.001;

/** How the cloth's own brightness carries over into the dyed colour. */
export interface DyeCurve {
  readonly gamma: F32;
  readonly midpoint: F32;
  readonly slope: F32;
  /** Between these the curve passes from its dark part to its light part. */
  readonly edgeMin: F32;
  readonly edgeMax: F32;
}

/** The dark part is a sigmoid, which keeps shadows from crushing to black. */
export function dyeCurve(value: F32, { gamma, midpoint, slope, edgeMin, edgeMax }: DyeCurve): F32 {
  const dark = f32(1)
    .div(exp(slope.neg().mul(value.sub(midpoint))).add(1))
    .named('dark');
  const light = pow(max(value, 0.001), gamma).named('light');
  // Artists can set the edges equal or cross them, where smoothstep is undefined. Either way it becomes a step.
  return mix(dark, light, smoothstep(edgeMin, max(edgeMax, edgeMin.add(1e-4)), value)).named('curve');
}

/**
 * Gives a linear colour the hue and saturation of `target`. At `gradient` 0 it keeps its own value, and at 1 takes the
 * target's, shaped by the curve; without a curve, the simple dye, by its own value.
 */
export function dyeColor(color: Vec3, target: Vec3, gradient: F32, curve?: DyeCurve): Vec3 {
  const value = largestChannel(color).named('value');
  const targetValue = largestChannel(target).named('targetValue');
  // The same hue and saturation at full value. Black has neither, and written this way it comes out grey.
  const tint = target.sub(targetValue).div(max(targetValue, 1e-12)).add(1).named('tint');
  const shaped = curve ? dyeCurve(value, curve) : value;
  return tint.mul(mix(value, shaped.mul(targetValue), gradient)).named('dyed');
}

export interface DyeOptions {
  /** How many regions can be dyed, each with a mask from `dye0` on. Default: 6; at most 8. */
  readonly regions?: number;
}

/**
 * Recolours masked regions in order, each from the result of the last, in one rolled loop. It runs in full precision:
 * a curve can be a step, and a colour that was rounded to half on the way could land on the wrong side of it.
 */
export function dye({ regions = 6 }: DyeOptions = {}): Effect {
  if (!Number.isInteger(regions) || regions < 1 || regions > MAX_DYE_REGIONS) {
    throw new RangeError(`A dye has 1 to ${MAX_DYE_REGIONS} regions, not ${regions}.`);
  }
  const regionMasks = Array.from({ length: regions }, (_, index) => `dye${index}` as const);
  const region = param.group({
    color: param.color([1, 1, 1]),
    gamma: param.float(1.1, { min: 0.1, max: 4 }),
    midpoint: param.float(0.5, { min: 0, max: 1 }),
    slope: param.float(8, { min: 0, max: 32 }),
    edgeMin: param.float(0.02, { min: 0, max: 1 }),
    edgeMax: param.float(0.25, { min: 0, max: 1 }),
  });
  return effect('dye', {
    params: { enabled: param.toggle(true), regions: param.list(region, { max: regions }) },
    masks: [...regionMasks, 'dyeGradient'],
    apply({ params, masks, surface }) {
      uniformIf(params.enabled, () => {
        const coverage = array(regionMasks.map((name) => masks[name]!)).named('regionMasks');
        loop(params.regions.count, (i, { next }) => {
          const mask = coverage.at(i);
          when(mask.lt(MASK_THRESHOLD), next);
          const { color, ...curve } = params.regions.at(i);
          const dyed = dyeColor(surface.albedo, color, masks.dyeGradient, curve);
          surface.albedo = mix(surface.albedo, dyed, mask);
        });
      });
    },
  });
}

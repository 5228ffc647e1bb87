import {
  and,
  checkInteger,
  checkKeys,
  clamp,
  discard,
  dot,
  effect,
  exp,
  f32,
  max,
  mix,
  param,
  saturate,
  vec3,
  when,
  type Effect,
  type F32,
  type Vec3,
} from '@mordant/dsl/public';
import { fractalNoise3d } from '../functions/noise-3d.js';
import { coverageOf, type CoveringEffectOptions } from './masked-effect.js';

/** The options of `dissolve`. */
export interface DissolveOptions extends CoveringEffectOptions {
  /** The octaves of its noise, from 1 to 4. Default: 2. The simple form has one. */
  readonly octaves?: number | undefined;
}

/**
 * Burns a model away, in every pass, behind a glowing edge. Its noise lies in the model's space before morphs and
 * skinning, so each hole stays on its part of a moving character.
 */
export function dissolve(options: DissolveOptions = {}): Effect {
  checkKeys('`dissolve`', options, ['name', 'mask', 'octaves']);
  const { name = 'dissolve', mask } = options;
  const octaves = checkInteger('`octaves`', options.octaves ?? 2, 1, 4);
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      /** Nothing is touched at 0, and nothing is left at 1. */
      amount: param.float(0, { min: 0, max: 1 }),
      /** In cells of noise for each unit of the model's space. */
      scale: param.float(6, { min: 0, max: 1000 }),
      /** At 0 holes open everywhere at once. At 1 a flat front moves from `sweepStart` to `sweepEnd`. */
      sweep: param.float(0, { min: 0, max: 1 }),
      sweepStart: param.vec3([0, 1, 0], { min: -10_000, max: 10_000 }),
      sweepEnd: param.vec3([0, -1, 0], { min: -10_000, max: 10_000 }),
      /** How far the glow runs ahead of the holes, as a share of `amount`'s range. */
      edgeWidth: param.float(0.08, { min: 0, max: 1 }),
      edgeColor: param.color('#ff6a1a'),
      edgeIntensity: param.float(6, { min: 0, max: 64 }),
    },
    masks: mask === undefined ? [] : [mask],
    apply({ params, masks, surface, geometry: { objectPosition }, simple }) {
      const { amount, edgeWidth } = params;
      const reached = amount * coverageOf(masks, mask);
      when(and(params.enabled, reached > 0), () => {
        const noise = evenNoise(vec3(objectPosition * params.scale), simple ? 1 : octaves);
        const order = mix(noise, progressAlong(objectPosition, params.sweepStart, params.sweepEnd), params.sweep);
        // The front starts an edge's width before the first pixel, so that the glow fades in and does not pop.
        const front = reached - edgeWidth * (1 - reached);
        const ahead = f32(clamp(order, MARGIN, 1 - MARGIN) - front).named('ahead');
        when(ahead < 0, discard);
        const heat = f32(1 - saturate(ahead / max(edgeWidth, 1e-6))).named('heat');
        surface.albedo *= 1 - saturate(heat * 2);
        surface.emissive += params.edgeColor * params.edgeIntensity * (heat * heat * heat);
      });
    },
  });
}

/** Every pixel's turn lies strictly between 0 and 1, so that no rounding can spoil either end of the range. */
const MARGIN = 1e-3;

/** The standard deviation of `gradientNoise3d`. */
const DEVIATION = 0.0634;

/**
 * Noise crowds round one half. The logistic fit to the normal distribution (Haley, 1952) spreads it evenly, so that
 * `amount` is about the share of the surface that has gone.
 */
function evenNoise(point: Vec3, octaves: number): F32 {
  const weights = Array.from({ length: octaves }, (_, octave) => 2 ** -octave);
  const deviation = (DEVIATION * Math.hypot(...weights)) / weights.reduce((sum, weight) => sum + weight);
  return f32(1 / (1 + exp((0.5 - fractalNoise3d(point, { octaves })) * (1.702 / deviation)))).named('evenNoise');
}

function progressAlong(point: Vec3, start: Vec3, end: Vec3): F32 {
  const way = vec3(end - start);
  return saturate(dot(point - start, way / max(dot(way, way), 1e-12))).named('progress');
}

import {
  effect,
  fract,
  param,
  texture2d,
  uniformIf,
  vec2,
  type Effect,
  type F32,
  type Vec2,
} from '@mordant/dsl/public';
import { nameAndMask, type MaskedEffectOptions } from './masked-effect.js';

/** The second sample is this much coarser. No small whole numbers have this ratio, so the two seldom line up. */
const SECOND_SCALE = 0.618;

/**
 * Flowing light: scrolls the red channel of the texture `NAMEPattern` over a masked area, and adds it after lighting.
 * A second sample at another speed hides the repeat, and its simple form leaves that out. It needs the engine's `time`.
 */
export function flow(options: MaskedEffectOptions = {}): Effect {
  const { name, mask } = nameAndMask('flow', options);
  const pattern = texture2d(`${name}Pattern`, { neutral: [0, 0, 0, 1] });
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      color: param.color('#50c8ff'),
      intensity: param.float(2, { min: 0, max: 64 }),
      tiling: param.vec2([4, 4], { min: -256, max: 256 }),
      /** How fast the coordinates move, in repeats of the pattern a second. */
      speed: param.vec2([0, 0.2], { min: -64, max: 64 }),
      secondSpeed: param.vec2([0.07, 0.11], { min: -64, max: 64 }),
    },
    masks: [mask],
    finish({ params, masks, uv, lit, time, simple }) {
      uniformIf(params.enabled, () => {
        // Only the scroll is wrapped, which keeps it precise. It is the same for all pixels, so it makes no seam.
        const scrolled = (tiling: Vec2, speed: Vec2): F32 => pattern.sample(uv * tiling + fract(speed * time())).r;
        const layers = [scrolled(params.tiling, params.speed)];
        if (!simple) layers.push(scrolled(vec2(params.tiling * SECOND_SCALE), params.secondSpeed));
        const light = layers
          .reduce((sum, layer) => sum.add(layer))
          .mul(masks[mask]!)
          .named('flowingLight');
        lit.color += params.color * (params.intensity / layers.length) * light;
      });
    },
  });
}

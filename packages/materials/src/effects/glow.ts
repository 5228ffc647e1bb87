import { cos, effect, f32, fract, param, uniformIf, type Effect } from '@mordant/dsl/public';
import { nameAndMask, type MaskedEffectOptions } from './masked-effect.js';

/** Masked, tinted emission that can pulse. It needs the engine's `time`. */
export function glow(options: MaskedEffectOptions = {}): Effect {
  const { name, mask } = nameAndMask('glow', options);
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      color: param.color('#ffb040'),
      intensity: param.float(1.5, { min: 0, max: 64 }),
      /** The share of the light that goes out at the bottom of a pulse. */
      pulseDepth: param.float(0, { min: 0, max: 1 }),
      /** In pulses a second. */
      pulseRate: param.float(0.5, { min: 0, max: 30 }),
    },
    masks: [mask],
    apply({ params, masks, surface, time }) {
      uniformIf(params.enabled, () => {
        // A GPU's cosine is exact only for small angles, and time is not small.
        const wave = cos(fract(time() * params.pulseRate) * (2 * Math.PI));
        const swing = params.pulseDepth * 0.5;
        const pulse = f32(wave * swing + (1 - swing)).named('pulse');
        surface.emissive += params.color * params.intensity * (pulse * masks[mask]!);
      });
    },
  });
}

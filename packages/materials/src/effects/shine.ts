import { dot, effect, half, param, pow, saturate, select, uniformIf, type Effect } from '@mordant/dsl/public';
import { nameAndMask, type MaskedEffectOptions } from './masked-effect.js';

/**
 * A glint on silk that turns away from the eye. Its mask, by default `silk`, must be one that another effect pays for,
 * so it adds no sample.
 */
export function shine(options: MaskedEffectOptions = {}): Effect {
  const { name } = nameAndMask('shine', options);
  const { mask = 'silk' } = options;
  return effect(name, {
    parasitic: true,
    params: {
      enabled: param.toggle(true),
      color: param.color([1, 0.95, 0.85]),
      intensity: param.float(0.4, { min: 0, max: 8 }),
      power: param.float(4, { min: 1, max: 16 }),
      /** Only silk whose mask is above this shines. */
      threshold: param.float(0.5, { min: 0, max: 1 }),
    },
    masks: [mask],
    apply({ params, masks, surface, view }) {
      uniformIf(params.enabled, () => {
        const glint = pow(1 - saturate(dot(surface.normal, view)), params.power).named('glint');
        const strength = select(masks[mask]! > params.threshold, glint, 0).named('strength');
        surface.emissive += half(() => params.color * params.intensity * strength);
      });
    },
  });
}

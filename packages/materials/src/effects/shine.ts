import { dot, effect, half, param, pow, saturate, select, uniformIf, type Effect } from '@mordant/dsl';

/** A glint on silk that turns away from the eye. It reads the mask that `silk` pays for, so it adds no sample. */
export function shine(): Effect {
  return effect('shine', {
    parasitic: true,
    params: {
      enabled: param.toggle(true),
      color: param.color([1, 0.95, 0.85]),
      intensity: param.float(0.6, { min: 0, max: 8 }),
      power: param.float(4, { min: 1, max: 16 }),
      /** Only silk whose mask is above this shines. */
      threshold: param.float(0.5, { min: 0, max: 1 }),
    },
    masks: ['silk'],
    apply({ params, masks, surface, view }) {
      uniformIf(params.enabled, () => {
        const glint = pow(saturate(dot(surface.normal, view)).oneMinus(), params.power).named('glint');
        const strength = select(masks.silk.gt(params.threshold), glint.mul(params.intensity), 0).named('strength');
        surface.emissive = surface.emissive.add(half(() => params.color.mul(strength)));
      });
    },
  });
}

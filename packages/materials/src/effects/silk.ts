import { effect, half, mix, param, uniformIf, vec3, type Effect } from '@mordant/dsl';

/** Makes the cloth under the `silk` mask smoother, with a sheen in its own colour. List it after the dye. */
export function silk(): Effect {
  return effect('silk', {
    params: {
      enabled: param.toggle(true),
      roughness: param.float(0.35, { min: 0, max: 1 }),
      sheen: param.float(1, { min: 0, max: 4 }),
      /** From the cloth's own colour at 0 to white at 1. */
      whiteness: param.float(0.3, { min: 0, max: 1 }),
    },
    masks: ['silk'],
    fields: { sheen: vec3 },
    apply({ params, masks, surface }) {
      uniformIf(params.enabled, () => {
        surface.roughness = mix(surface.roughness, params.roughness, masks.silk);
        surface.sheen = half(() =>
          surface.sheen.add(mix(surface.albedo, 1, params.whiteness).mul(params.sheen.mul(masks.silk))),
        );
      });
    },
  });
}

import { effect, mix, param } from 'mordant';

export const wetness = effect('wetness', {
  params: { amount: param.float(0, { min: 0, max: 1 }) },
  apply({ params, surface }) {
    surface.albedo *= mix(1, 0.6, params.amount);
    surface.roughness = mix(surface.roughness, 0.15, params.amount);
  },
});

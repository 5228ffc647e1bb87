import { dot, effect, loop, material, mix, param, pow, saturate, select, texture2d, uniformIf, when } from 'mordant';
import { pbr } from 'mordant/materials';

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
const masks = texture2d('masks');

const tint = effect('tint', {
  params: { colors: param.list(param.color([1, 1, 1]), { max: 3 }) },
  apply({ params, surface, uv }) {
    const regions = masks.sample(uv);
    loop(params.colors.count, (i, { next }) => {
      when(regions.at(i) < 0.001, next);
      surface.albedo = mix(surface.albedo, surface.albedo * params.colors.at(i), regions.at(i));
    });
  },
});

const shine = effect('shine', {
  parasitic: true,
  params: { enabled: param.toggle(true), power: param.float(4, { min: 1, max: 16 }) },
  apply({ params, surface, uv, view }) {
    uniformIf(params.enabled, () => {
      const rim = pow(1 - saturate(dot(surface.normal, view)), params.power);
      surface.emissive += select(masks.sample(uv).a > 0.5, rim, 0);
    });
  },
});

export default material('dress', { base: pbr({ baseColor }), effects: [tint, shine] });

import { dot, effect, material, param, pow, saturate, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';

const rim = effect('rim', {
  params: { color: param.color('#ffb066'), power: param.float(3, { min: 1, max: 16 }) },
  apply({ params, surface, view }) {
    const edge = pow(1 - saturate(dot(surface.normal, view)), params.power);
    surface.emissive += params.color * edge;
  },
});

// Until it has an image, a texture shows its neutral colour.
const baseColor = texture2d('baseColor', { colorSpace: 'srgb', neutral: [0.45, 0.006, 0.027, 1] });

export default material('satin', { base: pbr({ baseColor }), effects: [rim] });

import { dot, effect, material, param, pow, saturate, texture2d } from 'mordant';
import { pbr, silk } from 'mordant/materials';

const shine = effect('shine', {
  parasitic: true, // The build fails unless it can prove that this effect adds no sample.
  masks: ['silk'],
  params: { power: param.float(4, { min: 1, max: 16 }) },
  apply({ params, masks, surface, view }) {
    const rim = pow(1 - saturate(dot(surface.normal, view)), params.power);
    surface.emissive += rim * masks.silk;
  },
});

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

export default material('scarf', { base: pbr({ baseColor }), effects: [silk(), shine] });

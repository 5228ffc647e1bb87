import { dot, effect, material, param, pow, saturate, texture2d } from 'mordant';
import { pbr, silk } from 'mordant/materials';

const shine = effect('shine', {
  parasitic: true, // The build fails unless it can prove that this effect adds no sample.
  masks: ['silk'],
  params: { power: param.float(4, { min: 1, max: 16 }) },
  apply({ params, masks, surface, view }) {
    const rim = pow(saturate(dot(surface.normal, view)).oneMinus(), params.power);
    surface.emissive = surface.emissive.add(rim.mul(masks.silk));
  },
});

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

export default material('scarf', { base: pbr({ baseColor }), effects: [silk(), shine] });

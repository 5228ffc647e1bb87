import { material, texture2d } from 'mordant';
import { dye, pbr, silk } from 'mordant/materials';

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
const $textures = { baseColor: 'art/cloth.png', masks0: 'textures/masks0.png' };

export default material('kimono', {
  base: pbr({ baseColor, castsShadow: true }),
  effects: [dye({ regions: 2 }), silk()],
  tiers: { high: {}, low: { without: ['silk'], simplify: ['dye'] } },
  presets: {
    crimson: { dye: { regions: [{ color: '#c2203c' }, { color: '#e8a317' }] }, $textures },
  },
});

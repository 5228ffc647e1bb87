import { material, texture2d } from 'mordant';
import { defaultEngine, dye, pbr, toon, unlit } from 'mordant/materials';

const engine = defaultEngine({ shadows: true, imageLighting: true, toneMapping: 'neutral' });
const baseColor = texture2d('print', { colorSpace: 'srgb' });
const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });

export const brocade = material('brocade', {
  engine,
  base: pbr({ baseColor, normal, orm: texture2d('gilding'), castsShadow: true }),
});

export const cartoon = material('cartoon', {
  base: toon({ outline: 'screen' }),
  effects: [dye({ regions: 4 })],
});

export const lace = material('lace', {
  base: unlit({ baseColor: texture2d('lace', { colorSpace: 'srgb' }), alpha: 'test', doubleSided: true }),
});

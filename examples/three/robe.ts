import { material, texture2d } from 'mordant';
import { dye, pbr } from 'mordant/materials';
import { threeEngine } from 'mordant/three';

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

export default material('robe', {
  engine: threeEngine(),
  base: pbr({ baseColor, castsShadow: true }),
  effects: [dye({ regions: 3 })],
  options: [[], ['skinning']],
});

import { material, texture2d } from 'mordant';
import { clearCoat, defaultEngine, matcap, pbr, unlit } from 'mordant/materials';

export const carPaint = material('carPaint', {
  engine: defaultEngine({ shadows: true, imageLighting: true, toneMapping: 'neutral' }),
  base: pbr({
    baseColor: texture2d('livery', { colorSpace: 'srgb' }),
    normal: texture2d('flakes'),
    orm: texture2d('orm'),
    vertexColor: true,
    castsShadow: true,
  }),
  effects: [clearCoat({ mask: 'lacquer' })],
});

export default ['clay', 'jade', 'gold', 'pearl'].map((name) =>
  material(name, { base: unlit({ vertexColor: true }), effects: [matcap()] }),
);

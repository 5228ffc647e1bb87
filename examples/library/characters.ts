import { material, texture2d } from 'mordant';
import { animeFace, defaultEngine, dissolve, eye } from 'mordant/materials';

export const eyeball = material('eyeball', {
  engine: defaultEngine({ imageLighting: true, toneMapping: 'neutral' }),
  base: eye({
    baseColor: texture2d('sclera', { colorSpace: 'srgb' }),
    normal: texture2d('tears'),
    iris: texture2d('iris', { colorSpace: 'srgb', wrap: 'clamp-to-edge' }),
  }),
});

const drawn = animeFace({
  baseColor: texture2d('paint', { colorSpace: 'srgb', mipmap: 'none' }),
  shadowField: texture2d('faceShadow'),
  vertexColor: true,
  outline: 'screen',
  doubleSided: true,
  castsShadow: true,
});

export const heroine = material('heroine', { base: drawn, options: [['skinning']] });

export const vanishing = material('vanishing', {
  engine: defaultEngine({ shadows: true }),
  base: drawn,
  effects: [dissolve({ mask: 'figure' })],
  options: [['skinning']],
});

import { material, texture2d } from 'mordant';
import { bakedMakeup, liveMakeup, pbr, type MakeupLayers } from 'mordant/materials';

export const layers: MakeupLayers = {
  foundation: { color: '#e8bfa4', opacity: 0.5 },
  concealer: { color: '#f2d2bb', opacity: 0.6 },
  contour: { blend: 'multiply', color: '#b98a70', opacity: 0.5 },
  blush: { blend: 'softLight', color: '#ff5a6e' },
  highlighter: { blend: 'screen', color: '#8a7a66' },
  freckles: { blend: 'multiply', color: '#a9744f', opacity: 0.7 },
  eyeshadow: { blend: 'multiply', color: '#9a6aa8' },
  shimmer: { blend: 'screen', color: '#b08a50', opacity: 0.6 },
  eyeliner: { color: '#1a1216' },
  lashes: { blend: 'darken', color: '#120d0d' },
  brows: { color: '#4a3024', opacity: 0.9 },
  lipstick: { color: '#b3203c' },
  gloss: { blend: 'overlay', color: '#ffe0e0', opacity: 0.5 },
};

const skin = texture2d('skin', { colorSpace: 'srgb' });

export const makeup = bakedMakeup('makeup', { baseColor: skin, layers, budget: { textures: 14 } });

export const face = material('face', { base: pbr({ baseColor: makeup.texture }) });

// For comparison: the same layers, blended again for every pixel of every frame.
export const liveFace = material('liveFace', {
  base: pbr({ baseColor: skin }),
  effects: [liveMakeup({ layers })],
  budget: { textures: 14 },
});

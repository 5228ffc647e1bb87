/** The manual's pictures. */

import type { Picture, View } from './picture.js';
import { SHOWCASES } from './showcases.js';

const regions = [{ color: '#f2e6cf' }, { color: '#b3122e' }, { color: '#e0a526' }, { color: '#14275e' }];
const night = { Frame: { lightColor: [0.5, 0.55, 0.8], ambientColor: [0.04, 0.045, 0.07] } };

const base = (shader: string, params = {}): View => ({ module: 'library/bases', shader, scene: 'gown', params });

const effect = (shader: string, params = {}, uniforms = {}): View => ({
  module: 'library/effects',
  shader,
  scene: 'gown',
  params: { pbr: { roughness: 0.8 }, dye: { regions }, ...params },
  uniforms,
});

const overlaid = {
  pattern: { opacity: 0.35 },
  quilting: { scale: [20, 20], rotation: 45, pivot: [0.5, 0.1] },
  halo: { pivot: [0, -0.45], scale: [1, 3], gain: 2 },
};

export const PICTURES: Readonly<Record<string, Picture>> = {
  master: {
    module: 'commercial-master',
    shader: 'commercialMaster',
    scene: 'gown',
    params: { dye: { regions }, flow: { intensity: 0.8 } },
  },
  pbr: base('brocade'),
  toon: { ...base('cartoon', { dye: { regions } }), uniforms: { Frame: { lightDirection: [-0.9, 0.3, 0.316] } } },
  hair: {
    module: 'hair/hair',
    shader: 'hair',
    scene: 'wig',
    params: { dye: { regions: [{ color: '#8a4a22' }, { color: '#c8407a' }] } },
  },
  unlit: base('lace'),
  dye: effect('dyed'),
  'dye-shift': effect('shifted', { dye: { regions: [{ saturation: 0.2 }, { hue: 0.36 }, {}, { hue: -0.2 }] } }),
  silk: effect('silken'),
  shine: effect('shining', { shine: { intensity: 1.5, power: 3 } }),
  glow: effect('glowing', { belt: { color: '#40e0ff', intensity: 0.8 } }, night),
  flow: effect('flowing', {}, night),
  sway: effect('swaying', { sway: { reach: [0.25, 0, 0], wave: [0, -0.6, 0] } }, { Frame: { time: 1.2 } }),
  overlays: effect('overlaid', { overlays: { layers: overlaid } }),
  terrain: { module: 'terrain', shader: 'terrain', scene: 'island' },
  ...SHOWCASES,
  'heat-map': { module: 'heat-map', shader: 'heatMap', scene: 'floor' },
  water: { script: 'tools/pictures/water.ts' },
  particles: { script: 'tools/pictures/particles.ts' },
};

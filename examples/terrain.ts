import { f32, material, smoothstep, type F32 } from 'mordant';
import { defaultEngine, overlays, pbr, type OverlayPixel } from 'mordant/materials';

const steepness = ({ geometry }: OverlayPixel): F32 => smoothstep(0.16, 0.3, 1 - geometry.normal.y);
const height = ({ geometry }: OverlayPixel): F32 => geometry.position.y;

const ground = overlays({
  name: 'ground',
  layers: {
    grass: { space: 'worldXZ' },
    sand: { space: 'worldXZ', mask: (pixel) => f32(1 - smoothstep(0.03, 0.07, height(pixel))) },
    rock: { space: 'worldXZ', mask: steepness },
    cracks: { space: 'worldXZ', target: 'normal', mask: steepness },
    // Snow lies high up, and slides off the steepest faces.
    snow: { space: 'worldXZ', mask: (pixel) => smoothstep(0.3, 0.36, height(pixel) - steepness(pixel) * 0.12) },
  },
});

export default material('terrain', {
  engine: defaultEngine({ shadows: true, fog: true }),
  base: pbr({ castsShadow: true }),
  effects: [ground],
});

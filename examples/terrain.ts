import { material, smoothstep, type F32 } from 'mordant';
import { defaultEngine, overlays, pbr, type OverlayPixel } from 'mordant/materials';

const steepness = ({ geometry }: OverlayPixel): F32 => smoothstep(0.16, 0.3, geometry.normal.y.oneMinus());
const height = ({ geometry }: OverlayPixel): F32 => geometry.position.y;

const ground = overlays({
  name: 'ground',
  layers: {
    grass: { space: 'worldXZ' },
    sand: { space: 'worldXZ', mask: (pixel) => smoothstep(0.03, 0.07, height(pixel)).oneMinus() },
    rock: { space: 'worldXZ', mask: steepness },
    cracks: { space: 'worldXZ', target: 'normal', mask: steepness },
    // Snow lies high up, and slides off the steepest faces.
    snow: { space: 'worldXZ', mask: (pixel) => smoothstep(0.3, 0.36, height(pixel).sub(steepness(pixel).mul(0.12))) },
  },
});

export default material('terrain', {
  engine: defaultEngine({ shadows: true, fog: true }),
  base: pbr({ castsShadow: true }),
  effects: [ground],
});

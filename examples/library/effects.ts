import { material, texture2d, type Effect, type Shader } from 'mordant';
import { defaultEngine, dye, flow, glow, overlays, pbr, shine, silk, sway } from 'mordant/materials';

const engine = defaultEngine({ shadows: true, imageLighting: true, toneMapping: 'neutral' });
const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });

function gown(name: string, effects: Effect[], cloth = 'baseColor'): Shader {
  const baseColor = texture2d(cloth, { colorSpace: 'srgb' });
  return material(name, { engine, base: pbr({ baseColor, normal, castsShadow: true }), effects });
}

const dyed = dye({ regions: 4 });

export default [
  gown('dyed', [dyed]),
  gown('shifted', [dye({ regions: 4, mode: 'shift' })], 'print'),
  gown('silken', [dyed, silk()]),
  gown('shining', [dyed, silk(), shine()]),
  gown('glowing', [dyed, glow(), glow({ name: 'belt', mask: 'dye2' })]),
  gown('flowing', [dyed, flow()]),
  gown('swaying', [dyed, sway()]),
  gown('overlaid', [
    dyed,
    overlays({
      layers: {
        pattern: { texture: 'lace', blend: 'screen', mask: 'dye1' },
        quilting: { target: 'normal', mask: 'dye0' },
        halo: { texture: 'stripes', target: 'emissive', space: 'worldXY', warp: 'polar', outside: 'hide' },
      },
    }),
  ]),
];

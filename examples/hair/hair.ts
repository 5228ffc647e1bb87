import { material, texture2d, type Engine, type Shader } from 'mordant';
import { defaultEngine, dye, hair } from 'mordant/materials';
import { lantern } from './lantern.js';

const base = hair({
  baseColor: texture2d('strands', { colorSpace: 'srgb' }),
  shift: texture2d('shift', { neutral: [0.5, 0, 0, 1] }),
  flow: texture2d('combing', { neutral: [0.5, 0, 0, 1] }),
  castsShadow: true,
});

const longHair = (name: string, engine: Engine): Shader =>
  material(name, { engine, base, effects: [dye({ regions: 2 })] });

export const onOurEngine = longHair('hair', defaultEngine({ imageLighting: true }));
export const onLantern = longHair('lanternHair', lantern);

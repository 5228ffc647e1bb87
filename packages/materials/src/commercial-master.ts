import {
  checkKeys,
  checkList,
  material,
  texture2d,
  type Effect,
  type MaterialDefinition,
  type MaterialShader,
} from '@mordant/dsl/public';
import { pbr, type PbrOptions } from './bases/pbr.js';
import { dye, type DyeOptions } from './effects/dye.js';
import { flow } from './effects/flow.js';
import { glow } from './effects/glow.js';
import { shine } from './effects/shine.js';
import { silk } from './effects/silk.js';

/** The options of `commercialMaster`. */
export interface CommercialMasterOptions extends Omit<MaterialDefinition, 'base' | 'effects'> {
  /** Default: `commercialMaster`. */
  readonly name?: string;
  /** The options of its base, besides the three textures. It casts a shadow unless you say otherwise. */
  readonly pbr?: PbrOptions;
  readonly dye?: Omit<DyeOptions, 'name'>;
  /** Your own effects, which run after its five. */
  readonly effects?: readonly Effect[];
}

const TIERS = {
  high: {},
  medium: { simplify: ['flow'] },
  low: { without: ['flow'], simplify: ['dye'] },
};

/** The master material for costumes: PBR, then dye, silk, Shine, glow and flowing light, in three tiers. */
export function commercialMaster(options: CommercialMasterOptions = {}): MaterialShader {
  checkKeys('`commercialMaster`', options, [
    'name',
    'pbr',
    'dye',
    'effects',
    'engine',
    'masks',
    'presets',
    'budget',
    'tiers',
    'options',
  ]);
  const { name = 'commercialMaster', pbr: pbrOptions, dye: dyeOptions, effects = [], tiers = TIERS, ...rest } = options;
  const base = pbr({
    baseColor: texture2d('baseColor', { colorSpace: 'srgb' }),
    normal: texture2d('normal', { neutral: [0.5, 0.5, 1, 1] }),
    orm: texture2d('orm', { neutral: [1, 0.8, 0, 1] }),
    castsShadow: true,
    ...pbrOptions,
  });
  return material(name, {
    ...rest,
    tiers,
    base,
    effects: [dye(dyeOptions), silk(), shine(), glow(), flow(), ...checkList('`effects`', effects)],
  });
}

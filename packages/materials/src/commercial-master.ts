import { material, texture2d, type Effect, type MaterialDefinition, type Shader } from '@mordant/dsl';
import { pbr } from './bases/pbr.js';
import { dye, type DyeOptions } from './effects/dye.js';
import { shine } from './effects/shine.js';
import { silk } from './effects/silk.js';

export interface CommercialMasterOptions extends Omit<MaterialDefinition, 'base' | 'effects'> {
  /** Default: `commercialMaster`. */
  readonly name?: string;
  readonly dye?: DyeOptions;
  /** Your own, which run after Shine. */
  readonly effects?: readonly Effect[];
}

/** The master material for costumes: PBR with three textures, then dye, silk and Shine from two mask textures. */
export function commercialMaster({
  name = 'commercialMaster',
  dye: dyeOptions,
  effects = [],
  ...rest
}: CommercialMasterOptions = {}): Shader {
  const base = pbr({
    baseColor: texture2d('baseColor', { colorSpace: 'srgb' }),
    normal: texture2d('normal', { neutral: [0.5, 0.5, 1, 1] }),
    orm: texture2d('orm', { neutral: [1, 0.8, 0, 1] }),
  });
  return material(name, { ...rest, base, effects: [dye(dyeOptions), silk(), shine(), ...effects] });
}

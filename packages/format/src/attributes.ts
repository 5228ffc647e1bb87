import type { LocatedValue, TextureBinding } from './manifest.js';

export const componentsOf = ({ type }: Pick<LocatedValue, 'type'>): number => Number(/^vec(\d)/.exec(type)?.[1] ?? 1);

export const scalarOf = ({ type }: Pick<LocatedValue, 'type'>): 'float' | 'sint' | 'uint' =>
  type.includes('f32') ? 'float' : type.includes('i32') ? 'sint' : 'uint';

/** What a read of the texture gives. */
export const scalarOfSamples = ({ sampleType }: Pick<TextureBinding, 'sampleType'>): 'f32' | 'i32' | 'u32' =>
  sampleType === 'sint' ? 'i32' : sampleType === 'uint' ? 'u32' : 'f32';

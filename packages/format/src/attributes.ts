import type { LocatedValue } from './manifest.js';

export const componentsOf = ({ type }: Pick<LocatedValue, 'type'>): number => Number(/^vec(\d)/.exec(type)?.[1] ?? 1);

export const scalarOf = ({ type }: Pick<LocatedValue, 'type'>): 'float' | 'sint' | 'uint' =>
  type.includes('f32') ? 'float' : type.includes('i32') ? 'sint' : 'uint';

import type { Drawn, Module } from '@mordant/ir';
import type { Language } from '../target.js';

/** `cross --to ts` writes the DSL. It is no target, since it makes no bundle. */
export const TYPESCRIPT: Language = {
  language: 'the DSL',
  lacks: [
    'precise',
    'pointSize',
    'pointCoord',
    'noperspective',
    'invariantVaryings',
    'centroid',
    'nonFiniteConstants',
    'twoSamplersOnOneTexture',
    'earlyTests',
  ],
};

export const loadTypeScriptPrinter = async (): Promise<(stages: Partial<Drawn<Module>>, name: string) => string> =>
  (await import('./module.js')).printTypeScript;

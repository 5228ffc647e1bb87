/** The languages in which functions are written alone, as a file that a hand-written shader includes. */

import { descriptorOf } from '../registry.js';
import type { Language } from '../target.js';
import type { IncludeInput, PrintedInclude } from './include.js';

export interface IncludeDescriptor extends Language {
  /** The first is the default. */
  readonly extensions: readonly string[];
  /** Whether its printer holds the transpose of each matrix, which a caller must not see. */
  readonly holdsTransposes?: boolean;
  readonly lacksLevelCounts?: boolean;
  load(): Promise<(input: IncludeInput) => PrintedInclude>;
}

const DESCRIPTORS = {
  hlsl: {
    language: 'HLSL',
    extensions: ['hlsl', 'hlsli', 'cginc', 'fxh', 'ush'],
    lacks: descriptorOf('hlsl').lacks,
    holdsTransposes: true,
    load: async () => (await import('./hlsl.js')).printHlslInclude,
  },
  glsl: {
    language: 'GLSL',
    extensions: ['glsl'],
    lacks: descriptorOf('glsl-es').lacks,
    lacksLevelCounts: true,
    load: async () => (await import('./glsl.js')).printGlslInclude,
  },
  wgsl: {
    language: 'WGSL',
    extensions: ['wgsl'],
    lacks: descriptorOf('wgsl').lacks,
    load: async () => (await import('./wgsl.js')).printWgslInclude,
  },
} satisfies Record<string, IncludeDescriptor>;

export type IncludeLanguage = keyof typeof DESCRIPTORS;

export const INCLUDE_LANGUAGES = Object.keys(DESCRIPTORS) as readonly IncludeLanguage[];

export const includeDescriptorOf = (language: IncludeLanguage): IncludeDescriptor => DESCRIPTORS[language];

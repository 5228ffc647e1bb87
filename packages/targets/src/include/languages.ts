/** The languages in which functions are written alone, as a file that a hand-written shader includes. */

import type { Diagnostic, Module, Signature, Texture, Traced } from '@mordant/ir';
import { descriptorOf } from '../registry.js';
import type { Language } from '../target.js';

/** A texture that a function reads. Its caller passes it, and for one that is sampled a sampler, after the arguments. */
export interface TextureParameter {
  readonly texture: Texture;
  readonly isSampled: boolean;
}

/** With a space, it is unlike the name of any other texture. */
export const samplerNameOf = ({ name }: Texture): string => `${name} sampler`;

export interface PublicFunction {
  readonly signature: Signature;
  readonly name: string;
  readonly textures: readonly TextureParameter[];
  /** A text that is the same exactly where the code is, in any file. */
  readonly identity: string;
}

export interface IncludeInput extends Traced {
  /** The file's name, without its extension. */
  readonly stem: string;
  /** It goes before the name of each public function and struct. */
  readonly prefix: string;
  /** Only functions. Those that read textures are public, and nothing calls them. */
  readonly module: Module;
  /** Sorted by name. */
  readonly exported: readonly PublicFunction[];
}

export interface PrintedInclude {
  readonly code: string;
  /** Of each public function. */
  readonly identifiers: readonly string[];
  /** Each is about the public function with that index. */
  readonly warnings: readonly (readonly [number, Diagnostic])[];
}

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

/** What goes into an include file's printer, and what comes out. */

import type { Diagnostic, Module, Signature, Texture, Traced } from '@mordant/ir';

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

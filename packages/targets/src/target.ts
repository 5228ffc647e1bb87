/** All that the rest of Mordant knows of a target. Each target's folder has one descriptor, and `registry.ts` lists them. */

import type { Manifest } from '@mordant/format';
import type { IrPass } from '@mordant/ir';
import type { Backend } from './backend.js';
import type { FeatureName } from './feature-table.js';
import type { Profile } from './profile.js';

export interface TargetDescriptor extends Language {
  readonly extension: string;
  /** Whether a build that names no targets includes it. */
  readonly isDefault: boolean;
  /** Whether its hosts may be written in C, so that its bundle has a header and `.params` files. */
  readonly hasNativeHosts: boolean;
  /** Its profiles by name. The first is the smallest, and the default. Each has all that those before it have. */
  readonly profiles: Readonly<Record<string, Profile>>;
  /** Absent where resources go by group and binding. */
  readonly slots?: SlotModel;
  /** Whether a post chain gets a variant with framebuffer fetch. Absent where the target has none. */
  readonly framebufferFetch?: 'by default' | 'on request';
  readonly foreign: ForeignRules;
  /** Further fields of its manifest. */
  readonly manifest?: Pick<Manifest, 'metal'>;
  /** Loads its rewrites and its printer. The result serves one build. */
  load(): Promise<Backend>;
}

export interface Language {
  /** Its name in messages. */
  readonly language: string;
  /** What none of its profiles has. */
  readonly lacks: readonly FeatureName[];
}

/** A kind of slot. */
export type SlotKind = 'textures' | 'samplers' | 'buffers';

export type StorageKind = 'readBuffers' | 'writableBuffers' | 'readTextures' | 'writableTextures';

/** A table that storage shares with other resources, or `writable`, which holds storage alone. */
export type StorageTable = 'buffers' | 'textures' | 'writable';

/** How a target with flat tables numbers its resources. */
export interface SlotModel {
  /** Whether each stage has its own tables. Either way a resource has one slot. */
  readonly scope: 'stage' | 'program';
  /** The tables that the target has. A size of `limit` means the profile's limit of that name. */
  readonly sizes: { readonly [Kind in SlotKind]?: number | 'limit' };
  /** The table that each kind of storage goes in. Absent where buffers and textures each have one for storage alone. */
  readonly storage?: Readonly<Record<StorageKind, StorageTable>>;
  /** The size of the table `writable`. */
  readonly writableSlots?: number;
  /** Whether vertex data takes slots in the vertex stage's table of buffers. */
  readonly holdsVertexData?: boolean;
  /** Whether the host binds one more buffer, with the sizes of the storage buffers that a stage measures. */
  readonly statesBufferSizes?: boolean;
  /** Whether the code declares its comparison samplers, so that no host binds them. */
  readonly declaresComparisons?: boolean;
  /** A slot as the code spells it. `cross` then says in a comment which binding each slot stands for. */
  spell?(table: SlotKind | StorageTable, slot: number): string;
}

/** How the target handles a shader in another language, whose host already exists. */
export interface ForeignRules {
  /** False where the target's half type forces half precision, so that it cannot stand for `mediump`. */
  readonly keepsMediump: boolean;
  /** Whether samples must be in uniform control flow. */
  readonly needsUniformSamples: boolean;
  /** They run before the shader is written as SPIR-V, so the report shows their results. */
  readonly rewrites?: readonly IrPass[];
  /** Whether two resources with one binding number are an error. */
  clashes(pair: SharedBinding): boolean;
}

export interface SharedBinding {
  readonly isSameGroup: boolean;
  /** The kinds are uniform blocks, textures with samplers, storage buffers and storage textures. */
  readonly isSameKind: boolean;
  readonly isStorage: boolean;
}

/** What instructions read and write. Each is identified by its object, never by its name. */

import type { ColorSpace, SamplerState, TextureDimension } from '@mordant/format';
import type { Site } from './diagnostics.js';
import type { StructType, Type } from './types.js';

/** A descriptor set and a binding in it. Absent until the compiler places the resource, unless an engine states it. */
export interface Placement {
  readonly group: number;
  readonly binding: number;
}

export interface LocalVariable {
  readonly space: 'local';
  /** The variable holds halves. Only a target's own rewrite sets this. */
  readonly relaxed?: boolean;
  readonly name: string;
  readonly type: Type;
}

export type KernelInput = 'globalId' | 'localId' | 'localIndex' | 'workgroupId' | 'workgroupCount';

export type BuiltinVariable =
  | 'position'
  | 'pointSize'
  | 'vertexIndex'
  | 'instanceIndex'
  | 'baseVertex'
  | 'baseInstance'
  | 'fragCoord'
  | 'pointCoord'
  | 'frontFacing'
  | 'fragDepth'
  | KernelInput;

export interface StageVariable {
  readonly space: 'input' | 'output';
  readonly name: string;
  readonly type: Type;
  /** A location, or the built-in that the variable is. */
  readonly slot: number | BuiltinVariable;
  readonly flat?: boolean;
  readonly invariant?: boolean;
  /** Interpolated on the screen, without perspective. Like the next, only a foreign shader has it. */
  readonly linear?: boolean;
  /** Interpolated within the part of the pixel that is covered. */
  readonly centroid?: boolean;
  /** On a colour output: it starts with the attachment's contents, by framebuffer fetch. */
  readonly fetched?: boolean;
}

export interface UniformBlock {
  readonly space: 'uniform';
  readonly name: string;
  readonly type: StructType;
  readonly placement?: Placement;
  /** The Metal buffer index and GL ES binding point, where an engine states one. */
  readonly slot?: number | undefined;
  /** Only a foreign shader has these. Outside Vulkan it is an ordinary block, at its placement. */
  readonly isPushConstant?: boolean;
  readonly site?: Site;
}

/** A uniform outside any block. Only a target's own rewrites make these. */
export interface LooseUniform {
  readonly space: 'loose';
  readonly name: string;
  readonly type: Type;
}

export type Variable = LocalVariable | StageVariable | UniformBlock | LooseUniform;

/** A texture that stands for a foreign shader's subpass input. It is only fetched from, at the fragment's own pixel. */
export interface SubpassInput {
  /** Its position among the subpass's input attachments. */
  readonly index: number;
  /** The colour attachment that the author says it is, or that it is none. SPIR-V does not carry this. */
  readonly attachment?: number | 'texture' | undefined;
}

export interface Texture {
  readonly name: string;
  readonly dimension: TextureDimension;
  readonly depth: boolean;
  /** What an integer texture holds. Any other gives floats. */
  readonly scalar?: 'i32' | 'u32';
  readonly subpass?: SubpassInput;
  readonly placement?: Placement;
  /** These three fields are only for the host. SPIR-V does not carry them. */
  readonly colorSpace?: ColorSpace;
  readonly neutral?: readonly number[];
  readonly site?: Site;
}

export interface Sampler {
  readonly name: string;
  readonly placement?: Placement;
  /** This is only for the host. SPIR-V does not carry it. */
  readonly state?: SamplerState;
}

export const isReadOnly = (variable: Variable): boolean => variable.space !== 'local' && variable.space !== 'output';

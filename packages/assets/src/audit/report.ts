/** The shape of `mordant assets audit --json`. Its schema is generated from these types. */

import type { AssetBudget, Diagnostic } from '@mordant/ir';

export const AUDIT_FORMAT_VERSION = 1;

export interface AuditReport {
  readonly formatVersion: number;
  /** The version of Mordant that wrote the audit. An audit from 0.1.0 has none. */
  readonly mordantVersion?: string;
  readonly ok: boolean;
  readonly textures: readonly TextureAudit[];
  /** The memory of all the textures, in bytes. */
  readonly memory: Memory;
  /** Absent where nothing says how many samples a pixel takes. */
  readonly bandwidth?: TextureBandwidth;
  /** Present for a glTF. */
  readonly geometry?: Geometry;
  readonly budget: AssetBudget;
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

export interface Memory {
  readonly asIs: number;
  /** The bytes in the advised format and size, with mipmaps. Zero for a duplicate. */
  readonly advised: number;
  /** The same in ETC2, for GPUs that lack ASTC. */
  readonly fallback: number;
}

export interface TextureAudit {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly kind: 'scene' | 'interface' | 'probe';
  /** The material's texture that it stands for. */
  readonly boundTo?: string;
  readonly format: string;
  readonly advisedFormat: string;
  readonly memory: Memory;
  /** Letters of `rgba`. Null where the pixels are compressed, or where nothing says what is read. */
  readonly constantChannels: string | null;
  readonly unreadChannels: string | null;
  readonly duplicateOf?: string;
}

export interface Screen {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** The memory bus, in GB/s. */
  readonly bus: number;
}

export interface TextureBandwidth {
  readonly screen: Screen;
  readonly samples: number;
  readonly texelsPerSample: number;
  /** An estimate, in bytes per frame. */
  readonly asIs: number;
  readonly advised: number;
}

export interface Geometry {
  readonly drawCalls: number;
  readonly triangles: number;
  /** The share of the area that is double-sided, from 0 to 1. */
  readonly doubleSidedShare: number;
  readonly zeroNormals: number;
  readonly zeroTangents: number;
}

import type { StorageFormat, TextureDimension } from '@mordant/format';

/** Whether it is read by direction. */
export const isCube = (dimension: TextureDimension): boolean => dimension === 'cube' || dimension === 'cube-array';

/** Whether a read takes a layer. */
export const isLayered = (dimension: TextureDimension): boolean =>
  dimension === '2d-array' || dimension === 'cube-array';

/** What a shader sees of a texel of each format, and the number and width of the channels that are stored. */
export const STORAGE_FORMATS = {
  rgba8unorm: { scalar: 'f32', channels: 4, bits: 8 },
  rgba8snorm: { scalar: 'f32', channels: 4, bits: 8 },
  rgba16float: { scalar: 'f32', channels: 4, bits: 16 },
  rgba32float: { scalar: 'f32', channels: 4, bits: 32 },
  r32float: { scalar: 'f32', channels: 1, bits: 32 },
  r32uint: { scalar: 'u32', channels: 1, bits: 32 },
  r32sint: { scalar: 'i32', channels: 1, bits: 32 },
  rgba8uint: { scalar: 'u32', channels: 4, bits: 8 },
  rgba8sint: { scalar: 'i32', channels: 4, bits: 8 },
  rgba16uint: { scalar: 'u32', channels: 4, bits: 16 },
  rgba16sint: { scalar: 'i32', channels: 4, bits: 16 },
  rgba32uint: { scalar: 'u32', channels: 4, bits: 32 },
  rgba32sint: { scalar: 'i32', channels: 4, bits: 32 },
} as const satisfies Record<StorageFormat, unknown>;

/** WebGPU, GL ES, Metal and Direct3D 11 all let one binding be read and written only if it has one 32-bit channel. */
export const canReadAndWrite = (format: StorageFormat): boolean => STORAGE_FORMATS[format].channels === 1;

/** The kind of a texture. */
export type TextureDimension = '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';
/** How a texture's colours are encoded. */
export type ColorSpace = 'srgb' | 'linear';

/** The formats that a kernel can read or write on every target, by WebGPU's names. */
export type StorageFormat =
  | 'rgba8unorm'
  | 'rgba8snorm'
  | 'rgba16float'
  | 'rgba32float'
  | 'r32float'
  | 'r32uint'
  | 'r32sint'
  | 'rgba8uint'
  | 'rgba8sint'
  | 'rgba16uint'
  | 'rgba16sint'
  | 'rgba32uint'
  | 'rgba32sint';

/** What a kernel may do with a storage texture. */
export type StorageAccess = 'write' | 'read' | 'read-write';

/** The kind of a texture. */
export type TextureDimension = '2d' | '2d-array' | 'cube' | '3d';
/** How a texture's colours are encoded. */
export type ColorSpace = 'srgb' | 'linear';

/** The formats that a kernel can write on every target, by WebGPU's names. */
export type StorageFormat = 'rgba8unorm' | 'rgba8snorm' | 'rgba16float' | 'rgba32float' | 'r32float';

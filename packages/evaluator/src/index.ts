export * from './pipeline/draw.js';
export * from './pipeline/framebuffer.js';
export * from './pipeline/rasteriser.js';
export * from './pipeline/vertices.js';
export * from './plain-values.js';
export * from './quad.js';
export * from './resources.js';
export type { ImageData } from './textures/image.js';

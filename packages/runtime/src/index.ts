/** What needs no browser. `web.ts` adds the rest of `mordant/runtime`. */

export { encodeTexels } from './bake/encode.js';
export * from './bake/manifest.js';
export * from './bits.js';
export { cellCountOf, plainColor, toCells } from './cells.js';
export * from './compiled-shader.js';
export { countVertices, SCREEN, type Mesh } from './drawing/mesh.js';
export * from './host-block.js';
export * from './hot-update.js';
export * from './manifest.js';
export * from './pack.js';
export * from './packing.js';
export * from './parameter-values.js';
export * from './parameters.js';
export * from './post/plan.js';
export * from './presets.js';
export * from './scalar-operations.js';
export type * from './state.js';
export * from './three-release.js';
export { findNamed } from './value-path.js';

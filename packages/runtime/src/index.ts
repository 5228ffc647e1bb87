export * from './manifest.js';
export * from './pack.js';
export * from './packing.js';
export * from './parameters.js';
export type * from './state.js';

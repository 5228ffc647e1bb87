export * from './bits.js';
export * from './manifest.js';
export * from './pack.js';
export * from './packing.js';
export * from './parameters.js';
export * from './scalar-operations.js';
export type * from './state.js';

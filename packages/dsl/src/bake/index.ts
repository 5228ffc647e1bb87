export { bake, type BakeDefinition } from './bake.js';
export type { Bake } from './baked.js';
export * from './lookup-table.js';
export type { BakeInputs } from './on-cpu.js';
export type { TableInput } from './table-axes.js';
export type { BakeTexel } from './texel.js';

export * from './public.js';
export type { Evaluable } from './evaluable.js';
export { importHooks } from './import-hooks.js';
export type { Writer } from './javascript/state.js';

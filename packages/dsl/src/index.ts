export * from './public.js';
export { importHooks } from './import-hooks.js';
export type { Writer } from './javascript/state.js';
export { functionsExportedBy, HEADING, type ExportedFunction, type Heading } from './function-alone.js';

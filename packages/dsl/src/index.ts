export * from './public.js';
export { importHooks } from './import-hooks.js';
export type { Writer } from './javascript/state.js';
export {
  functionsExportedBy,
  IMPORTED_HEADING,
  type ExportedFunction,
  type ImportedHeading,
} from './function-alone.js';

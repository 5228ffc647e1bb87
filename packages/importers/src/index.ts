export type { Language } from './library/language.js';
export type { Declaration, ImportedFn, Library } from './library/library.js';
export type { PreprocessorOptions } from './text/preprocess.js';

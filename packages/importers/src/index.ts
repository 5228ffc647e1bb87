import { compileFunctions } from './glsl/functions.js';
import { languageOf, type Language } from './library/language.js';

export { importShaders, type ShaderOptions } from './foreign-shader.js';
export type { Language } from './library/language.js';
export type { Declaration, ImportedFn, Library } from './library/library.js';
export type { PreprocessorOptions } from './text/preprocess.js';

/** Functions in GLSL, of any version. */
export const glsl: Language = languageOf(compileFunctions);

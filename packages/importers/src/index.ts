import { compileFunctions } from './glsl/functions.js';
import { compileHlsl } from './hlsl/compile.js';
import { languageOf, type Language } from './library/language.js';

export { importShaders, type ShaderOptions } from './foreign-shader.js';
export { declareFile, LIBRARY_EXTENSIONS, type DeclareOptions } from './declare-file.js';
export type { Language } from './library/language.js';
export type { Declaration, ImportedFn, Library } from './library/library.js';
export { math, type Formula, type Interpolated } from './math.js';
export type { PreprocessorOptions } from './text/preprocess.js';

export const hlsl: Language = languageOf(compileHlsl);

/** Functions in GLSL, of any version. */
export const glsl: Language = languageOf(compileFunctions);

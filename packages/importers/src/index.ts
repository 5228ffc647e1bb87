/**
 * Imports functions and shaders that are written in HLSL, GLSL, WGSL or SPIR-V.
 * @module mordant/import
 */

export type { ForeignShader } from '@mordant/ir';
export { declareFile, LIBRARY_EXTENSIONS, type DeclareOptions } from './declare-file.js';
export { importShaders, type ShaderOptions } from './foreign-shader.js';
export { glsl, hlsl } from './languages.js';
export type { GeneratedModule } from './library/generate.js';
export type { Language } from './library/language.js';
export type { Declaration, ImportedFn, Library } from './library/library.js';
export { math, type Formula, type Interpolated } from './math.js';
export type { PreprocessorOptions } from './text/preprocess.js';

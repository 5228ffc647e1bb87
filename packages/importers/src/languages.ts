import { compileFunctions } from './glsl/functions.js';
import { compileHlsl } from './hlsl/compile.js';
import { languageOf, type Language } from './library/language.js';

/** Imports functions that are written in HLSL. */
export const hlsl: Language = languageOf(compileHlsl);

/** Imports functions that are written in GLSL, of any version. */
export const glsl: Language = languageOf(compileFunctions);

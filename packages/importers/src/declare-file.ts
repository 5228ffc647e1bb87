import { extname, relative, resolve, sep } from 'node:path';
import { compileFunctions } from './glsl/functions.js';
import { compileHlsl } from './hlsl/compile.js';
import { writeModule, type GeneratedModule } from './library/generate.js';
import type { Compile } from './library/language.js';
import type { PreprocessorOptions } from './text/preprocess.js';
import { fault, readSource } from './text/source.js';

/** `tag` is the name under which `mordant/import` exports it. */
const LANGUAGES: readonly { tag: string; extensions: readonly string[]; compile: Compile }[] = [
  { tag: 'hlsl', extensions: ['.hlsl', '.hlsli', '.cginc', '.fxh', '.fx', '.ush'], compile: compileHlsl },
  { tag: 'glsl', extensions: ['.glsl'], compile: compileFunctions },
];

/** The file extensions that `declareFile` takes. */
export const LIBRARY_EXTENSIONS = LANGUAGES.flatMap(({ extensions }) => extensions);

/** The options of `declareFile`. */
export interface DeclareOptions extends PreprocessorOptions {
  /** The folder that the module will be written to, since its paths are relative to that. */
  readonly folder: string;
}

/** Writes the declarations of a file's functions. Undefined if its extension is that of no language. */
export function declareFile(file: string, options: DeclareOptions): GeneratedModule | undefined {
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extname(file).toLowerCase()));
  if (!language) return undefined;
  const source =
    readSource(resolve(file)) ?? fault('missing-file', `There is no file ${file}.`, undefined, 'Check its name.');
  const { folder, defines = {}, includePaths = [] } = options;
  const fromModule = (path: string): string => relative(folder, path).split(sep).join('/') || '.';
  const frontEnd = language.compile(source, { defines, includePaths: includePaths.map((path) => resolve(path)) });
  return writeModule(frontEnd, language.tag, fromModule(file), { defines, includePaths: includePaths.map(fromModule) });
}

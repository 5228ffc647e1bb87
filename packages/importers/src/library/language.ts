/** The ways to hand over source text: a tagged template, a file or a string. */

import { dirname, resolve } from 'node:path';
import { checkKeys, checkList, importHooks } from '@mordant/dsl';
import type { SourcePosition } from '@mordant/ir';
import type { PreprocessorOptions } from '../text/preprocess.js';
import { fault, readSource, type Source } from '../text/source.js';
import { templateSource } from '../text/template.js';
import type { FrontEnd } from './front-end.js';
import { libraryOf, type Library } from './library.js';

export type Compile = (source: Source, options: PreprocessorOptions) => FrontEnd;

/**
 * A tag for source in one language, with other ways to give that source. Paths are relative to the module that gives
 * them.
 */
export interface Language {
  /** Interpolated numbers and booleans become literals. */
  (text: TemplateStringsArray, ...values: readonly (number | boolean)[]): Library;
  file(path: string, options?: PreprocessorOptions): Library;
  /** For source that is made or loaded by other code. Errors in it name `name` as their file. */
  source(text: string, options?: PreprocessorOptions & { readonly name?: string }): Library;
}

export const callerPosition = (): SourcePosition =>
  importHooks.captureSite().position() ?? { file: resolve('module'), line: 1, column: 1 };

/** The raw parts of a template, for a tag that may have been called as a function. */
export const partsOfTemplate = (text: TemplateStringsArray, fix: string): readonly string[] =>
  text?.raw ?? importHooks.fail('bad-option', 'This is a tag for a template, not a function.', fix);

function literalOf(value: unknown): string {
  if (typeof value === 'boolean' || Number.isFinite(value)) return Number(value) < 0 ? `(${value})` : String(value);
  const message = `Only a number or a boolean can be interpolated here, not ${importHooks.describe(value)}.`;
  return importHooks.fail('not-a-value', message, 'Pass shader values as arguments, and share source with `#include`.');
}

export function languageOf(compile: Compile): Language {
  function open(source: Source, { defines, includePaths = [] }: PreprocessorOptions, folder: string): Library {
    const paths = checkList('`includePaths`', includePaths).map((path) => resolve(folder, path));
    return libraryOf(compile(source, { defines, includePaths: paths }));
  }

  const template = (text: TemplateStringsArray, ...values: readonly unknown[]): Library => {
    const parts = partsOfTemplate(text, 'For a string, use `.source(text)`.');
    return open(templateSource(parts, values.map(literalOf), callerPosition()), {}, '');
  };

  return Object.assign(template, {
    file(path: string, options: PreprocessorOptions = {}): Library {
      checkKeys('`file`', options, ['defines', 'includePaths']);
      const caller = callerPosition();
      const source =
        readSource(resolve(dirname(caller.file), path), caller) ??
        fault('missing-file', `There is no file ${path}.`, caller, 'Give its path from the folder of this module.');
      return open(source, options, dirname(caller.file));
    },
    source(text: string, options: PreprocessorOptions & { readonly name?: string } = {}): Library {
      checkKeys('`source`', options, ['defines', 'includePaths', 'name']);
      const folder = dirname(callerPosition().file);
      return open(
        { text, start: { file: resolve(folder, options.name ?? 'source'), line: 1, column: 1 } },
        options,
        folder,
      );
    },
  });
}

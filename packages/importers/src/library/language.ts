/** The ways to hand over source text: a tagged template, a file or a string. */

import { dirname, resolve } from 'node:path';
import { checkKeys, checkList, importHooks } from '@mordant/dsl';
import type { SourcePosition } from '@mordant/ir';
import type { PreprocessorOptions } from '../text/preprocess.js';
import { fault, readSource, type Source } from '../text/source.js';
import type { FrontEnd } from './front-end.js';
import { libraryOf, type Library } from './library.js';

export type Compile = (source: Source, options: PreprocessorOptions) => FrontEnd;

/** Paths are relative to the module that gives them. */
export interface Language {
  /** Interpolated numbers and booleans become literals. */
  (text: TemplateStringsArray, ...values: readonly (number | boolean)[]): Library;
  file(path: string, options?: PreprocessorOptions): Library;
  /** For source that is made or loaded by other code. Errors in it name `name` as their file. */
  source(text: string, options?: PreprocessorOptions & { readonly name?: string }): Library;
}

export const callerPosition = (): SourcePosition =>
  importHooks.captureSite().position() ?? { file: resolve('module'), line: 1, column: 1 };

/** Where the text of the template that is being called starts. A stack frame points at its backtick. */
export function templateStart(): SourcePosition {
  const caller = callerPosition();
  return { ...caller, column: caller.column + 1 };
}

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

  const template = ({ raw }: TemplateStringsArray, ...values: readonly unknown[]): Library => {
    if (!raw)
      importHooks.fail(
        'bad-option',
        'This is a tag for a template, not a function.',
        'For a string, use `.source(text)`.',
      );
    return open({ text: String.raw({ raw }, ...values.map(literalOf)), start: templateStart() }, {}, '');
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

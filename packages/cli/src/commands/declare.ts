import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { declareFile, LIBRARY_EXTENSIONS } from '@mordant/importers';
import { headedFile } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { parseDefines } from '@mordant/project/load/defines';
import { UsageError } from '@mordant/project/usage-error';
import { runAndPrintDiagnostics } from './faults.js';

export interface DeclareOptions {
  readonly out?: string;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
}

export async function declare(file: string, { out, define = [], include = [] }: DeclareOptions): Promise<number> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new UsageError(`There is no file ${file}.`);
  const missing = include.find((folder) => !statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing !== undefined) throw new UsageError(`There is no folder ${missing}.`);
  if (out !== undefined && !/\.[cm]?[jt]s$/i.test(out))
    throw new UsageError(`--out must name a module, such as library.ts, not ${out}.`);
  const defines = parseDefines(define);
  return runAndPrintDiagnostics(async (warnings) => {
    const generated = declareFile(file, { folder: dirname(out ?? '.'), defines, includePaths: include });
    if (!generated) throw new UsageError(`The name of ${file} must end in one of ${LIBRARY_EXTENSIONS.join(', ')}.`);
    const { text, exported } = generated;
    const message = `${file} has no function that can be imported.`;
    if (exported === 0)
      return [
        ...generated.warnings,
        { code: 'unknown-name', message, fix: 'Check the file, and the macros that it needs.' },
      ];
    if (out === undefined) process.stdout.write(text);
    else await writeFiles(headedFile(out, text));
    warnings.push(...generated.warnings);
    return [];
  });
}

/** `export --to hlsl`, `glsl` or `wgsl`: an include file for each module that exports functions. */

import { statSync } from 'node:fs';
import { extname, parse } from 'node:path';
import { compileInclude } from '@mordant/compiler';
import { functionsExportedBy } from '@mordant/dsl';
import { isShader, type Diagnostic } from '@mordant/ir';
import { findConfig, type ConfigOption } from '@mordant/project/config/find-config';
import { OwnConfigs } from '@mordant/project/config/own-configs';
import { displayPath } from '@mordant/project/display-path';
import { ExportOutput } from '@mordant/project/exports/export-output';
import { textFile } from '@mordant/project/files/signatures';
import { writeFiles, writeTogether } from '@mordant/project/files/write-files';
import { inputsOf } from '@mordant/project/job/job';
import { findModules } from '@mordant/project/load/find-modules';
import { importModules } from '@mordant/project/load/load-shaders';
import { UsageError } from '@mordant/project/usage-error';
import { printable } from '@mordant/report/text';
import { INCLUDE_LANGUAGES, includeDescriptorOf, type IncludeLanguage } from '@mordant/targets';
import { runAndPrintDiagnostics } from '../commands/faults.js';
import { describeChanges } from './summary.js';

interface Options extends ConfigOption {
  readonly to: IncludeLanguage;
  readonly out?: string;
  readonly prefix?: string;
  readonly dump?: boolean;
}

interface Source {
  readonly file: string;
  readonly exports: object;
}

export async function exportFunctions(
  paths: readonly string[],
  options: Options,
  beforeWriting?: () => void,
): Promise<number> {
  const { to, out, prefix } = options;
  if (prefix !== undefined && !/^[A-Za-z](?:_?[A-Za-z\d])*_?$/.test(prefix))
    throw new UsageError('--prefix must start with a letter, and hold only letters, digits and single underscores.');
  const isFolder = out !== undefined && !namesFile(out, to);
  const config = await findConfig(paths, options);
  const inputs = inputsOf(paths, config);
  return runAndPrintDiagnostics(async (warnings) => {
    const files = await findModules(inputs, await new OwnConfigs(config, inputs).excluded(inputs));
    const all = (await importModules(files)).map((exports, index) => ({ file: files[index]!, exports }));
    const sources = all.filter(({ exports }) => functionsExportedBy(exports).length > 0);
    if (sources.length === 0) refuseEmpty(inputs, all);
    if (sources.length > 1 && !isFolder)
      throw new UsageError(
        `${sources.length} modules export functions, and each gets a file. Name a folder with --out.`,
      );
    const includes = [];
    for (const source of sources) includes.push(await includeOf(source, options, warnings));
    beforeWriting?.();
    if (isFolder) {
      const output = new ExportOutput(out, {
        target: to,
        files: includes,
        modules: new Map(files.map((file) => [file, []])),
      });
      await writeTogether(output);
      warnings.push(...output.changes.warnings);
      process.stdout.write(describeChanges(output, out));
    } else if (out === undefined) process.stdout.write(includes[0]!.contents);
    else {
      await writeFiles(textFile(out, includes[0]!.contents));
      process.stdout.write(printable(`Wrote ${out}\n`));
    }
    return [];
  });
}

function namesFile(out: string, to: IncludeLanguage): boolean {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory()) return false;
  const extension = extname(out).slice(1).toLowerCase();
  const language = INCLUDE_LANGUAGES.find((one) => includeDescriptorOf(one).extensions.includes(extension));
  if (language && language !== to) throw new UsageError(`${out} is named for ${language}, but --to is ${to}.`);
  return language !== undefined;
}

const fileNameOf = (file: string, to: IncludeLanguage): string =>
  `${parse(file).name}.${includeDescriptorOf(to).extensions[0]}`;

async function includeOf({ file, exports }: Source, { to, prefix, dump }: Options, warnings: Diagnostic[]) {
  const include = await compileInclude(functionsExportedBy(exports), {
    language: to,
    stem: parse(file).name,
    prefix,
    instrumented: true,
    dump: dump ? (title, text) => process.stderr.write(`// ${title}\n${text}\n\n`) : undefined,
  });
  warnings.push(...include.warnings);
  const plain = plainFunctionsOf(exports);
  if (plain.length > 0)
    warnings.push({
      code: 'unsupported',
      message: `${displayPath(file)} also exports plain JavaScript, which is left out: ${plain.join(', ')}.`,
      fix: WRAP_IT,
    });
  return { path: fileNameOf(file, to), contents: include.code, sources: [file] };
}

const WRAP_IT = 'A JavaScript function states no types. To export one, call it from the `body` of a `fn`.';

/** A `fn` and a type are functions too, but each has a symbol that says so. */
const plainFunctionsOf = (exports: object): string[] =>
  Object.entries(exports).flatMap(([name, value]) =>
    typeof value === 'function' && Object.getOwnPropertySymbols(value).length === 0 ? `\`${name}\`` : [],
  );

function refuseEmpty(inputs: readonly string[], all: readonly Source[]): never {
  const plain = all.flatMap(({ exports }) => plainFunctionsOf(exports));
  const hasShaders = all.some(({ exports }) => Object.values(exports).flat().some(isShader));
  const advice = hasShaders
    ? 'For whole shaders, use `mordant build`, or name an engine with --to.'
    : plain.length > 0
      ? `It has ${plain.join(', ')}. ${WRAP_IT}`
      : 'Export what `fn` returns.';
  throw new UsageError(`No \`fn\` is exported from ${inputs.join(', ')}. ${advice}`);
}

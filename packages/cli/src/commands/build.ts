import {
  analyse,
  compile,
  REPORT_FORMAT_VERSION,
  type CompileOptions,
  type Report,
  type Target,
} from '@mordant/compiler';
import { ShaderError } from '@mordant/ir';
import { loadShaders } from '../load/load-shaders.js';
import { LockedShaders, type LockOptions } from '../lock/locked-shaders.js';
import { Progress } from '../output/progress.js';
import { renderReport } from '../output/table.js';
import { displayPath, painterFor, printable } from '../output/text.js';
import { writeBundles } from '../output/write-bundles.js';
import { tuneWebAssembly } from '../tune-engine.js';
import { conclude } from './faults.js';

interface CommonOptions extends LockOptions {
  readonly target?: readonly Target[];
  readonly hoist: boolean;
  readonly dump?: boolean;
  readonly cache: boolean;
  readonly cacheDir?: string;
}

export async function build(
  paths: readonly string[],
  options: CommonOptions & { readonly out: string },
): Promise<number> {
  let written = '';
  const result = await withShaders(paths, options, async (locked, compileOptions) => {
    const { report: outcome, bundles } = await compile(locked.shaders, compileOptions);
    if (!outcome.ok) return outcome;
    // The lock goes first, so that no bundle has a channel map which is not on record.
    const recorded = (await locked.record()).map((file) => `Recorded new masks in ${displayPath(file)}; commit it.\n`);
    writeBundles(options.out, bundles);
    written = printable(`\n${recorded.join('')}Wrote ${Object.keys(bundles).join(', ')} to ${options.out}\n`);
    return outcome;
  });
  process.stdout.write(renderReport(result, painterFor(process.stdout)) + written);
  return conclude(result.diagnostics, result.warnings);
}

export async function report(
  paths: readonly string[],
  options: CommonOptions & { readonly json?: boolean },
): Promise<number> {
  const result = await withShaders(paths, options, async ({ shaders }, compileOptions) =>
    analyse(shaders, compileOptions),
  );
  process.stdout.write(options.json ? toJson(result) : renderReport(result, painterFor(process.stdout)));
  return conclude(result.diagnostics, result.warnings);
}

type Work = (shaders: LockedShaders, options: CompileOptions) => Promise<Report>;

/** A module that fails to load gives a report like any other fault. */
async function withShaders(paths: readonly string[], options: CommonOptions, work: Work): Promise<Report> {
  const { target, hoist, dump } = options;
  const cache = options.cache ? (await import('../cache/open-cache.js')).openCache(options.cacheDir) : undefined;
  const progress = new Progress(process.stderr);
  try {
    const shaders = new LockedShaders(await loadShaders(paths), options);
    tuneWebAssembly();
    return await work(shaders, {
      targets: target,
      guarded: true,
      hoist,
      cache,
      dump: dump ? (title, text) => process.stderr.write(`// ${title}\n${text}\n\n`) : undefined,
      onProgress: dump ? undefined : (done, total) => progress.update(done, total),
    });
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return {
      formatVersion: REPORT_FORMAT_VERSION,
      ok: false,
      shaders: [],
      diagnostics: error.diagnostics,
      warnings: [],
    };
  } finally {
    progress.clear();
    cache?.trim();
  }
}

/** Paths are relative, so that reports from two machines can be compared. */
function toJson(result: Report): string {
  return `${JSON.stringify(result, (key, value: unknown) => (key === 'file' && typeof value === 'string' ? displayPath(value) : value), 2)}\n`;
}

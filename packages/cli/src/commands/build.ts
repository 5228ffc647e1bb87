import { compile, type Config } from '@mordant/compiler';
import type { Bundle } from '@mordant/export';
import { findConfig } from '@mordant/project/config/find-config';
import { displayPath } from '@mordant/project/display-path';
import { bundleOutputs } from '@mordant/project/files/write-bundles';
import { runJob, type JobOptions } from '@mordant/project/job/job';
import { refuseMovesIn } from '@mordant/project/lock/moved-masks';
import { UsageError } from '@mordant/project/usage-error';
import { outline } from '@mordant/report/outline';
import { renderForTerminal } from '@mordant/report/terminal';
import { painterFor, printable } from '@mordant/report/text';
import { printDiagnostics } from './faults.js';

interface BuildOptions extends JobOptions {
  readonly out?: string;
  readonly lint?: boolean;
  readonly metallib?: boolean;
  readonly sdk?: readonly string[];
}

const NEEDS_MSL = '--metallib compiles the msl bundle, which this build leaves out. Add --target msl.';

export async function build(
  paths: readonly string[],
  options: BuildOptions,
  beforeWriting?: () => void,
): Promise<number> {
  const config = await findConfig(paths, options);
  const out = options.out ?? (config.out && (displayPath(config.out) || '.'));
  if (!out) throw new UsageError('Name the output folder, with --out or as `out` in mordant.config.ts.');
  const addLibraries = await metalStep(options, config);
  let written = '';
  const result = await runJob(paths, options, config, async (locked, compileOptions) => {
    const { report, bundles } = await compile(locked.shaders, { ...compileOptions, lint: options.lint });
    if (!report.ok) return report;
    if (addLibraries && !bundles.msl) throw new UsageError(NEEDS_MSL);
    beforeWriting?.();
    const finished = addLibraries ? { ...bundles, msl: await addLibraries(bundles.msl!) } : bundles;
    const checkMasks = (): void => refuseMovesIn(locked, out, Object.keys(bundles));
    const lockFiles = await locked.record(bundleOutputs(out, finished), checkMasks);
    const recorded = lockFiles.map((file) => `Recorded new masks in ${displayPath(file)}; commit it.\n`);
    const products = [
      ...Object.keys(bundles),
      ...Object.values(finished.msl?.manifest.metal?.libraries ?? {}).map((file) => `msl/${file}`),
    ];
    written = printable(`\n${recorded.join('')}Wrote ${products.join(', ')} to ${out}\n`);
    return report;
  });
  process.stdout.write(renderForTerminal(outline(result), painterFor(process.stdout)) + written);
  return printDiagnostics(result.diagnostics, result.warnings);
}

/** Looks for Apple's tools now, so that nobody waits for a build that cannot finish. */
async function metalStep(
  { metallib, sdk, target }: BuildOptions,
  config: Config,
): Promise<((bundle: Bundle) => Promise<Bundle>) | undefined> {
  if (sdk && !metallib) throw new UsageError('--sdk chooses what --metallib compiles for. Add --metallib.');
  if (!metallib) return undefined;
  if ((target ?? config.targets)?.includes('msl') === false) throw new UsageError(NEEDS_MSL);
  return (await import('../metal/libraries.js')).prepareLibraries(sdk ?? ['iphoneos']);
}

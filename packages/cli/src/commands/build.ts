import { compile } from '@mordant/compiler';
import { findConfig } from '../config/find-config.js';
import { displayPath, painterFor, printable } from '../output/text.js';
import { writeBundles } from '../output/write-bundles.js';
import { outline } from '../report/outline.js';
import { renderForTerminal } from '../report/terminal.js';
import { UsageError } from '../usage-error.js';
import { conclude } from './faults.js';
import { runJob, type JobOptions } from './job.js';

interface BuildOptions extends JobOptions {
  readonly out?: string;
  readonly lint?: boolean;
}

export async function build(paths: readonly string[], options: BuildOptions): Promise<number> {
  const config = await findConfig(paths, options);
  const out = options.out ?? (config.out && (displayPath(config.out) || '.'));
  if (!out) throw new UsageError('Say where the bundles go, with --out or as `out` in mordant.config.ts.');
  let written = '';
  const result = await runJob(paths, options, config, async (locked, compileOptions) => {
    const { report, bundles } = await compile(locked.shaders, { ...compileOptions, lint: options.lint });
    if (!report.ok) return report;
    // The lock goes first, so that no bundle has a channel map which is not on record.
    const recorded = (await locked.record()).map((file) => `Recorded new masks in ${displayPath(file)}; commit it.\n`);
    writeBundles(out, bundles);
    written = printable(`\n${recorded.join('')}Wrote ${Object.keys(bundles).join(', ')} to ${out}\n`);
    return report;
  });
  process.stdout.write(renderForTerminal(outline(result), painterFor(process.stdout)) + written);
  return conclude(result.diagnostics, result.warnings);
}

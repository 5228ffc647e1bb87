import { analyse, compareWithBaseline, inspect, REPORT_HEAD, type Compilation } from '@mordant/compiler';
import { findConfig } from '../config/find-config.js';
import { destinationOf } from '../files/write-files.js';
import { checkPresets, findPresets } from '../gate/check-presets.js';
import { parseTolerance, readBaseline } from '../gate/read-baseline.js';
import type { ForeignOptions } from '../load/foreign.js';
import { noteInput } from '../load/inputs.js';
import { chooseForm, publish, type FormOptions } from '../report/forms.js';
import { renderPage } from '../report/html/page.js';
import { renderMarkdown } from '../report/markdown.js';
import { outline } from '../report/outline.js';
import { UsageError } from '../usage-error.js';
import { conclude } from './faults.js';
import { runJob, type JobOptions } from './job.js';

interface ReportOptions extends JobOptions, ForeignOptions, FormOptions {
  readonly baseline?: string;
  readonly tolerance?: readonly string[];
  readonly presets?: string;
}

export async function report(paths: readonly string[], options: ReportOptions): Promise<number> {
  const { html, presets } = options;
  const form = chooseForm(options);
  if (options.tolerance && options.baseline === undefined) throw new UsageError('--tolerance needs --baseline.');
  const config = await findConfig(paths, options);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const renews = form === 'json' && isOutTheBaseline(options);
  if (options.baseline !== undefined && !renews) noteInput(options.baseline);
  const tolerance = { ...config.tolerance, ...parseTolerance(options.tolerance ?? []) };
  const presetFiles = presets === undefined ? [] : findPresets(presets);

  let compiled: Compilation | undefined;
  const result = await runJob(paths, { ...options, foreign: options }, config, async ({ shaders }, given) => {
    const compileOptions = { ...given, costs: true, lint: true };
    compiled =
      html === undefined
        ? { report: analyse(shaders, compileOptions), bundles: {} }
        : await inspect(shaders, compileOptions);
    const compared = baseline ? compareWithBaseline(compiled.report, baseline, tolerance) : compiled.report;
    if (presets === undefined) return compared;
    const checked = checkPresets(presets, presetFiles, shaders);
    const diagnostics = [...compared.diagnostics, ...checked.diagnostics];
    return { ...compared, ok: diagnostics.length === 0, diagnostics, presets: checked.presets };
  });

  // A run that fails must not become the baseline, or the next one would pass.
  const keepsBaseline = renews && !result.ok;
  await publish(keepsBaseline ? { html } : options, {
    json: { ...REPORT_HEAD, ...(renews ? compiled?.report : result) },
    listKey: 'shaders',
    markdown: () => renderMarkdown(result),
    page: () => renderPage(result, compiled?.bundles ?? {}),
    tables: () => outline(result),
  });
  const status = await conclude(result.diagnostics, result.warnings);
  if (keepsBaseline)
    process.stderr.write(`\n${options.out} is left as it was. To accept these changes, leave out --baseline.\n`);
  return status;
}

const isOutTheBaseline = ({ out, baseline }: ReportOptions): boolean =>
  out !== undefined && baseline !== undefined && destinationOf(out) === destinationOf(baseline);

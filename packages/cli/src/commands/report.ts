import { analyse, compareWithBaseline, inspect, type Compilation } from '@mordant/compiler';
import { findConfig } from '../config/find-config.js';
import { checkPresets, findPresets } from '../gate/check-presets.js';
import { parseTolerance, readBaseline } from '../gate/read-baseline.js';
import type { ForeignOptions } from '../load/foreign.js';
import { painterFor } from '../output/text.js';
import { checkPageName, toJson, writePage } from '../report/forms.js';
import { renderPage } from '../report/html/page.js';
import { renderMarkdown } from '../report/markdown.js';
import { outline } from '../report/outline.js';
import { renderForTerminal } from '../report/terminal.js';
import { UsageError } from '../usage-error.js';
import { conclude } from './faults.js';
import { runJob, type JobOptions } from './job.js';

interface ReportOptions extends JobOptions, ForeignOptions {
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly html?: string;
  readonly baseline?: string;
  readonly tolerance?: readonly string[];
  readonly presets?: string;
}

export async function report(paths: readonly string[], options: ReportOptions): Promise<number> {
  const { html, presets } = options;
  checkPageName(html);
  if (options.tolerance && options.baseline === undefined) throw new UsageError('--tolerance needs --baseline.');
  const config = await findConfig(paths, options);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const tolerance = { ...config.tolerance, ...parseTolerance(options.tolerance ?? []) };
  const presetFiles = presets === undefined ? [] : findPresets(presets);

  let bundles: Compilation['bundles'] = {};
  const result = await runJob(paths, { ...options, foreign: options }, config, async ({ shaders }, given) => {
    const compileOptions = { ...given, costs: true, lint: true };
    const compiled =
      html === undefined
        ? { report: analyse(shaders, compileOptions), bundles }
        : await inspect(shaders, compileOptions);
    ({ bundles } = compiled);
    const compared = baseline ? compareWithBaseline(compiled.report, baseline, tolerance) : compiled.report;
    if (presets === undefined) return compared;
    const checked = checkPresets(presets, presetFiles, shaders);
    const diagnostics = [...compared.diagnostics, ...checked.diagnostics];
    return { ...compared, ok: diagnostics.length === 0, diagnostics, presets: checked.presets };
  });

  if (html !== undefined) await writePage(html, renderPage(result, bundles));
  if (options.json) process.stdout.write(toJson(result));
  else
    process.stdout.write(
      options.markdown ? renderMarkdown(result) : renderForTerminal(outline(result), painterFor(process.stdout)),
    );
  return conclude(result.diagnostics, result.warnings);
}

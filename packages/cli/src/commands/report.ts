import { compareWithBaseline, REPORT_HEAD, type Baseline } from '@mordant/analysis';
import { analyse, compileForHost, inspect, type Compilation, type CompileOptions } from '@mordant/compiler';
import type { Shader } from '@mordant/ir';
import { findConfig } from '@mordant/project/config/find-config';
import { destinationOf } from '@mordant/project/files/write-files';
import { checkPresets, findPresets } from '@mordant/project/gate/check-presets';
import { parseTolerance, readBaseline } from '@mordant/project/gate/read-baseline';
import { runJob, type JobOptions } from '@mordant/project/job/job';
import type { ForeignOptions } from '@mordant/project/load/foreign';
import { noteInput } from '@mordant/project/load/inputs';
import { UsageError } from '@mordant/project/usage-error';
import { renderPage } from '@mordant/report/html/page';
import { renderMarkdown } from '@mordant/report/markdown';
import { outline } from '@mordant/report/outline';
import { HOSTS, type HostName } from '@mordant/targets';
import { printDiagnostics } from './faults.js';
import { chooseForm, publish, type FormOptions } from './forms.js';

interface ReportOptions extends JobOptions, ForeignOptions, FormOptions {
  readonly baseline?: string;
  readonly subset?: boolean;
  readonly tolerance?: readonly string[];
  readonly presets?: string;
  readonly to?: HostName;
}

export async function report(paths: readonly string[], options: ReportOptions): Promise<number> {
  const { html, presets } = options;
  const form = chooseForm(options);
  for (const name of ['tolerance', 'subset'] as const)
    if (options[name] && options.baseline === undefined) throw new UsageError(`--${name} needs --baseline.`);
  const config = await findConfig(paths, options);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  const renews = form === 'json' && isOutTheBaseline(options);
  if (renews && options.subset)
    throw new UsageError('With --subset, --out cannot be the baseline, which would lose its other shaders.');
  if (options.baseline !== undefined && !renews) noteInput(options.baseline);
  const tolerance = { ...config.tolerance, ...parseTolerance(options.tolerance ?? []) };
  const presetFiles = presets === undefined ? [] : findPresets(presets);

  let compiled: Compilation | undefined;
  const result = await runJob(paths, { ...options, foreign: options }, config, async ({ shaders }, given) => {
    compiled = await describe(shaders, { ...given, costs: true, lint: true }, options);
    const before = baseline && options.subset ? narrowedTo(compiled.report, baseline) : baseline;
    const compared = before ? compareWithBaseline(compiled.report, before, tolerance) : compiled.report;
    if (presets === undefined) return compared;
    const checked = checkPresets(presets, presetFiles, shaders, compiled.report.shaders);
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
  const status = await printDiagnostics(result.diagnostics, result.warnings);
  if (keepsBaseline)
    process.stderr.write(`\n${options.out} is left as it was. To accept these changes, leave out --baseline.\n`);
  return status;
}

/** Only the page shows code, so no other form needs it. */
async function describe(
  shaders: readonly Shader[],
  given: CompileOptions,
  { to, html }: ReportOptions,
): Promise<Compilation> {
  if (to !== undefined) return { report: compileForHost(shaders, HOSTS[to], given).report, bundles: {} };
  return html === undefined ? { report: analyse(shaders, given), bundles: {} } : inspect(shaders, given);
}

function narrowedTo({ shaders }: Baseline, baseline: Baseline): Baseline {
  const names = new Set(shaders.map(({ name }) => name));
  return { ...baseline, shaders: baseline.shaders.filter(({ name }) => names.has(name)) };
}

const isOutTheBaseline = ({ out, baseline }: ReportOptions): boolean =>
  out !== undefined && baseline !== undefined && destinationOf(out) === destinationOf(baseline);

import { limitsFor, REPORT_HEAD } from '@mordant/analysis';
import { auditAssets, failedAudit, type AuditReport, type AuditRequest } from '@mordant/assets';
import { analyse, displayOf as completeDisplay, textureUsesOf } from '@mordant/compiler';
import { ASSET_BUDGET_KEYS, ShaderError, suggest } from '@mordant/ir';
import { findConfig, type ConfigOption } from '@mordant/project/config/find-config';
import { displayOf, type DisplayOptions } from '@mordant/project/job/display';
import { loadLocked } from '@mordant/project/job/load-project';
import { UsageError } from '@mordant/project/usage-error';
import { auditBlocks, auditVerdict } from '@mordant/report/audit-blocks';
import { list } from '@mordant/report/blocks';
import { diagnosticItems } from '@mordant/report/facts';
import { renderBlock } from '@mordant/report/html/markup';
import { wrapInPage } from '@mordant/report/html/page';
import { markdownOf } from '@mordant/report/markdown';
import { chooseShader } from '../commands/arguments.js';
import { runAndPrintDiagnostics } from '../commands/faults.js';
import { chooseForm, publish, type FormOptions } from '../commands/forms.js';

interface AuditOptions extends ConfigOption, DisplayOptions, FormOptions {
  readonly material?: string;
  readonly shader?: string;
  readonly tier?: string;
  readonly lock?: string;
}

export async function audit(path: string, options: AuditOptions): Promise<number> {
  chooseForm(options);
  if (options.shader !== undefined && options.material === undefined)
    throw new UsageError('--shader needs --material.');
  const config = await findConfig([path], options);
  const screen = completeDisplay(displayOf(options, config));
  const run = async (): Promise<AuditReport> => {
    const material = options.material === undefined ? undefined : await loadMaterial(options.material, options);
    const tier = material?.tier ?? checkTier(options.tier, Object.keys(config.budgets ?? {}));
    return auditAssets({ path, material, screen, budget: limitsFor(ASSET_BUDGET_KEYS, config.budgets, tier) });
  };
  return runAndPrintDiagnostics(async (warnings) => {
    const report = await run().catch(reportFault);
    await print(report, options);
    warnings.push(...report.warnings);
    return report.diagnostics;
  });
}

/** Makes a report of the error, so that each format shows it and no page of an earlier audit remains. */
function reportFault(error: unknown): AuditReport {
  if (error instanceof ShaderError) return failedAudit(error.diagnostics);
  throw error;
}

function checkTier(tier: string | undefined, tiers: readonly string[]): string | undefined {
  if (tier === undefined || tiers.includes(tier)) return tier;
  throw new UsageError(`There is no tier \`${tier}\`. ${suggest(tier, [...new Set(tiers)])}`);
}

/** The flat normal, which a normal map declares as its stand-in. */
const isNormalMap = ([red, green, blue]: readonly number[]): boolean => red === 0.5 && green === 0.5 && blue === 1;

async function loadMaterial(
  file: string,
  options: AuditOptions,
): Promise<NonNullable<AuditRequest['material']> & { tier: string }> {
  const { shaders } = await loadLocked(file, options);
  const shader = chooseShader(shaders, options.shader);
  if (shader.kind === 'post')
    throw new UsageError(`${shader.name} is a post chain, whose images are drawn, not painted.`);
  const tiers = shader.variants.map((variant) => variant.tier);
  const tier = checkTier(options.tier, tiers) ?? tiers[0]!;
  const report = analyse([shader], { instrumented: true });
  const variant = report.shaders[0]?.variants.find((one) => one.tier === tier);
  if (!variant) throw new ShaderError(...report.diagnostics);
  const textures = textureUsesOf(shader, true).map((use) => ({
    ...use,
    isNormal: isNormalMap(use.neutral) || /normal/i.test(use.name),
    isCube: use.dimension === 'cube',
  }));
  return { textures, samples: (variant.mostSamples ?? variant.samples).max, tier };
}

async function print(report: AuditReport, options: FormOptions): Promise<void> {
  const [verdict, blocks] = [auditVerdict(report), auditBlocks(report)];
  const whole = [...blocks, ...list(diagnosticItems(report))];
  const { formatVersion, ...rest } = report;
  await publish(options, {
    json: { formatVersion, mordantVersion: REPORT_HEAD.mordantVersion, ...rest },
    listKey: 'textures',
    markdown: () => markdownOf(verdict, whole),
    page: () => wrapInPage(verdict, report.ok, whole.map(renderBlock)),
    tables: () => blocks,
  });
}

import { interfaceOfChain, type Display } from '@mordant/analysis';
import type { EmittedVariant } from '@mordant/export';
import type { PostChainShader, PostSteps, Variant } from '@mordant/ir';
import { checkFileNames } from '../checks/file-names.js';
import type { CompiledVariant } from '../compile-variant.js';
import type { Settings } from '../settings.js';
import { checkBandwidth, colorFormatsOf, lowerChain, type LoweredChain } from './lower.js';

/** Builds the variants of one tier of a post chain, each by `compile` as an ordinary shader. */
export function compileChain(
  shader: PostChainShader,
  variant: Variant,
  settings: Settings & { readonly display: Partial<Display> | undefined },
  compile: (steps: PostSteps, settings: Settings) => CompiledVariant,
): CompiledVariant[] {
  const { display, ...ordinary } = settings;
  const targets = settings.platforms.map(({ target }) => target);
  return lowerChain(shader, variant, { instrumented: settings.instrumented, targets, display }).map((lowered) => {
    const platforms = settings.platforms.filter(({ target }) => lowered.targets.includes(target));
    const { findings, diagnostics, emitted } = compile(lowered.shader, { ...ordinary, platforms });
    const { bandwidth, plan } = lowered;
    const report = { ...findings.report, interface: interfaceOfChain(findings.report.interface!, plan), bandwidth };
    return {
      findings: { ...findings, report },
      diagnostics: [...checkFileNames([lowered.shader]), ...diagnostics, ...checkBandwidth(lowered)],
      emitted: emitted && withPlan(emitted, lowered),
    };
  });
}

function withPlan(emitted: EmittedVariant, { plan }: LoweredChain): EmittedVariant {
  const entries = Object.entries(emitted).map(([target, { manifest, files }]) => {
    const passes = manifest.passes.map((pass, index) => ({ ...pass, colorFormats: colorFormatsOf(plan, index) }));
    // Fusion can show the optimiser that a read is not needed after all.
    const steps = plan.steps.map((step, index) => ({
      ...step,
      reads: step.reads.filter(({ texture }) => passes[index]!.textures.some(({ name }) => name === texture)),
    }));
    return [target, { files, manifest: { ...manifest, passes, plan: { ...plan, steps } } }];
  });
  return Object.fromEntries(entries);
}

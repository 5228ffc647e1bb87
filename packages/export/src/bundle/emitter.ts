import type { KernelManifest, PassManifest, VariantManifest } from '@mordant/format';
import {
  MAIN_PASS,
  mapStages,
  packingProgramOf,
  type BuiltPass,
  type BuiltVariant,
  type DeclaredShader,
  type Pass,
  type Trace,
  type Variant,
} from '@mordant/ir';
import {
  assignSlots,
  constantSamplersOf,
  descriptorOf,
  type Backend,
  type BackendInput,
  type Platform,
  type Target,
} from '@mordant/targets';
import { describePass } from './describe-pass.js';

export type Files = Map<string, string | Uint8Array>;

/** One variant's part of a bundle. It does not depend on any other variant. */
export interface BundlePart {
  readonly manifest: VariantManifest;
  readonly files: Files;
}

export type EmittedVariant = Partial<Record<Target, BundlePart>>;

export const pathOfPass = (shader: DeclaredShader, variant: Variant, pass: Pass): string[] => [
  shader.name,
  variant.name,
  ...(pass.name === MAIN_PASS ? [] : [pass.name]),
];

export class Emitter {
  private constructor(private readonly backends: ReadonlyMap<Target, Backend>) {}

  static async for(targets: readonly Target[]): Promise<Emitter> {
    const load = async (target: Target) => [target, await descriptorOf(target).load()] as const;
    return new Emitter(new Map(await Promise.all(targets.map(load))));
  }

  /** `passNames` are for entry points, and distinct within the bundle. */
  emit(
    built: BuiltVariant,
    platform: Platform,
    passNames: readonly string[],
    traceOf?: (pass: Pass) => Trace | undefined,
  ): BundlePart {
    const { name, tier, options } = built.variant;
    const files: Files = new Map();
    const all = built.passes.map((pass, index) =>
      this.emitPass(platform, built, pass, { name: passNames[index]!, trace: traceOf?.(pass.pass) }, files),
    );
    const [passes, kernels] = [all.filter((pass) => 'stages' in pass), all.filter((pass) => 'stage' in pass)];
    const packing = packingProgramOf(built.materialBlock);
    return { manifest: { name, tier, options, packing, passes, ...(kernels.length > 0 && { kernels }) }, files };
  }

  private emitPass(
    platform: Platform,
    built: BuiltVariant,
    pass: BuiltPass,
    own: Pick<BackendInput, 'name' | 'trace'>,
    files: Files,
  ): PassManifest | KernelManifest {
    const slots = assignSlots(pass, platform);
    const constantSamplers = constantSamplersOf(built.shader, pass, platform);
    const { stages: emitted, identifiers } = this.backends.get(platform.target)!({
      ...own,
      stages: pass.stages,
      slots,
      constantSamplers,
      isVerbatim: built.shader.kind === 'foreign',
    });
    const { extension } = descriptorOf(platform.target);
    const stages = mapStages(emitted, ({ code, ...described }, stage) => {
      const file = [...pathOfPass(built.shader, built.variant, pass.pass), stage, extension].join('.');
      files.set(file, code);
      return { file, ...described };
    });
    return describePass(built, pass, { platform, slots, constantSamplers, identifiers, stages });
  }
}

import { MAIN_PASS, mapStages, packingProgramOf, type Pass, type Shader, type Variant } from '@mordant/ir';
import type { KernelManifest, PassManifest, Target, VariantManifest } from '@mordant/runtime';
import { BACKENDS, type Backend } from '@mordant/targets';
import { assignSlots, constantSamplersOf } from '../bind/slots.js';
import type { Platform } from '../budgets/platforms.js';
import type { BuiltPass, BuiltVariant } from '../build-variant.js';
import { describePass } from './describe-pass.js';
import { SHARING } from './share-stages.js';

const EXTENSIONS: Record<Target, string> = { msl: 'metal', 'glsl-es': 'glsl', wgsl: 'wgsl', spirv: 'spv' };

export type Files = Map<string, string | Uint8Array>;

/** One variant's part of each bundle. It does not depend on any other variant. */
export type EmittedVariant = Partial<Record<Target, { readonly manifest: VariantManifest; readonly files: Files }>>;

export const pathOfPass = (shader: Shader, variant: Variant, pass: Pass): string[] => [
  shader.name,
  variant.name,
  ...(pass.name === MAIN_PASS ? [] : [pass.name]),
];

export class Emitter {
  private constructor(private readonly backends: ReadonlyMap<Target, Backend>) {}

  static async for(platforms: readonly Platform[]): Promise<Emitter> {
    const load = async ({ target }: Platform) => [target, SHARING[target](await BACKENDS[target]())] as const;
    return new Emitter(new Map(await Promise.all(platforms.map(load))));
  }

  /** `passNames` are for entry points, and distinct within the bundle. */
  emit(built: BuiltVariant, passNames: readonly string[], platforms: readonly Platform[]): EmittedVariant {
    const { name, tier, options } = built.variant;
    const packing = packingProgramOf(built.materialBlock);
    const emitted: EmittedVariant = {};
    for (const platform of platforms) {
      if (built.options.targets?.includes(platform.target) === false) continue;
      const files: Files = new Map();
      const all = built.passes.map((pass, index) => this.emitPass(platform, built, pass, passNames[index]!, files));
      const [passes, kernels] = [all.filter((pass) => 'stages' in pass), all.filter((pass) => 'stage' in pass)];
      emitted[platform.target] = {
        manifest: { name, tier, options, packing, passes, ...(kernels.length > 0 && { kernels }) },
        files,
      };
    }
    return emitted;
  }

  private emitPass(
    platform: Platform,
    built: BuiltVariant,
    pass: BuiltPass,
    name: string,
    files: Files,
  ): PassManifest | KernelManifest {
    const slots = assignSlots(pass, platform);
    const constantSamplers = constantSamplersOf(built.shader, pass, platform);
    const { stages: emitted, identifiers } = this.backends.get(platform.target)!({
      name,
      stages: pass.stages,
      slots,
      constantSamplers,
      isVerbatim: built.shader.foreign !== undefined,
    });
    const stages = mapStages(emitted, ({ code, ...described }, stage) => {
      const file = [...pathOfPass(built.shader, built.variant, pass.pass), stage, EXTENSIONS[platform.target]].join(
        '.',
      );
      files.set(file, code);
      return { file, ...described };
    });
    return describePass(built, pass, { platform, slots, constantSamplers, identifiers, stages });
  }
}

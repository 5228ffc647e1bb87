import { MAIN_PASS, mapStages, packingProgramOf, type Shader } from '@mordant/ir';
import { FORMAT_VERSION, type Manifest, type PassManifest, type Target, type VariantManifest } from '@mordant/runtime';
import { BACKENDS, type Backend } from '@mordant/targets';
import { assignSlots } from '../bind/slots.js';
import { PLATFORMS } from '../budgets/platforms.js';
import type { BuiltPass, BuiltVariant } from '../build-variant.js';
import { describePass } from './describe-pass.js';
import { hostCode } from './host-code.js';

export const MANIFEST_FILE = 'manifest.json';

const EXTENSIONS: Record<Target, string> = { msl: 'metal', 'glsl-es': 'glsl', wgsl: 'wgsl', spirv: 'spv' };

export interface Bundle {
  readonly manifest: Manifest;
  /** By name, the manifest included. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
}

/** Collects one target's files, a variant at a time, so that no variant's IR outlives its turn. */
export class Bundler {
  private readonly files = new Map<string, string | Uint8Array>();
  private readonly variants = new Map<Shader, VariantManifest[]>();

  private constructor(
    readonly target: Target,
    private readonly backend: Backend,
  ) {}

  static async for(target: Target): Promise<Bundler> {
    return new Bundler(target, await BACKENDS[target]());
  }

  add(built: BuiltVariant): void {
    const { name, tier, options } = built.variant;
    const passes = built.passes.map((pass) => this.addPass(built, pass));
    if (!this.variants.has(built.shader)) this.variants.set(built.shader, []);
    this.variants
      .get(built.shader)!
      .push({ name, tier, options, packing: packingProgramOf(built.materialBlock), passes });
  }

  finish(): Bundle {
    const { target, files } = this;
    const shaders = [...this.variants].map(([{ name, kind, parameters, masks }, variants]) => ({
      name,
      kind,
      parameters,
      masks,
      variants,
    }));
    files.set('index.ts', hostCode(shaders));
    const manifest: Manifest = { formatVersion: FORMAT_VERSION, target, files: [...files.keys()], shaders };
    files.set(MANIFEST_FILE, `${JSON.stringify(manifest)}\n`);
    return { manifest, files };
  }

  private addPass(built: BuiltVariant, pass: BuiltPass): PassManifest {
    const platform = PLATFORMS[this.target];
    const path = [built.shader.name, built.variant.name, ...(pass.pass.name === MAIN_PASS ? [] : [pass.pass.name])];
    const slots = assignSlots(pass.resources, platform.slots?.scope ?? 'program');
    const { stages: emitted, identifiers } = this.backend({ name: path.join('_'), stages: pass.stages, slots });
    const stages = mapStages((stage) => {
      const file = [...path, stage, EXTENSIONS[this.target]].join('.');
      this.files.set(file, emitted[stage].code);
      return { file, entryPoint: emitted[stage].entryPoint };
    });
    return describePass(built, pass, { platform, slots, identifiers, stages });
  }
}

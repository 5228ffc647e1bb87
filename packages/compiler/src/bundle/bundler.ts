import type { Shader } from '@mordant/ir';
import { FORMAT_VERSION, type Manifest, type ShaderManifest, type Target } from '@mordant/runtime';
import type { EmittedVariant, Files } from './emitter.js';
import { hostCode } from './host-code.js';
import { encodePackingFile } from './packing-file.js';

export const MANIFEST_FILE = 'manifest.json';

export interface Bundle {
  readonly manifest: Manifest;
  /** By name, the manifest included. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
}

/** Collects the targets' files, a variant at a time. */
export class Bundler {
  private readonly variants = new Map<Shader, EmittedVariant[]>();

  constructor(private readonly targets: readonly Target[]) {}

  add(shader: Shader, emitted: EmittedVariant): void {
    if (!this.variants.has(shader)) this.variants.set(shader, []);
    this.variants.get(shader)!.push(emitted);
  }

  finish(): Partial<Record<Target, Bundle>> {
    // Parameters and packing programs are the same on every target, so what is made of them is made once.
    let packingFiles: Files | undefined;
    let index: string | undefined;
    const bundleFor = (target: Target): Bundle => {
      const shaders = this.describe(target);
      const code = [...this.variants.values()].flat().flatMap((emitted) => [...emitted[target]!.files]);
      // WGSL's hosts run JavaScript, and pack from the manifest.
      const packing = target === 'wgsl' ? [] : (packingFiles ??= packingFilesOf(shaders));
      return withManifest(target, shaders, new Map([...code, ...packing, ['index.ts', (index ??= hostCode(shaders))]]));
    };
    return Object.fromEntries(this.targets.map((target) => [target, bundleFor(target)]));
  }

  private describe(target: Target): ShaderManifest[] {
    return [...this.variants].map(([{ name, kind, parameters, presets, masks }, variants]) => ({
      name,
      kind,
      parameters,
      presets,
      masks,
      variants: variants.map((emitted) => emitted[target]!.manifest),
    }));
  }
}

const packingFilesOf = (shaders: readonly ShaderManifest[]): Files =>
  new Map(shaders.map((shader) => [`${shader.name}.params`, encodePackingFile(shader)]));

function withManifest(target: Target, shaders: readonly ShaderManifest[], files: Files): Bundle {
  const manifest: Manifest = { formatVersion: FORMAT_VERSION, target, files: [...files.keys()], shaders };
  return { manifest, files: files.set(MANIFEST_FILE, `${JSON.stringify(manifest)}\n`) };
}

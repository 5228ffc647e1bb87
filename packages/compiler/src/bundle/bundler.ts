import type { Shader } from '@mordant/ir';
import { FORMAT_VERSION, type Manifest, type Target, type VariantManifest } from '@mordant/runtime';
import type { EmittedVariant, Files } from './emitter.js';
import { hostCode } from './host-code.js';
import { encodePackingFile } from './packing-file.js';

export const MANIFEST_FILE = 'manifest.json';

export interface Bundle {
  readonly manifest: Manifest;
  /** By name, the manifest included. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
}

/** Collects one target's files, a variant at a time. */
export class Bundler {
  private readonly files: Files = new Map();
  private readonly variants = new Map<Shader, VariantManifest[]>();

  constructor(readonly target: Target) {}

  add(shader: Shader, emitted: EmittedVariant): void {
    const { manifest, files } = emitted[this.target]!;
    for (const [name, content] of files) this.files.set(name, content);
    if (!this.variants.has(shader)) this.variants.set(shader, []);
    this.variants.get(shader)!.push(manifest);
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
    // WGSL's hosts run JavaScript, and pack from the manifest.
    if (target !== 'wgsl') for (const shader of shaders) files.set(`${shader.name}.params`, encodePackingFile(shader));
    files.set('index.ts', hostCode(shaders));
    const manifest: Manifest = { formatVersion: FORMAT_VERSION, target, files: [...files.keys()], shaders };
    files.set(MANIFEST_FILE, `${JSON.stringify(manifest)}\n`);
    return { manifest, files };
  }
}

import {
  encodePackingFile,
  formatVersionOf,
  MORDANT_VERSION,
  packingFileName,
  type Manifest,
  type ShaderManifest,
} from '@mordant/format';
import { masksOf, presetsOf, storedKindOf, type Shader } from '@mordant/ir';
import { descriptorOf, type Target } from '@mordant/targets';
import { declareHostBlocks } from '../c-header/block-structs.js';
import { C_HEADER_FILE, cHeader } from '../c-header/header.js';
import type { EmittedVariant, Files } from './emitter.js';
import { hostCode } from './host-code.js';

export const MANIFEST_FILE = 'manifest.json';

/** One target's files, in memory. */
export interface Bundle {
  readonly manifest: Manifest;
  /** The files by name, the manifest included. */
  readonly files: ReadonlyMap<string, string | Uint8Array>;
}

type Description = Omit<Manifest, 'files'>;

/** Collects the targets' files, a variant at a time. */
export class Bundler {
  private readonly variants = new Map<Shader, EmittedVariant[]>();

  constructor(private readonly targets: readonly Target[]) {}

  add(shader: Shader, emitted: EmittedVariant): void {
    if (!this.variants.has(shader)) this.variants.set(shader, []);
    this.variants.get(shader)!.push(emitted);
  }

  finish(): Partial<Record<Target, Bundle>> {
    // Parameters, packing programs and blocks' layouts are the same on every target, so what is made of them is made once.
    let packingFiles: Files | undefined;
    let structs: string | undefined;
    let index: string | undefined;
    // Only some targets have a post chain's variants with framebuffer fetch, or a shader that names its platforms.
    const differsByTarget = [...this.variants.keys()].some(({ kind, platforms }) => kind === 'post' || platforms);
    const filesForC = (description: Description): Files => {
      const { shaders } = description;
      const header = cHeader(description, (structs ??= declareHostBlocks(shaders)));
      return new Map((packingFiles ??= packingFilesOf(shaders))).set(C_HEADER_FILE, header);
    };
    const bundleFor = (target: Target): Bundle => {
      const description = this.describe(target);
      if (differsByTarget) packingFiles = structs = index = undefined;
      const code = [...this.variants.values()].flat().flatMap((emitted) => [...(emitted[target]?.files ?? [])]);
      const native = descriptorOf(target).hasNativeHosts ? filesForC(description) : [];
      index ??= hostCode(description.shaders);
      return withManifest(description, new Map([...code, ...native, ['index.ts', index]]));
    };
    return Object.fromEntries(this.targets.map((target) => [target, bundleFor(target)]));
  }

  private describe(target: Target): Description {
    const own = [...this.variants].filter(([, variants]) => variants.some((emitted) => emitted[target]));
    const shaders = own.map(([shader, variants]) => ({
      name: shader.name,
      kind: storedKindOf(shader),
      parameters: shader.parameters,
      presets: presetsOf(shader),
      masks: masksOf(shader),
      ...(shader.kind === 'bake' && { bake: shader.bake }),
      variants: variants.flatMap((emitted) => emitted[target]?.manifest ?? []),
    }));
    return {
      formatVersion: formatVersionOf(shaders),
      mordantVersion: MORDANT_VERSION,
      target,
      ...descriptorOf(target).manifest,
      shaders,
    };
  }
}

const packingFilesOf = (shaders: readonly ShaderManifest[]): Files =>
  new Map(shaders.map((shader) => [packingFileName(shader.name), encodePackingFile(shader)]));

function withManifest({ shaders, ...head }: Description, files: Files): Bundle {
  const manifest: Manifest = { ...head, files: [...files.keys()], shaders };
  return { manifest, files: files.set(MANIFEST_FILE, `${JSON.stringify(manifest)}\n`) };
}

import { join } from 'node:path';
import type { Document } from '@gltf-transform/core';
import { listTextureInfoByMaterial } from '@gltf-transform/functions';
import { ShaderError, type AssetBudget, type Diagnostic } from '@mordant/ir';
import { readBytes, refuse } from '../files.js';
import { measureGeometry } from '../gltf/measure.js';
import { isModel, pathOf, readModel, type Model } from '../gltf/read.js';
import { preferredImageOf } from '../gltf/textures.js';
import { findImages, isReadable, matchName, stemOf, unqualified } from '../images/names.js';
import { checkBudget, sceneWarnings } from './budgets.js';
import { inspectImage } from './inspect.js';
import { AUDIT_FORMAT_VERSION, type AuditReport, type Memory, type Screen, type TextureBandwidth } from './report.js';
import { auditTexture, type Subject, type Verdict } from './texture.js';
import { useInModel, type TextureUse } from './uses.js';

export type { TextureUse };

export interface AuditRequest {
  /** A folder of images, or a glTF. */
  readonly path: string;
  /** `samples` are those of one pixel, and null where they have no bound. */
  readonly material?: { readonly textures: readonly TextureUse[]; readonly samples: number | null } | undefined;
  readonly screen: Screen;
  readonly budget: AssetBudget;
}

interface Found {
  readonly name: string;
  readonly use?: Subject['use'];
  /** Other names by which a material's texture may be known. */
  readonly slots?: readonly string[];
  read(): Uint8Array;
}

/** At one texel per pixel, the cache fetches one texel of the nearer mip level and a quarter of the next. */
const TEXELS_PER_SAMPLE = 1.25;

/** An image that cannot be read is an error in the report, and the rest are still audited. */
export async function auditAssets({ path, material, screen, budget }: AuditRequest): Promise<AuditReport> {
  const model = isModel(path) ? await readModel(path) : undefined;
  const found = model ? imagesOf(model) : imagesIn(path);
  const { verdicts, faults } = await auditEach(found, material?.textures ?? []);
  const textures = verdicts.map(({ audit }) => audit);
  const total = (key: keyof Memory): number => textures.reduce((sum, { memory }) => sum + memory[key], 0);
  const sampled = material ? verdicts.filter(({ audit }) => audit.boundTo !== undefined) : verdicts;
  const samples = material ? material.samples : model && mostTexturesIn(model.document);
  const measured = model && measureGeometry(model.document);
  const figures = {
    textures,
    memory: { asIs: total('asIs'), advised: total('advised'), fallback: total('fallback') },
    ...(samples && sampled.length > 0 && { bandwidth: estimateBandwidth(sampled, samples, screen) }),
    ...(measured && { geometry: measured.geometry }),
    budget,
  };
  const unreadable = model ? [] : findImages(path, 'all').filter((file) => !isReadable(file));
  const diagnostics = [...faults, ...checkBudget(figures)];
  const warnings = [
    ...verdicts.flatMap((verdict) => verdict.warnings),
    ...sceneWarnings(figures, measured?.degenerate ?? []),
    ...unreadable.map((file): Diagnostic => ({
      code: 'unread-image',
      message: `${file} is in a format that is not audited.`,
      fix: 'Export it to another format, and audit that.',
    })),
  ];
  return { formatVersion: AUDIT_FORMAT_VERSION, ok: diagnostics.length === 0, ...figures, diagnostics, warnings };
}

/** The report of an audit that could not begin. */
export const failedAudit = (diagnostics: readonly Diagnostic[]): AuditReport => ({
  formatVersion: AUDIT_FORMAT_VERSION,
  ok: false,
  textures: [],
  memory: { asIs: 0, advised: 0, fallback: 0 },
  budget: {},
  diagnostics,
  warnings: [],
});

function imagesIn(folder: string): Found[] {
  const files = findImages(folder, 'all').filter(isReadable);
  if (files.length === 0)
    refuse(
      'missing-image',
      `${folder} has no image to audit.`,
      'Name a folder of PNG, JPEG, WebP, TIFF, AVIF or KTX2 files, or a glTF.',
    );
  return files.map((name) => ({ name, read: () => readBytes(join(folder, name)) }));
}

/** A fallback for a WebP or KTX2 image is left out, since a loader takes only one of the two. */
function imagesOf({ document, json }: Model): Found[] {
  const fallbacks = new Set(json.textures?.map((one) => (preferredImageOf(one) === undefined ? -1 : one.source)));
  return document
    .getRoot()
    .listTextures()
    .flatMap((texture, index) => {
      const use = useInModel(texture);
      if (!use && fallbacks.has(index)) return [];
      const slots = use?.name
        .split(', ')
        .map((slot) => slot.replace(/Texture$/, '').replace('metallicRoughness', 'orm'));
      const name = pathOf(texture.getURI()) || texture.getName() || `image ${index}`;
      return { name, use, ...(slots && { slots }), read: () => texture.getImage() ?? new Uint8Array() };
    });
}

const mostTexturesIn = (model: Document): number =>
  model
    .getRoot()
    .listMaterials()
    .reduce((most, material) => Math.max(most, listTextureInfoByMaterial(material).length), 0);

/** Images are audited one at a time, so that only one is ever decoded in memory. */
async function auditEach(
  found: readonly Found[],
  uses: readonly TextureUse[],
): Promise<{ verdicts: Verdict[]; faults: Diagnostic[] }> {
  const [verdicts, faults]: [Verdict[], Diagnostic[]] = [[], []];
  const firstWith = new Map<string, string>();
  const names = uses.map(({ name }) => name);
  for (const one of found) {
    const { name, slots = [] } = one;
    try {
      const image = await inspectImage(one.read(), name);
      const boundTo = [stemOf(name), unqualified(stemOf(name)), ...slots].flatMap(
        (known) => matchName(known, names)?.name ?? [],
      )[0];
      const use = uses.find((known) => known.name === boundTo) ?? one.use;
      verdicts.push(auditTexture({ name, image, use, boundTo, duplicateOf: firstWith.get(image.digest) }));
      if (!firstWith.has(image.digest)) firstWith.set(image.digest, name);
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      faults.push(...error.diagnostics);
    }
  }
  return { verdicts, faults };
}

function estimateBandwidth(sampled: readonly Verdict[], samples: number, screen: Screen): TextureBandwidth {
  const texels = screen.width * screen.height * samples * TEXELS_PER_SAMPLE;
  const bytes = (key: 'asIs' | 'advised'): number =>
    Math.round((texels * sampled.reduce((sum, { bytesPerTexel }) => sum + bytesPerTexel[key], 0)) / sampled.length);
  return { screen, samples, texelsPerSample: TEXELS_PER_SAMPLE, asIs: bytes('asIs'), advised: bytes('advised') };
}

import { stagesIn, type Manifest } from '@mordant/format';
import type { Target } from '@mordant/targets';
import type { Bundle } from './bundler.js';

/** What a page needs for each target: the manifest, and the text of each stage by its file. */
export type WebCode = Partial<Record<Target, { readonly manifest: Manifest; readonly files: Record<string, string> }>>;

/** A target whose stages are binary is left out. */
export function webCodeOf(bundles: Partial<Record<Target, Bundle>>): WebCode {
  const entries = Object.entries(bundles).flatMap(([target, { manifest, files }]) => {
    const names = manifest.shaders.flatMap(({ variants }) => variants.flatMap(stagesIn)).map(({ file }) => file);
    if (names.some((name) => typeof files.get(name) !== 'string')) return [];
    const texts = Object.fromEntries(names.map((name) => [name, files.get(name)]));
    return [[target, { manifest: { ...manifest, files: names }, files: texts }]];
  });
  return Object.fromEntries(entries);
}

import { stagesIn, type Manifest } from '@mordant/format';
import type { Target } from '@mordant/targets';
import type { Bundle } from './bundler.js';

/** Of each target, what a page needs: the manifest, and the text of each stage by its file. */
export type WebCode = Partial<Record<Target, { readonly manifest: Manifest; readonly files: Record<string, string> }>>;

export function webCodeOf(bundles: Partial<Record<Target, Bundle>>): WebCode {
  const entries = Object.entries(bundles).map(([target, { manifest, files }]) => {
    const names = manifest.shaders.flatMap(({ variants }) => variants.flatMap(stagesIn)).map(({ file }) => file);
    return [
      target,
      {
        manifest: { ...manifest, files: names },
        files: Object.fromEntries(names.map((name) => [name, files.get(name)])),
      },
    ];
  });
  return Object.fromEntries(entries);
}

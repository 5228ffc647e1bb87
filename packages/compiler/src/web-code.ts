import type { Manifest, Target } from '@mordant/runtime';
import { type Compilation } from './compile.js';

/** Of each target, what a page needs: the manifest, and the text of each stage by its file. */
export type WebCode = Partial<Record<Target, { readonly manifest: Manifest; readonly files: Record<string, string> }>>;

export function webCodeOf(bundles: Compilation['bundles']): WebCode {
  const entries = Object.entries(bundles).map(([target, { manifest, files }]) => {
    const passes = manifest.shaders.flatMap(({ variants }) => variants.flatMap((variant) => variant.passes));
    const names = passes.flatMap(({ stages }) => [stages.vertex.file, stages.fragment.file]);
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

/** Variants often ship a pass word for word alike. A target whose text depends on those words alone prints it once. */

import { eachStage } from '@mordant/ir';
import type { Backend, BackendOutput } from './backend.js';

/** Variants that are alike are built one after another, so a short memory finds them and keeps a large build small. */
const REMEMBERED = 32;

const areEqual = (a: Uint32Array, b: Uint32Array | undefined): boolean =>
  a.length === b?.length && a.every((word, index) => word === b[index]);

export function sharingPasses(backend: Backend): Backend {
  const recent: { readonly words: readonly Uint32Array[]; readonly output: BackendOutput }[] = [];
  return (input) => {
    // A trace wants every pass's rewrites. A foreign shader's words are printed with other conventions.
    if (input.trace || input.isVerbatim) return backend(input);
    const words = eachStage(input.stages).map(({ spirv }) => spirv.words);
    const known = recent.find((earlier) => words.every((own, index) => areEqual(own, earlier.words[index])));
    if (known) return known.output;
    const output = backend(input);
    if (recent.unshift({ words, output }) > REMEMBERED) recent.pop();
    return output;
  };
}

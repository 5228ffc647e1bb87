/** Variants often have passes with identical SPIR-V. A target whose text depends only on that prints it once. */

import { eachStage } from '@mordant/ir';
import type { Backend, BackendOutput } from './backend.js';

/** Similar variants are built one after another, so a small cache finds them and keeps a large build's memory low. */
const REMEMBERED = 32;

const areEqual = (a: Uint32Array, b: Uint32Array | undefined): boolean =>
  a.length === b?.length && a.every((word, index) => word === b[index]);

export function sharingPasses(backend: Backend): Backend {
  const recent: { readonly words: readonly Uint32Array[]; readonly output: BackendOutput }[] = [];
  return (input) => {
    // A trace must show every pass's rewrites. A foreign shader is printed with other conventions.
    if (input.trace || input.isVerbatim) return backend(input);
    const words = eachStage(input.stages).map(({ spirv }) => spirv.words);
    const known = recent.find((earlier) => words.every((own, index) => areEqual(own, earlier.words[index])));
    if (known) return known.output;
    const output = backend(input);
    if (recent.unshift({ words, output }) > REMEMBERED) recent.pop();
    return output;
  };
}

/** `mordant_bundle.h`: the manifest, for hosts in C99, C++ and Objective-C. See docs/native-hosts.md. */

import { checksum, format2FeaturesOf, type Manifest } from '@mordant/format';
import { BUNDLE_FUNCTION } from './block-structs.js';
import { declarationsFor } from './declarations.js';
import { FETCH_FUNCTIONS } from './fetch.js';
import { tablesOf } from './tables.js';

export const C_HEADER_FILE = 'mordant_bundle.h';

/** `structs` declares the host's blocks. */
export function cHeader({ target, metal, shaders }: Omit<Manifest, 'files'>, structs: string): string {
  const prefix = `mordant_${target.replace('-', '_')}_`;
  const guard = `${prefix.toUpperCase()}INCLUDED`;
  const body = `${structs}MORDANT_FUNCTION const MordantBundleInfo *MORDANT_NAME(${BUNDLE_FUNCTION})(void) {
${tablesOf(target, metal, shaders)}
}`;
  // A plain include guard would silently drop a second bundle. This one tells that from the same bundle included twice.
  const identity = `0x${checksum(new TextEncoder().encode(body)).toString(16)}u`;
  return `/*
 * Written by \`mordant build\`, which replaces it each time. C99 or C++11.
 *
 * ${prefix}${BUNDLE_FUNCTION}() gives this bundle's tables, and ${prefix}NAME is the struct of the host's block NAME.
 * For another prefix than ${prefix}, define MORDANT_PREFIX just before including this file, which undefines it.
 */

${declarationsFor(format2FeaturesOf(shaders))}

${FETCH_FUNCTIONS}

#if !defined(MORDANT_PREFIX) && !defined(${guard})
#define ${guard} ${identity}
#define MORDANT_PREFIX ${prefix}
#elif !defined(MORDANT_PREFIX) && ${guard} != ${identity}
#error "Another ${target} bundle has the prefix ${prefix}. Define MORDANT_PREFIX before including this one."
#endif

#ifdef MORDANT_PREFIX

${body}

#undef MORDANT_PREFIX
#endif
`;
}

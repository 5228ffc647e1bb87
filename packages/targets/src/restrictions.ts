/** Limits on a whole draw, which no count of one stage shows. */

import type { BuiltVariant, Diagnostic } from '@mordant/ir';
import type { Platform } from './platforms.js';

export function checkRestrictions({ passes }: BuiltVariant, { name, drawBuffers = Infinity }: Platform): Diagnostic[] {
  return passes.flatMap(({ stages, resources: { storageBuffers } }): Diagnostic[] => {
    // GL counts a buffer once for each stage that reads it.
    const reads = stages.compute ? [] : storageBuffers.flatMap((used) => used.stages.map(() => used.resource));
    if (reads.length <= drawBuffers) return [];
    return [
      {
        code: 'platform-limit',
        message: `The stages of this draw read ${reads.length} storage buffers, but ${name} allows ${drawBuffers} in all.`,
        position: reads[drawBuffers]!.site?.position(),
        fix: 'Merge buffers into one buffer of structs, or pass values to the fragment stage as varyings.',
      },
    ];
  });
}

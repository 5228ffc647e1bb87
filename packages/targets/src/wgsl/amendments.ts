/** What no SPIR-V can make naga print. An author's text reaches its output only as identifiers, so these patterns are safe. */

import { LARGEST_FLOAT } from '@mordant/ir';

/** naga rounds the largest float up as it prints, and Tint refuses the result as out of range. */
const spellLargestFloat = (code: string): string => code.replace(/\b340282350{31}f/g, `${LARGEST_FLOAT}f`);

/** Plain `flat` demands the first vertex. Compatibility mode refuses that, since GL ES gives the last. */
const allowEitherVertex = (code: string): string => code.replaceAll('@interpolate(flat)', '@interpolate(flat, either)');

/** WGSL lets a store to a layer that does not exist land on any texel. No name of naga's has two underscores in a row. */
function dropStoresPastLayers(code: string): string {
  let amended = code;
  for (const [, name] of code.matchAll(/^var (\S+): texture_storage_2d_array</gm)) {
    amended = `${amended.replaceAll(`textureStore(${name}, `, `${name}__store(`)}
fn ${name}__store(at__: vec2<i32>, layer__: i32, color__: vec4<f32>) {
    if u32(layer__) < textureNumLayers(${name}) {
        textureStore(${name}, at__, layer__, color__);
    }
}
`;
  }
  return amended;
}

export const amendWgsl = (code: string): string => dropStoresPastLayers(allowEitherVertex(spellLargestFloat(code)));

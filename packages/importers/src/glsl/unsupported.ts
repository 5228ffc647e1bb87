/** Features of GL that glslang reports as errors, since Vulkan's GLSL lacks them or they are newer than its build. */

import { ShaderError } from '@mordant/ir';
import { unsupported } from '../text/source.js';
import type { Token } from '../text/tokens.js';
import { unmarked } from './vocabulary.js';

const FEATURES: readonly (readonly [word: RegExp, name: string])[] = [
  [/^samplerExternal\w+$/, 'an external texture'],
  [/^gl_LastFrag\w+$/, 'framebuffer fetch'],
  [/^__pixel_local\w*$/, 'pixel local storage'],
  [/^(?:num_views|gl_ViewID_OVR)$/, 'multiview'],
  [/^blend_support_\w+$/, 'an advanced blend equation'],
  [/^atomic_uint$/, 'an atomic counter'],
  [/^subroutine$/, 'a subroutine'],
  [/^(?:subgroup[A-Z]|gl_Subgroup)\w+$/, 'subgroup operations'],
  [/^(?:accelerationStructure|rayQuery)\w+$/, 'a ray query'],
  [/^gl_DepthRange$/, "the host's depth range"],
  [/^gl_(?:(?:Multi)?TexCoord\d?|(?:Front)?Color|Vertex|Normal|\w+Matrix\w*|LightSource)$/, 'fixed-function state'],
];

/** Throws if a line that glslang has refused uses such a feature. Elsewhere the keyword may be an author's name. */
export function refuseFeatureIn(line: readonly Token[], complaint: string): void {
  if (complaint.includes("cannot use 'inout' at global scope"))
    throw new ShaderError(unsupported('framebuffer fetch', line[0]?.position));
  for (const { text, position } of line) {
    const [, feature] = FEATURES.find(([word]) => word.test(unmarked(text))) ?? [];
    if (feature) throw new ShaderError(unsupported(`${feature} (\`${unmarked(text)}\`)`, position));
  }
}

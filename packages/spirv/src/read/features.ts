/** What to call the parts of SPIR-V that the IR lacks, in the words of those who write shaders. */

import { EXTENDED } from '../spellings.js';

type Names = Readonly<Record<number, string>>;

const OPERATIONS: readonly (readonly [first: number, last: number, name: string])[] = [
  [60, 60, 'atomic operations'],
  [96, 97, '`textureGather`'],
  [98, 98, 'a read of a storage image or a subpass input'],
  [105, 105, '`textureQueryLod`'],
  [106, 107, "a query of a texture's levels or samples"],
  [113, 115, '16-bit or 64-bit numbers'],
  [149, 152, 'arithmetic with a carry or a high word'],
  [227, 242, 'atomic operations'],
  [333, 366, 'subgroup operations'],
  [5381, 5381, '`helperInvocation`'],
  [EXTENDED + 76, EXTENDED + 78, '`interpolateAt`'],
];

export const nameOfOperation = (operation: number): string =>
  OPERATIONS.find(([first, last]) => operation >= first && operation <= last)?.[2] ??
  (operation < EXTENDED ? `opcode ${operation}` : `GLSL.std.450 instruction ${operation - EXTENDED}`);

/** Those that change what a shader means. */
export const UNSUPPORTED_DECORATIONS: Names = {
  15: 'tessellation',
  17: 'interpolation by sample',
  31: 'the `component` qualifier',
  32: 'dual-source blending',
  36: 'transform feedback',
  43: 'a subpass input',
};

/** Hints and promises, which a reader may pass over. */
export const HARMLESS_DECORATIONS = [8, 9, 19, 20, 21, 26, 4469, 4470, 5300, 5634];

export const UNSUPPORTED_MODES: Names = {
  6: '`pixel_center_integer`',
  9: '`early_fragment_tests`',
  11: 'transform feedback',
};

/** Either origin, depth that is replaced, greater, less or unchanged, and a workgroup's size. */
export const HARMLESS_MODES = [7, 8, 12, 14, 15, 16, 17];

export const OTHER_STAGES: Names = {
  1: 'tessellation',
  2: 'tessellation',
  3: 'a geometry stage',
};

export const OTHER_IMAGES: Names = {
  0: 'a 1D texture',
  3: 'an array of cube maps',
  4: 'a rectangle texture',
  5: 'a buffer texture',
  6: 'a subpass input',
};

export const OTHER_BUILTINS: Names = {
  3: '`gl_ClipDistance`',
  4: '`gl_CullDistance`',
  7: '`gl_PrimitiveID`',
  9: '`gl_Layer`',
  10: '`gl_ViewportIndex`',
  18: '`gl_SampleID`',
  19: '`gl_SamplePosition`',
  20: '`gl_SampleMask`',
  23: '`gl_HelperInvocation`',
  36: 'subgroup operations',
  41: 'subgroup operations',
  4424: '`gl_BaseVertex`',
  4425: '`gl_BaseInstance`',
  4426: '`gl_DrawID`',
  4440: '`gl_ViewIndex`',
};

/** What to call the parts of SPIR-V that the IR lacks, in the words of those who write shaders. */

import { EXTENDED } from '../spellings.js';

type Names = Readonly<Record<number, string>>;

const FINE_DERIVATIVE = 'a fine derivative';

export const OPEN_ARRAY = 'an array of textures of no fixed length';
export const NO_FORMAT = 'a storage image with no format';

const FIXES: Readonly<Record<string, string>> = {
  [FINE_DERIVATIVE]:
    'The derivatives of GLSL ES and MSL may be coarse. If that will do, use the plain form, such as `dFdx` or `dpdx`.',
  [OPEN_ARRAY]: 'Give its length by its name, as in `--constant textures=8`.',
  [NO_FORMAT]:
    'State one, as with `layout(rgba8)` in GLSL, `[[vk::image_format("rgba8")]]` in HLSL or `[format("rgba8")]` in Slang.',
};

export const fixForFeature = (feature: string): string =>
  FIXES[feature] ?? 'Remove it, or keep this shader in its own language.';

const OPERATIONS: readonly (readonly [first: number, last: number, name: string])[] = [
  [39, 39, 'a buffer reference'],
  [60, 60, 'an atomic operation on an image'],
  [73, 75, 'decoration groups'],
  [105, 105, '`textureQueryLod`'],
  [107, 107, 'a multisampled texture'],
  [117, 120, 'a buffer reference'],
  [149, 152, 'arithmetic with a carry or a high word'],
  [210, 212, FINE_DERIVATIVE],
  [305, 320, 'a sparse texture'],
  [333, 366, 'subgroup operations'],
  [4421, 4432, 'subgroup operations'],
  [4450, 4455, 'a dot product of packed integers'],
  [4456, 4460, 'a cooperative matrix'],
  [4472, 4479, 'a ray query'],
  [5056, 5056, 'a shader clock'],
  [5341, 5341, 'a ray query'],
  [5358, 5362, 'a cooperative matrix'],
  [5381, 5381, '`helperInvocation`'],
  [5614, 5615, 'an atomic operation on a float'],
  [6035, 6035, 'an atomic operation on a float'],
  [EXTENDED + 76, EXTENDED + 78, '`interpolateAt`'],
];

export const nameOfOperation = (operation: number): string =>
  OPERATIONS.find(([first, last]) => operation >= first && operation <= last)?.[2] ??
  (operation < EXTENDED ? `opcode ${operation}` : `GLSL.std.450 instruction ${operation - EXTENDED}`);

/** The decorations that change what a shader means. */
export const UNSUPPORTED_DECORATIONS: Names = {
  15: 'tessellation',
  17: 'interpolation by sample',
  20: 'buffers that may overlap',
  21: '`volatile`',
  31: 'the `component` qualifier',
  32: 'dual-source blending',
  36: 'transform feedback',
  37: 'transform feedback',
  39: 'a rounding mode',
  5285: 'an input for each vertex of a triangle',
  5355: 'a buffer reference',
  5356: 'a buffer reference',
};

/** Hints and promises, which a reader may ignore. */
// prettier-ignore
export const HARMLESS_DECORATIONS = Object.values({
  GLSLShared: 8, GLSLPacked: 9, Restrict: 19, Uniform: 26, UniformId: 27, NoSignedWrap: 4469, NoUnsignedWrap: 4470,
  NonUniform: 5300, CounterBuffer: 5634, UserSemantic: 5635, UserType: 5636,
});

/**
 * Global instructions that do not affect what functions compute. A capability or extension only enables other features,
 * each of which is refused where it is used.
 */
// prettier-ignore
export const HARMLESS_OPCODES = Object.values({
  Nop: 0, SourceContinued: 2, Source: 3, SourceExtension: 4, String: 7, Extension: 10, ExtInstImport: 11, ExtInst: 12,
  Capability: 17, ModuleProcessed: 330, ExtInstWithForwardRefs: 4433,
});

/** The memory operands of a load or store that can be ignored: all in the core specification except `Volatile`. */
export const HARMLESS_MEMORY_OPERANDS = 0x3e;

export const UNSUPPORTED_MODES: Names = {
  6: '`pixel_center_integer`',
  11: 'transform feedback',
  4446: '`post_depth_coverage`',
  4459: 'control over denormals',
  4460: 'control over denormals',
  4461: 'strict preservation of infinities, NaNs and the sign of zero',
  4462: 'a rounding mode',
  4463: 'a rounding mode',
  5027: '`gl_FragStencilRefARB`',
  5366: '`pixel_interlock_ordered`',
  5367: '`pixel_interlock_unordered`',
  5368: '`sample_interlock_ordered`',
  5369: '`sample_interlock_unordered`',
};

/** Either origin, early tests, depth that is replaced, greater, less or unchanged, and a workgroup's size. */
export const HARMLESS_MODES = [7, 8, 9, 12, 14, 15, 16, 17, 38];

export const OTHER_STAGES: Names = {
  1: 'tessellation',
  2: 'tessellation',
  3: 'a geometry stage',
  6: 'an OpenCL kernel',
  5313: 'a ray tracing stage',
  5364: 'a task stage',
  5365: 'a mesh stage',
};

export const OTHER_STORAGE_CLASSES: Names = {
  10: 'an atomic counter',
  5349: 'a buffer reference',
};

export const OTHER_IMAGES: Names = {
  4: 'a rectangle texture',
  5: 'a buffer texture',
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
  4426: '`gl_DrawID`',
  4438: '`gl_DeviceIndex`',
  4440: '`gl_ViewIndex`',
  4444: '`gl_ShadingRateEXT`',
  5014: '`gl_FragStencilRefARB`',
  5286: 'barycentric coordinates',
  5287: 'barycentric coordinates',
  5292: '`gl_FragSizeEXT`',
};

/** Sizes past which a shader is refused, well above what a GPU can run usefully, and bounds that keep built-ins defined. */

/** The most instructions in one stage, counting each inlined call. */
export const MAX_INSTRUCTIONS = 200_000;

/** The deepest nesting of branches and loops. Tint allows 127 levels, of which each takes two. Direct3D allows 64. */
export const MAX_NESTING = 60;

/** WGSL's limits on a function's parameters and a struct's members. */
export const MAX_PARAMETERS = 255;
export const MAX_MEMBERS = 1023;

/** Scalars in one array, struct or list. A 64 KiB uniform block holds this many. */
export const MAX_COMPONENTS = 16_384;

/** The most variants of one material: its tiers times its sets of options. */
export const MAX_VARIANTS = 4096;

/** `normalize` clamps a squared length to at least this, so that zero stays zero. No GPU flushes it to zero. */
export const LEAST_SQUARED_LENGTH = Math.fround(1e-37);

/** `smoothstep` takes equal edges to be this far apart, which makes it a step. */
export const LEAST_WIDTH = Math.fround(1e-20);

/** The least and the greatest float that an integer can hold. A conversion saturates there. */
export const CONVERTIBLE = { toI32: [-(2 ** 31), 2 ** 31 - 128], toU32: [0, 2 ** 32 - 256] } as const;

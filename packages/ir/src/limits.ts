/** Sizes past which a shader is refused, well above what a GPU can run usefully. */

/** In one stage, counting each inlined call. */
export const MAX_INSTRUCTIONS = 200_000;

/** Branches and loops inside each other. Tint refuses WGSL from about 62. */
export const MAX_NESTING = 48;

/** Scalars in one array, struct or list. A 64 KiB uniform block holds this many. */
export const MAX_COMPONENTS = 16_384;

/** Of one material: tiers times sets of options. */
export const MAX_VARIANTS = 4096;

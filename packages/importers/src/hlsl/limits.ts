/** Sizes past which HLSL is refused. They lie well above real use, and well below the end of the JavaScript stack. */

/** The deepest nesting of brackets, statements and right-associative operators. */
export const MAX_SYNTAX_DEPTH = 64;

/**
 * The same, counted through the functions, types and constants that are being worked out for each other. A body is
 * parsed at the depth of its first call, so the stack must hold both limits at once.
 */
export const MAX_TOTAL_DEPTH = 160;

export const MAX_CALL_DEPTH = 32;

/** The most expressions and statements in one function, with its loops unrolled and its calls inlined. */
export const MAX_STEPS = 500_000;

export const MAX_UNROLLED_ITERATIONS = 1024;

/** WebGL refuses deeper structs. Arrays have the same limit on their dimensions. */
export const MAX_TYPE_DEPTH = 4;

/** The most errors that are reported at once. */
export const MAX_FAULTS = 20;

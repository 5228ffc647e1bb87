/**
 * How our MSL is meant to be compiled. Section numbers are those of the Metal Shading Language Specification.
 *
 * The newest syntax that we print is `[[invariant]]`, from MSL 2.1. But the compiler ignores it without the option to
 * preserve invariance (1.6.4), which came with iOS 14 and macOS 11, as MSL 2.3 did. That option leaves other positions alone.
 *
 * Fast maths (1.6.3) assumes no NaN or infinity, as GLSL ES and WGSL may. The spellings avoid the fast functions that go
 * wrong on ordinary operands, and a stage that looks for such values asks to be compiled without it.
 */
export const METAL_OPTIONS = { languageVersion: '2.3', fastMath: true, preserveInvariance: true } as const;

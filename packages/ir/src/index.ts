export {
  bitsToFloat,
  floatToBits,
  floatToHalfBits,
  halfBitsToFloat,
  LARGEST_FLOAT,
  type DrawStage,
  type Stage,
  type StorageFormat,
} from '@mordant/runtime';
export { draft, revise, withOperands } from './allocate.js';
export * from './builder.js';
export type * from './built.js';
export * from './builtins/bits.js';
export type { ComponentwiseName } from './builtins/componentwise.js';
export type { Builtin, CostClass, Overload, ScalarMath } from './builtins/definition.js';
export * from './builtins/domains.js';
export * from './builtins/table.js';
export * from './builtins/write-out.js';
export * from './constants.js';
export * from './describe.js';
export * from './diagnostics.js';
export * from './flow/carry-escapes.js';
export * from './flow/complete-body.js';
export * from './flow/endless.js';
export * from './flow/flatten-branch.js';
export * from './flow/flow-builder.js';
export * from './flow/guard-jumps.js';
export * from './flow/initialise-locals.js';
export * from './inline.js';
export * from './instruction-map.js';
export * from './instructions.js';
export * from './layout.js';
export * from './limits.js';
export * from './memory.js';
export * from './parameter-block.js';
export * from './pipeline.js';
export * from './post-chain.js';
export * from './precision.js';
export * from './print.js';
export * from './ranges.js';
export * from './resources.js';
export * from './rewrite.js';
export * from './shader.js';
export * from './shared-storage.js';
export * from './stages.js';
export * from './textures.js';
export * from './tuple-map.js';
export * from './types.js';
export * from './validate.js';
export * from './variant.js';
export * from './walk.js';
export * from './words.js';
export * from './asset-budget.js';

export { cellsBehind } from './analyses/cells.js';
export { Demand } from './analyses/demand.js';
export { isOnlySeen } from './analyses/error-budget.js';
export { declaredRanges, readsBlock, slotsReadBy } from './analyses/parameter-reads.js';
export { perLightIn } from './analyses/per-light.js';
export { addTallies, Paths, totalOf, type Extent, type Tally } from './analyses/paths.js';
export { Uniformity } from './analyses/uniformity.js';
export { COMMUTATIVE } from './analyses/value-numbers.js';
export { DeclarationCheck } from './checks/declarations.js';
export { Hoister } from './hoist/hoist.js';
export { splitLight } from './hosted/split-light.js';
export { removeDeadCode } from './optimise/dead-code.js';
export { foldModule } from './optimise/fold.js';
export { mergeValues } from './optimise/merge-values.js';
export { shareSamples } from './optimise/share-samples.js';
export {
  liveCode,
  optimise,
  optimiseForeign,
  optimiseHosted,
  optimiseStage,
  readableCode,
  type ForeignNeeds,
} from './pipelines.js';
export { showingNan } from './show-nan.js';

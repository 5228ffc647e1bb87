/**
 * The version of the cost model: the library, the optimiser, the estimates and the counting of slots. It is a digest of
 * the figures of fixed shaders, and `tests/end-to-end/cost-model.test.ts` prints the new one when they change.
 */
export const COST_MODEL = '23def0cf';

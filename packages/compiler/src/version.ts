/** What a manifest or a report says of the Mordant that wrote it. */

/** That of `package.json`, which the compiler cannot read in a browser. A test keeps the two equal. */
export const MORDANT_VERSION = '0.1.0';

/**
 * Stands for all that turns a source into figures: the library, the optimiser, the estimates and the counting of slots.
 * It is a digest of the figures of fixed shaders, and `tests/end-to-end/cost-model.test.ts` gives the new one when they change.
 */
export const COST_MODEL = '23def0cf';

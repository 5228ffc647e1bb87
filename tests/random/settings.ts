/** CI runs a few hundred programs from one seed. `RANDOM_RUNS=10000 RANDOM_SEED=7` asks for more, or for others. */

export const settingsFor = (defaultRuns) => ({
  numRuns: Number(process.env.RANDOM_RUNS ?? defaultRuns),
  seed: Number(process.env.RANDOM_SEED ?? 1),
});

export const NO_TIME_LIMIT = { timeout: 0 };

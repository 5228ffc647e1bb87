export type Contestants = Readonly<Record<string, () => unknown>>;

export const median = (samples: readonly number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1]!;

const shuffled = <T>(items: readonly T[]): T[] =>
  items
    .map((item) => ({ item, key: Math.random() }))
    .toSorted((a, b) => a.key - b.key)
    .map(({ item }) => item);

/**
 * Median milliseconds for each. They take turns, so that a busy moment on the machine slows them all alike. The order
 * changes, or a garbage collection that comes once a round would always fall on the same one.
 */
export async function race(
  contestants: Contestants,
  { warmUps, runs }: { warmUps: number; runs: number },
): Promise<Map<string, number>> {
  const samples = new Map(Object.keys(contestants).map((name) => [name, [] as number[]]));
  for (let round = 0; round < warmUps + runs; round++) {
    for (const [name, run] of shuffled(Object.entries(contestants))) {
      const start = performance.now();
      await run();
      if (round >= warmUps) samples.get(name)!.push(performance.now() - start);
    }
  }
  return new Map([...samples].map(([name, times]) => [name, median(times)]));
}

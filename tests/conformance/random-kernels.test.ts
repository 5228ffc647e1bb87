import * as fc from 'fast-check';
import { barrier, compute, loop, storageBuffer, u32 } from 'mordant';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { expectedOf, initialStorage, kernelOf, kernels } from '../random/kernels.js';
import { NO_TIME_LIMIT, settingsFor } from '../random/settings.js';

let browser;
beforeAll(async () => void (browser = await BrowserRig.launch()));
afterAll(() => browser.close());

const RIGS = Object.keys(KERNEL_RIGS);

const asWords = (storage) =>
  Object.fromEntries(Object.entries(storage).map(([name, { buffer }]) => [name, new Uint32Array(buffer)]));

// Workgroups would race on a GPU, so there is one.
test.each(RIGS)('random atomics leave what plain JavaScript does, on %s', NO_TIME_LIMIT, async (rig) => {
  for (const statements of fc.sample(kernels, settingsFor(4))) {
    const buffers = asWords(initialStorage());
    const result = await KERNEL_RIGS[rig]({ shader: kernelOf(statements), workgroups: [1, 1, 1], buffers }, browser);
    expect({ ...buffers, ...asWords(result) }, JSON.stringify(statements)).toEqual(asWords(expectedOf(statements, 1)));
  }
});

test.each(RIGS)("a read-only buffer and a buffer's length may decide whether a barrier runs, on %s", async (rig) => {
  const rounds = storageBuffer('rounds', { element: u32 });
  const out = storageBuffer('out', { element: u32, access: 'read-write' });
  const shader = compute('rounds', {
    workgroupSize: [2],
    main: ({ localIndex, workgroupId }) =>
      loop(rounds.get(workgroupId.x).add(out.count()), () => {
        const other = out.get(localIndex.bitXor(1));
        barrier();
        out.set(localIndex, other.add(1));
        barrier();
      }),
  });
  const buffers = { rounds: Uint32Array.of(3), out: Uint32Array.of(10, 20) };
  const result = await KERNEL_RIGS[rig]({ shader, workgroups: [1, 1, 1], buffers }, browser);
  expect([...result.out]).toEqual([25, 15]);
});

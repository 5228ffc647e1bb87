import * as fc from 'fast-check';
import { dispatch } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { expectedOf, initialStorage, kernelOf, kernels, OPERATIONS, WORKGROUPS } from './kernels.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

test('a built kernel leaves in its buffers what plain JavaScript does', NO_TIME_LIMIT, () => {
  const seen = Object.fromEntries([...OPERATIONS, 'outside'].map((name) => [name, 0]));
  const property = fc.property(kernels, (statements) => {
    const storageBuffers = initialStorage();
    dispatch(kernelOf(statements), { workgroups: [WORKGROUPS], storageBuffers, instrumented: true });
    expect(storageBuffers).toEqual(expectedOf(statements, WORKGROUPS, seen));
  });
  fc.assert(property, settingsFor(300));
  console.info('kernels:', seen);
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
});

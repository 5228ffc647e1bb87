import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { judge } from '../../tools/conformance/judges.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { prepareRun } from '../../tools/conformance/kernels/run.js';
import { KERNEL_CASES } from '../support/kernels.js';
import { STORAGE_KERNEL_CASES } from '../support/storage-kernels.js';

let browser;
beforeAll(async () => void (browser = await BrowserRig.launch()));
afterAll(() => browser.close());

/** Why a rig gets a case wrong. Its test then demands that it does, so that the excuse cannot outlive the fault. */
const FAULTS = {
  hlsl: {
    'arrays of arrays in workgroup memory': 'vkd3d drops the computed index from a load such as `shared[i][0]`.',
  },
  unoptimised: { 'an integer that its format cannot hold saturates': 'A pass of the compiler does that.' },
};

describe.each([...KERNEL_CASES, ...STORAGE_KERNEL_CASES])(
  '$name',
  ({ name: caseName, run, expected, tolerance = 0 }) => {
    test.each(Object.keys(KERNEL_RIGS))('on %s', async (rig) => {
      const result = await KERNEL_RIGS[rig](run, browser);
      const found = {};
      for (const [name, values] of Object.entries(expected)) {
        // A value that is near enough, or that the case leaves open, stands as the expected one.
        found[name] = Array.from(result[name], (value, index) =>
          values[index] === undefined || Math.abs(value - values[index]) <= tolerance ? values[index] : value,
        );
      }
      const fault = FAULTS[rig]?.[caseName];
      const somethingElse = expect.not.objectContaining(expected);
      expect(found, fault).toEqual(fault ? somethingElse : expected);
    });

    test('is valid SPIR-V and GLSL ES', async () => {
      for (const target of ['spirv', 'glsl-es']) {
        const { kernel, code } = await prepareRun(run, target);
        expect(await judge(kernel.stage.file, code)).toBe('');
      }
    });
  },
);

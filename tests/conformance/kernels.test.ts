import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { judge } from '../../tools/conformance/judges.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { prepareRun } from '../../tools/conformance/kernels/run.js';
import { KERNEL_CASES } from '../support/kernels.js';

let browser;
beforeAll(async () => void (browser = await BrowserRig.launch()));
afterAll(() => browser.close());

/** Why vkd3d gets a case wrong. Its test then demands that it does, so that the excuse cannot outlive the fault. */
const VKD3D_FAULTS = {
  'arrays of arrays in workgroup memory': 'It drops the computed index from a load such as `shared[i][0]`.',
};

describe.each(KERNEL_CASES)('$name', ({ name: caseName, run, expected, tolerance = 0 }) => {
  test.each(Object.keys(KERNEL_RIGS))('on %s', async (rig) => {
    const result = await KERNEL_RIGS[rig](run, browser);
    const found = {};
    for (const [name, values] of Object.entries(expected)) {
      // A value that is near enough, or that the case leaves open, stands as the expected one.
      found[name] = Array.from(result[name], (value, index) =>
        values[index] === undefined || Math.abs(value - values[index]) <= tolerance ? values[index] : value,
      );
    }
    const fault = rig === 'hlsl' ? VKD3D_FAULTS[caseName] : undefined;
    const somethingElse = expect.not.objectContaining(expected);
    expect(found, fault).toEqual(fault ? somethingElse : expected);
  });

  test('is valid SPIR-V and GLSL ES', async () => {
    for (const target of ['spirv', 'glsl-es']) {
      const { kernel, code } = await prepareRun(run, target);
      expect(await judge(kernel.stage.file, code)).toBe('');
    }
  });
});

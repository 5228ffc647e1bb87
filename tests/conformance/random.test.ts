import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { judge } from '../../tools/conformance/judges.js';
import { Rigs } from '../../tools/conformance/rigs.js';
import { isLegal, programs, sceneOf } from '../random/programs.js';
import { NO_TIME_LIMIT, settingsFor } from '../random/settings.js';
import { differences } from '../support/conformance.js';
import { codeOf } from '../support/shaders.js';

const BATCH = 100;

/** For each program, what is wrong with it on any target. */
async function faultsOf(rigs, batch) {
  const scenes = batch.map((program) => sceneOf(program, false));
  const results = await rigs.draw(scenes, ['evaluator', 'webgl2', 'webgpu', 'msl', 'hlsl']);
  const faults = [];
  for (const [index, scene] of scenes.entries()) {
    const invalid = await judge('random.spv', await codeOf(scene.draws[0].shader, 'spirv'));
    faults.push({ ...differences(results[index], scene), ...(invalid && { invalid }) });
  }
  return faults;
}

test('all targets agree on random programs, to the bit', NO_TIME_LIMIT, async () => {
  const { numRuns, seed } = settingsFor(200);
  const legal = programs.filter((program) => isLegal(sceneOf(program, false)));
  for (let done = 0; done < numRuns; done += BATCH) {
    // A page keeps all that it has drawn, so each batch has a new one.
    const rigs = await Rigs.start();
    onTestFinished(() => rigs.close());
    const settings = { seed: seed + done, numRuns: Math.min(BATCH, numRuns - done) };
    const faults = await faultsOf(rigs, fc.sample(fc.tuple(legal), settings).flat());
    const first = faults.findIndex((found) => Object.keys(found).length > 0);
    if (first !== -1) {
      // Compiling one at a time is slow, so only a program that has failed is run again, to shrink it.
      const property = fc.asyncProperty(legal, async (program) => {
        const [found] = await faultsOf(rigs, [program]);
        if (Object.keys(found).length > 0) throw new Error(JSON.stringify(found, undefined, 2));
      });
      await fc.assert(property, { ...settings, path: String(first), interruptAfterTimeLimit: 90_000 });
    }
    expect(faults[first]).toBeUndefined();
    await rigs.close();
  }
});

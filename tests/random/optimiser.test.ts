import { DRAW_STAGES } from '@mordant/format';
import { printModule } from '@mordant/ir';
import { readSpirv, writeSpirv } from '@mordant/spirv';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bind } from '../../packages/compiler/src/bind/bind.js';
import { Hoister } from '../../packages/passes/src/hoist/hoist.js';
import { optimise } from '../../packages/passes/src/pipelines.js';
import { drawRecorded, drawShipped } from '../../tools/conformance/cpu.js';
import { record } from '../support/shaders.js';
import { isLegal, programs, sceneOf, shaderOf } from './programs.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

/** Adding 0 makes -0 into 0, which the optimiser does not keep apart. */
const valuesOf = (picture) => Array.from(picture, (value) => value + 0);

test('optimised equals unoptimised on the evaluator', NO_TIME_LIMIT, async () => {
  const seen = { all: 0, legal: 0, varied: 0, gathers: 0, buffers: 0 };
  const property = fc.asyncProperty(programs, async (program) => {
    const scene = sceneOf(program, true);
    seen.all++;
    if (!isLegal(scene)) return;
    const picture = valuesOf(await drawShipped(scene));
    expect(picture).toEqual(valuesOf(await drawRecorded(scene)));
    const code = printModule(record(scene.draws[0].shader));
    seen.gathers += Number(code.includes('.gather('));
    seen.buffers += Number(code.includes('read pairs'));
    seen.legal++;
    seen.varied += Number(new Set(picture).size > 8);
  });
  await fc.assert(property, settingsFor(300));
  console.info('optimiser:', seen);
  expect(seen.varied).toBeGreaterThan(seen.all / 2);
  expect(Math.min(seen.gathers, seen.buffers)).toBeGreaterThan(seen.all / 10);
});

test('reading what we wrote changes nothing', NO_TIME_LIMIT, () => {
  const property = fc.property(programs, (program) => {
    fc.pre(isLegal(sceneOf(program, true)));
    const shader = shaderOf(program, true);
    const hoister = new Hoister(shader.parameterBlock);
    const optimised = optimise(
      { vertex: record(shader, 'vertex'), fragment: record(shader, 'fragment') },
      { parameters: shader.parameterBlock, hoister },
    );
    const [bound] = bind(
      shader,
      [optimised],
      hoister.hoisted.map(({ block }) => block),
    ).programs;
    for (const stage of DRAW_STAGES) {
      const written = writeSpirv(bound[stage]);
      const read = readSpirv(written);
      expect(printModule(read)).toBe(printModule(bound[stage]));
      expect(writeSpirv(read).words).toEqual(written.words);
    }
  });
  fc.assert(property, settingsFor(300));
});

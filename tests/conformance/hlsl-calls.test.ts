/** Random call graphs in HLSL, against vkd3d. It inlines every call, so its SPIR-V has no arguments for us to misread. */

import { Quad, Resources } from '@mordant/evaluator';
import { interfaceOf } from '@mordant/ir';
import * as fc from 'fast-check';
import { i32 } from 'mordant';
import { expect, test } from 'vitest';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { VKD3D } from '../../tools/conformance/direct3d/vkd3d.js';
import { runProgram, tryProgram } from '../../tools/conformance/programs.js';
import { callGraph, PRELUDE } from '../random/hlsl-calls.js';
import { NO_TIME_LIMIT, settingsFor } from '../random/settings.js';
import { imported } from '../support/foreign.js';
import { callerOf } from '../support/hlsl.js';
import { screen } from '../support/shaders.js';

const ARGUMENTS = [0, 1, 2, 3, 10, 47, 128, 201];

/** One for each component of the result. */
const BATCH = 4;

function librarySource(programs) {
  const own = (text, index) => text.replaceAll('$', `P${index}_`);
  const results = programs.map(({ entry }, index) => `${own(entry, index)}(n)`);
  const sources = programs.map(({ source }, index) => own(source, index));
  return [PRELUDE, ...sources, `float4 f(int n) { return float4(${results.join(', ')}); }`].join('\n');
}

const recorded = (shader) =>
  shader.record({ variant: shader.variants[0], pass: shader.passes[0], without: [] }).fragment;

const shipped = (shader) => buildVariant(shader, shader.variants[0], { without: [] }).passes[0].stages.fragment.module;

/** The colour of a fragment stage for each argument, which it takes as the X of its position. */
function resultsOf(module) {
  const quad = new Quad(module, new Resources({}, interfaceOf(module)));
  const { register } = quad.outputs[0];
  return ARGUMENTS.map((argument) => {
    for (const input of quad.inputs) quad.registers[input.register] = argument;
    quad.run();
    return [...quad.registers.subarray(register, register + BATCH)];
  });
}

/** vkd3d 2.1 loops for ever on about one program in 5,000. Others take it well under a second of processor time. */
const CPU_LIMIT = '--cpu=5:6';

/** Undefined if vkd3d does not end. */
async function compileWithVkd3d(library) {
  const source = `${library}\nfloat4 main(float4 at : SV_Position) : SV_Target { return f(int(at.x)); }`;
  const command = [CPU_LIMIT, '--core=0', VKD3D, '-x', 'hlsl', '-b', 'dxbc-tpf', '-p', 'ps_5_0'];
  const { output: bytecode, complaint } = await tryProgram('prlimit', command, source);
  if (complaint.includes('SIGXCPU')) return undefined;
  if (complaint) throw new Error(complaint);
  const spirv = await runProgram(VKD3D, ['-x', 'dxbc-tpf', '-b', 'spirv-binary'], bytecode);
  return imported('judge.spv', spirv);
}

test('random call graphs compute what vkd3d does, before and after the optimiser', NO_TIME_LIMIT, async () => {
  const { numRuns, seed } = settingsFor(200);
  // Its first run installs it, which must not be cut short.
  await runProgram(VKD3D, ['--version']);
  const counts = {};
  let unjudged = 0;
  const property = fc.asyncProperty(fc.array(callGraph, { minLength: BATCH, maxLength: BATCH }), async (programs) => {
    const library = librarySource(programs);
    const judge = await compileWithVkd3d(library);
    unjudged += Number(!judge);
    fc.pre(judge !== undefined);
    const call = callerOf(library);
    const shader = screen(({ fragCoord }) => call({ n: i32(fragCoord.x) }));
    const expected = resultsOf(recorded(judge));
    expect(resultsOf(recorded(shader)), library).toEqual(expected);
    expect(resultsOf(shipped(shader)), library).toEqual(expected);
    for (const { coverage } of programs)
      for (const [name, isReached] of Object.entries(coverage)) counts[name] = (counts[name] ?? 0) + Number(isReached);
  });
  await fc.assert(property, { seed, numRuns: Math.ceil(numRuns / BATCH), endOnFailure: true });
  expect(unjudged).toBeLessThanOrEqual(1 + numRuns / 1000);
  for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThanOrEqual(numRuns / 20);
});

/** Statements on integers mean the same in HLSL and in JavaScript, so JavaScript can say what random ones compute. */

import * as fc from 'fast-check';
import { f32, i32, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { drawRecorded, drawShipped } from '../../tools/conformance/cpu.js';
import { pictureOf, sceneOf } from '../support/conformance.js';
import { callerOf } from '../support/hlsl.js';
import { screen } from '../support/shaders.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

const DEPTH = 3;

/** Fills a template with what its arbitraries give. */
const text = (parts, ...holes) => fc.tuple(...holes).map((values) => String.raw(parts, ...values));
const among = (...texts) => fc.constantFrom(...texts);

/** `counters` are those of the loops around it, and `jumps` the statements that may stand in it. */
function blocks(depth, counters, jumps) {
  const value = among('n', 'a', '0', '1', '2', '3', ...counters);
  const condition = text`(${value} & 3) ${among('<', '==', '!=', '>=')} (${value} & 3)`;
  const mark = text`a = (a * 5 + ${value} + 1) & 1023;`;
  const jump = text`${among('', '[flatten]')} if (${condition}) ${among(...jumps)}`;
  if (depth === 0) return fc.array(fc.oneof(mark, jump), { maxLength: 2 }).map((list) => list.join(' '));

  const counter = `i${depth}`;
  const i = fc.constant(counter);
  const inner = blocks(depth - 1, counters, jumps);
  const iteration = blocks(depth - 1, [...counters, counter], [...jumps, 'break;', 'continue;']);
  const arm = text`${blocks(depth - 1, counters, [...jumps, 'break;'])} ${among('', 'break;', ...jumps)}`;
  const [hint, limit] = [
    among('', '[loop]', '[unroll]', '[unroll(5)]'),
    among('0', '3', '(n & 3)', ...counters.map((outer) => `(${outer} & 3)`)),
  ];
  const statement = fc.oneof(
    mark,
    jump,
    text`${among('', '[flatten]')} if (${condition}) { ${inner} } else if (${condition}) { ${inner} ${among('', ...jumps)} } else { ${inner} }`,
    text`${hint} for (int ${i} = 0; ${i} ${among('<', '<=', '!=')} ${limit}; ${i}++) { ${iteration} }`,
    text`${hint} for (int ${i} = ${limit}; ${i} >= 0; ${i} -= ${among('1', '2')}) { ${iteration} }`,
    text`{ int ${i} = 0; ${hint} while (${i}++ < ${limit}) { ${iteration} } a += ${i}; }`,
    text`{ int ${i} = 0; ${hint} do { ${iteration} } while (++${i} < ${limit}); a += ${i}; }`,
    text`switch (${value} & 3) { case 0: ${arm} ${among('default:', 'case 1: case 3:')} ${arm} case 2: ${arm} }`,
  );
  return fc.array(statement, { minLength: 1, maxLength: 3 }).map((list) => list.join('\n'));
}

test('random control flow computes what JavaScript does, before and after the optimiser', NO_TIME_LIMIT, async () => {
  const property = fc.asyncProperty(blocks(DEPTH, [], ['return a + 2000;']), async (statements) => {
    const body = `int a = n; ${statements} return a;`;
    const inJavaScript = new Function('n', body.replaceAll('int ', 'let ').replace(/\[.*?\]/g, ''));
    const call = callerOf(`int f(int n) { ${body} }`);
    const shader = screen(({ fragCoord }) => vec4(f32(call({ n: i32(fragCoord.x) }))));
    const scene = sceneOf(shader, 8, 1);
    const expected = pictureOf(scene, (n) => Array(4).fill(inJavaScript(n)));
    expect([[...(await drawRecorded(scene))], [...(await drawShipped(scene))]]).toEqual([expected, expected]);
  });
  await fc.assert(property, settingsFor(40));
});

/** Imported HLSL on every target, against results that were worked out by hand. */

import { array, i32, variable, vec3, vec4, when } from 'mordant';
import { dye } from '../../examples/import/tunic.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { DYE_TABLE } from '../support/dye-table.js';
import { PROGRAMS } from '../support/hlsl-cases.js';
import { callerOf } from '../support/hlsl.js';
import { screen } from '../support/shaders.js';

const programs = Object.values(PROGRAMS);
const callers = programs.map(([source]) => callerOf(source));

// Each column runs one program. Its arguments depend on the pixel, so that nothing moves to the host.
const language = screen(({ fragCoord }) => {
  const color = variable(vec4(0));
  const args = { x: fragCoord.y.mul(3), n: i32(fragCoord.y).add(3) };
  callers.forEach((call, column) => when(i32(fragCoord.x).eq(column), () => color.set(call(args))));
  return color.get();
});

const dyed = screen(({ fragCoord }) => {
  const at = (valueOf) => array(DYE_TABLE.map(valueOf)).at(i32(fragCoord.x));
  const [color, target] = [at((row) => vec3(...row.color)), at((row) => vec3(...row.hsv))];
  return vec4(dye({ color, target, mask: at((row) => row.mask), gradient: at((row) => row.gradient) }), 1);
});

testOnEveryRig([
  {
    name: 'the language',
    scene: sceneOf(language, programs.length, 1),
    expected: (column) => programs[column][1],
    tolerance: { error: 2e-3 },
  },
  {
    name: 'the dye',
    scene: sceneOf(dyed, DYE_TABLE.length, 1),
    expected: (column) => [...DYE_TABLE[column].result, 1],
    tolerance: { error: 2e-5 },
  },
]);

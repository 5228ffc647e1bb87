/** The traps of a shader language inside JavaScript that must give the right pixel. Those that must fail are in `end-to-end/diagnostics.test.ts`. */

import { f32, i32, param, texture2d, u32, uniformIf, variable, vec4, when } from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { screen } from '../support/shaders.js';
import { solid } from '../support/textures.js';

const image = texture2d('image');

testOnEveryRig([
  {
    name: '1 / 2 is a half in floats and 0 in integers, folded or not',
    scene: sceneOf(
      screen(({ fragCoord }) =>
        vec4(f32(1).div(2), i32(1).div(2), fragCoord.x.mul(2).div(2), i32(fragCoord.x.mul(2)).div(2)),
      ),
    ),
    expected: [0.5, 0, 0.5, 0],
  },
  {
    name: 'unsigned 16777217 stays exact, as a constant and as a parameter',
    scene: sceneOf(
      screen(
        ({ params, fragCoord }) =>
          vec4(
            u32(16_777_217).bitAnd(3),
            params.large.bitAnd(3),
            params.large.eq(16_777_217),
            u32(fragCoord.x.mul(2)).add(16_777_217).rem(16),
          ),
        { large: param.uint(16_777_217) },
      ),
    ),
    expected: [1, 1, 1, 2],
  },
  {
    name: 'one value serves several arms of nested branches',
    scene: sceneOf(
      screen(({ params, fragCoord }) => {
        const shared = image.sample(fragCoord.xy).r.add(fragCoord.x);
        const result = variable(0);
        when(
          fragCoord.x.lt(2),
          () =>
            when(
              fragCoord.x.lt(1),
              () => result.set(shared),
              () => result.set(shared.mul(10)),
            ),
          () =>
            uniformIf(
              params.on.not(),
              () => result.set(shared.neg()),
              () => result.set(shared.mul(100)),
            ),
        );
        return vec4(result.get(), shared, 0, 0);
      }),
      3,
      1,
      { textures: { image: solid(1, 1, 1, 1) } },
    ),
    expected: [1.5, 1.5, 0, 0, 25, 2.5, 0, 0, 350, 3.5, 0, 0],
  },
  {
    name: 'an input that is first touched in a branch is still there after it',
    scene: sceneOf(
      screen((inputs) => {
        const result = variable(0);
        uniformIf(inputs.params.on.not(), () =>
          result.set(inputs.uv.x.add(inputs.fragCoord.y).add(inputs.params.amount)),
        );
        return vec4(result.get(), inputs.uv.x, inputs.fragCoord.y, inputs.params.amount);
      }),
    ),
    expected: [0, 0.5, 0.5, 0.5],
  },
]);

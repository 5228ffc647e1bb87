/** Each name is given to a shader's every kind of thing at once. */

import { f32, fn, param, program, struct, texture2d, uniformBlock, variable, vec2, vec4, when } from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { solid } from '../support/textures.js';

const NAMES = [
  ...'kernel fragment constant device thread sampler level bias half float3 template operator new metal as_type saturate rsqrt M_PI_F texture2d uint'.split(
    ' ',
  ),
  ...'input output in out filter sample flat texture mix vec3 main gl_Position GL_ES webgl_x precision active mordant_toTexture v_uv position fragColor'.split(
    ' ',
  ),
  ...'target loop let fn var alias self f32 vec4f select textureSample array override discard'.split(' '),
  ...'constructor _ a__b 2d masks0 padding Array VertexOutput main_1 i'.split(' '),
  'café',
  '染料',
  'цвет',
  '🎨',
  'two words',
  '*/ #error "\\\n',
  'x'.repeat(100),
];

function caseOf(name) {
  const one = (value) => Object.defineProperty({}, name, { value, enumerable: true });
  const Struct = struct(name, one(f32));
  const twice = fn(name, { params: one(Struct), returns: f32, body: (args) => args[name][name].mul(2) });
  const block = uniformBlock(name, { group: 0, binding: 0, fields: one(f32) });
  const image = texture2d(name);
  const shader = program('names', {
    params: one(param.float(0)),
    attributes: one(vec2),
    state: { cull: 'none' },
    vertex: ({ attributes }) => ({ position: vec4(attributes[name], 0, 1), varyings: one(block[name].add(1)) }),
    fragment({ params, varyings, fragCoord }) {
      const state = variable(0, name);
      when(fragCoord.x.gt(0), () => state.set(twice(one(Struct(one(params[name]))))));
      return vec4(state.get(), varyings[name], image.sample(vec2(0)).r.mul(block[name]).named(name), 1);
    },
  });
  const inputs = {
    params: one(3),
    blocks: one(one([5])),
    attributes: one([-1, -1, 3, -1, -1, 3]),
    textures: one(solid(1, 1, 1, 1)),
  };
  return {
    name: JSON.stringify(name),
    scene: sceneOf(shader, 1, 1, inputs),
    expected: [6, 6, 5, 1],
    tolerance: { error: 1e-6 },
  };
}

testOnEveryRig(NAMES.map(caseOf));

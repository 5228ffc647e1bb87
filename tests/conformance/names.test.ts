/** Each name is given to a shader's every kind of thing at once. */

import {
  arrayOf,
  array,
  f32,
  fn,
  loop,
  param,
  program,
  struct,
  texture2d,
  uniformBlock,
  variable,
  vec2,
  vec4,
  when,
} from 'mordant';
import { METAL_MACROS } from '../../tools/conformance/metal/macros.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { screen } from '../support/shaders.js';
import { solid } from '../support/textures.js';

const NAMES = [
  ...'kernel fragment constant device thread sampler level bias half float3 template operator new metal as_type saturate rsqrt M_PI_F texture2d uint'.split(
    ' ',
  ),
  ...'input output in out filter sample flat texture mix vec3 main gl_Position GL_ES webgl_x precision active mordant_toTexture v_uv position fragColor'.split(
    ' ',
  ),
  ...'target loop let fn var alias self f32 vec4f select textureSample array override discard'.split(' '),
  ...'constructor _ a__b 2d masks0 padding Array VertexOutput main_1 i s_address'.split(' '),
  ...'Pass technique Texture2D line linear lerp mul min16float2 float2x2 RasterizerOrderedBuffer Varyings PixelOutput result'.split(
    ' ',
  ),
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

function macros() {
  const block = uniformBlock('Macros', {
    group: 0,
    binding: 0,
    fields: Object.fromEntries(METAL_MACROS.map((name) => [name, f32])),
  });
  const shader = screen(() => vec4(METAL_MACROS.reduce((sum, name) => sum.add(block[name]).named(name), f32(0))));
  const blocks = { Macros: new Uint8Array(new Float32Array(256).fill(1).buffer) };
  return {
    name: "every macro of Metal's library",
    scene: sceneOf(shader, 1, 1, { blocks }),
    expected: Array(4).fill(METAL_MACROS.length),
  };
}

function membersNamedAsTypes() {
  const Light = struct('Light', { power: f32 });
  const Rig = struct('Rig', { Light, Fill: Light, Array: arrayOf(f32, 2), more: arrayOf(f32, 2), Rig: f32 });
  const block = uniformBlock('Lights', { group: 0, binding: 0, fields: { Light, Fill: Light, Lights: f32 } });
  const shader = screen(({ fragCoord: { x } }) => {
    const [Array, more] = [array([x, x]), array([x, x.mul(3)])];
    const rig = variable(
      Rig({ Light: Light({ power: x }), Fill: Light({ power: block.Fill.power }), Array, more, Rig: x }),
    );
    loop(2, (index) => rig.field('more').at(index).set(rig.field('more').at(1).get().add(block.Lights)));
    return vec4(block.Light.power, rig.get().Fill.power, rig.get().more.at(0), 1);
  });
  const blocks = { Lights: { Light: [2], Fill: [3], Lights: [4] } };
  return {
    name: 'a member with the name of a type',
    scene: sceneOf(shader, 1, 1, { blocks }),
    expected: [2, 3, 5.5, 1],
    onLlvmpipe: true,
  };
}

testOnEveryRig([...NAMES.map(caseOf), macros(), membersNamedAsTypes()]);

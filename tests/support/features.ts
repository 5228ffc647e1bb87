/** Shaders that between them use every part of the language, for the judges and for round trips. */

import {
  array,
  arrayOf,
  depthTexture2d,
  depthTexture2dArray,
  depthTextureCube,
  dFdx,
  dFdy,
  discard,
  f32,
  flat,
  fn,
  fwidth,
  i32,
  inverse,
  isinf,
  isnan,
  ivec2,
  ivec3,
  ivec4,
  loop,
  mat2,
  mat3,
  mat3x2,
  mat4,
  min,
  outerProduct,
  param,
  program,
  select,
  struct,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
  u32,
  uniformBlock,
  uniformIf,
  uvec4,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { screen } from './shaders.js';

const sum = (...values) => values.reduce((total, value) => total.add(value));

const [flat2d, layers, volume, sky] = [
  texture2d('flat2d'),
  texture2dArray('layers'),
  texture3d('volume'),
  textureCube('sky'),
];
const shadows = [depthTexture2d('shadow'), depthTexture2dArray('cascades'), depthTextureCube('shadowCube')];

export const textures = screen(
  ({ params, uv }) => {
    const [direction, layer, offset] = [vec3(uv, 1), params.any, { offset: [1, -2] }];
    return sum(
      flat2d.sample(uv),
      flat2d.sampleBias(uv, 1, offset),
      flat2d.sampleLevel(uv, 1, offset),
      flat2d.sampleGrad(uv, dFdx(uv), dFdy(uv)),
      flat2d.fetch(ivec2(uv)),
      layers.sample(uv, layer, offset),
      layers.sampleLevel(uv, 1, 0),
      layers.sampleGrad(uv, layer, uv, fwidth(uv), offset),
      layers.fetch(ivec2(0), layer, 1),
      volume.sample(direction),
      volume.sampleLevel(direction, 1, { offset: [1, 0, -1] }),
      volume.fetch(ivec3(direction)),
      sky.sampleBias(direction, 1),
      sky.sampleGrad(direction, direction, direction),
      shadows[0].sampleCompare(uv, 0.5, offset),
      shadows[1].sampleCompare(uv, layer, 0.5, offset),
      shadows[2].sampleCompare(direction, 0.5),
      vec4(flat2d.size(1), sky.size()),
      vec4(layers.size(), 0, 0),
      vec4(volume.size(layer), shadows[1].size().y),
    );
  },
  undefined,
  'textures',
);

const Light = struct('Light', { direction: vec3, range: f32, weights: arrayOf(f32, 2) });

const scene = uniformBlock('Scene', {
  group: 0,
  binding: 3,
  fields: {
    first: f32,
    lights: arrayOf(Light, 2),
    pairs: arrayOf(vec2, 2),
    turn: mat2,
    skews: arrayOf(mat3x2, 2),
    up: vec3,
    last: i32,
    far: vec2,
  },
  offsets: { far: 400 },
});

const strength = fn('strength', {
  params: { light: Light, index: i32 },
  returns: Light,
  body: ({ light, index }) => Light({ ...light, range: light.weights.at(index) }),
});

export const aggregates = screen(
  ({ params, uv }) => {
    const lights = variable(scene.lights);
    lights.at(params.any).field('direction').at(params.count).set(uv.x);
    const chosen = select(params.on, strength({ light: lights.at(0).get(), index: params.any }), scene.lights.at(1));
    const basis = inverse(mat3(scene.first).add(outerProduct(scene.up, chosen.direction))).neg();
    const planar = scene.turn
      .mul(scene.skews.at(params.any).mul(basis.at(params.any)))
      .add(scene.pairs.at(params.any))
      .add(scene.far);
    return vec4(
      planar,
      array([1, 2, 3]).at(scene.last),
      select(isnan(chosen.range).or(isinf(uv.y)), 1, f32(params.any.mod(scene.last))),
    );
  },
  undefined,
  'aggregates',
);

export const control = screen(
  ({ params, uv }) => {
    const total = variable(vec4(0));
    when(uv.y.gt(2), discard);
    loop(params.count, (i, outer) => {
      const texel = flat2d.sample(uv.add(f32(i)));
      when(texel.a.lt(0.5), outer.next);
      loop(u32(3), (j, inner) => {
        uniformIf(j.eq(1), inner.next, () => total.set(total.get().add(texel)));
        when(total.get().x.gt(3), outer.next, () => when(texel.g.gt(0.9), inner.exit, inner.next));
      });
      total.set(total.get().add(flat2d.sample(uv.mul(f32(i)))));
    });
    return total.get();
  },
  undefined,
  'control',
);

export const stages = program('stages', {
  params: { transform: param.mat4(), weights: param.list(param.float(1), { max: 3 }) },
  attributes: { position: vec3, joints: uvec4, unused: f32, id: i32 },
  invariant: true,
  vertex: ({ params, attributes, vertexIndex, instanceIndex }) => ({
    position: params.transform.mul(mat4(params.weights.at(attributes.joints.x))).mul(vec4(attributes.position, 1)),
    varyings: {
      id: attributes.id,
      corner: flat(f32(vertexIndex)),
      instance: instanceIndex,
      height: flat2d.sampleLevel(attributes.position.xy, 0).r,
    },
  }),
  fragment: ({ varyings, fragCoord, frontFacing }) => ({
    colors: [
      vec4(varyings.corner, varyings.height, fragCoord.y, frontFacing),
      ivec4(varyings.id),
      uvec4(varyings.instance),
    ],
    depth: fragCoord.z.oneMinus(),
  }),
});

export const depthOnly = program('depthOnly', {
  attributes: { position: vec4 },
  vertex: ({ attributes }) => ({ position: attributes.position }),
});

export const longChain = screen(
  ({ uv }) => {
    let value = uv.x;
    for (let step = 0; step < 3000; step++) value = value.mul(uv.y).add(step);
    return vec4(min(value, 3.402823466e38));
  },
  undefined,
  'longChain',
);

export const deepNest = screen(
  ({ uv }) => {
    const state = variable(0);
    const descend = (level) => {
      state.set(state.get().add(uv.y));
      if (level < 30) loop(1, () => descend(level + 1));
    };
    descend(0);
    return vec4(state.get());
  },
  undefined,
  'deepNest',
);

export const FEATURES = [textures, aggregates, control, stages, depthOnly, longChain, deepNest];

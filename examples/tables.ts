import {
  bake,
  exp,
  f32,
  fract,
  fullscreen,
  lookupTable,
  material,
  mix,
  param,
  pow,
  step,
  texture2d,
  vec3,
  vec4,
} from 'mordant';
import { defaultEngine, environmentBakes, gradingTable, luminance, pbr } from 'mordant/materials';

export const stripes = bake('stripes', {
  width: 256,
  format: 'rgba8unorm-srgb',
  params: { color: param.color('#c03050') },
  texel: ({ params, uv }) => vec4(mix(vec3(1), params.color, step(0.5, fract(uv.x * 8))), 1),
});

export const haze = lookupTable('haze', {
  inputs: { depth: { max: 8, size: 64 }, height: { min: -1, max: 1 } },
  returns: f32,
  body: ({ depth, height }) => 1 - exp(depth * exp(-height) * -0.2),
});

export const horizon = fullscreen('horizon', {
  fragment: ({ uv }) => vec4(vec3(haze.lookup({ depth: uv.x * 8, height: uv.y })), 1),
});

const { table, apply } = gradingTable('warmGrade', {
  params: { saturation: param.float(1.2, { min: 0, max: 2 }), gamma: param.vec3([0.9, 1, 1.1], { min: 0.2, max: 5 }) },
  grade: (color, { saturation, gamma }) => mix(vec3(luminance(color)), pow(color, gamma), saturation),
});

const scene = texture2d('scene');

export const grading = [table, fullscreen('graded', { fragment: ({ uv }) => vec4(apply(scene.sample(uv).rgb), 1) })];

export const { diffuse, specular } = environmentBakes(
  (direction, { zenith }) => mix(vec3(0.4, 0.35, 0.3), zenith, direction.y * 0.5 + 0.5),
  { params: { zenith: param.color('#80b0ff') } },
);

export const cheek = material('cheek', { engine: defaultEngine({ imageLighting: true }), base: pbr({ skin: true }) });

/** What the runtime's tests draw. */

import {
  arrayOf,
  base,
  effect,
  engine,
  f32,
  fullscreen,
  material,
  param,
  program,
  texture2d,
  texture2dArray,
  textureCube,
  uniformBlock,
  vec2,
  vec3,
  vec4,
} from 'mordant';

const map = texture2d('map', { filter: 'nearest', neutral: [0.2, 0.4, 0.6, 1] });
const scene = uniformBlock('Scene', { group: 0, binding: 0, fields: { light: vec3 } });
const tint = { color: param.color([1, 1, 1], { colorSpace: 'linear' }) };
const mark = (compare, passOp) => ({ stencil: { compare, passOp, reference: 3 } });

const blue = effect('blue', {
  params: { amount: param.float(1) },
  apply: ({ surface, params }) => void (surface.albedo = surface.albedo.add(vec3(0, 0, params.amount))),
});

const flat = engine('flat', {
  attributes: { position: vec2 },
  vertex: ({ attributes }) => ({
    position: vec3(attributes.position, 0),
    normal: vec3(0, 0, 1),
    tangent: vec4(1, 0, 0, 1),
    uv: vec2(0),
  }),
  project: ({ position }) => vec4(position, 1),
  view: () => vec3(0, 0, 1),
  light: ({ direct }) => direct({ direction: vec3(0, 0, 1), color: vec3(1) }),
});

/** Its two tiers give one block different layouts. */
const scenes = {
  high: uniformBlock('Scene', { fields: { haze: vec3, light: vec3 } }),
  low: uniformBlock('Scene', { fields: { light: vec3 } }),
};
const hazy = material('hazy', {
  engine: flat,
  base: base('haze', {
    surface: ({ tier }) => ({ albedo: scenes[tier].light.add(scenes[tier].haze ?? 0) }),
    direct: ({ surface }) => surface.albedo,
  }),
  tiers: { high: {}, low: {} },
});

export const SHADERS = [
  hazy,
  fullscreen('tinted', { params: tint, fragment: ({ params, uv }) => map.sample(uv).mul(vec4(params.color, 1)) }),
  fullscreen('edited', {
    params: { green: param.float(0.2), ...tint },
    fragment: ({ params, uv }) => vec4(params.color.r, params.green, map.sample(uv).b, 1),
  }),
  fullscreen('lit', { fragment: () => vec4(scene.light, 1) }),
  fullscreen('photo', { fragment: ({ uv }) => texture2d('photo', { colorSpace: 'srgb' }).sampleLevel(uv, 9) }),
  fullscreen('layers', {
    fragment: ({ uv }) =>
      vec4(texture2dArray('layers').sampleLevel(uv, 1, 9).rg, textureCube('sky').sampleLevel(vec3(0, -1, 0), 9).b, 1),
  }),
  fullscreen('marker', { state: mark('always', 'replace'), fragment: () => vec4(0) }),
  fullscreen('marked', { state: mark('equal', 'keep'), fragment: () => vec4(1) }),
  program('mesh', {
    attributes: { position: vec2, shade: f32 },
    state: { cull: 'back' },
    vertex: ({ attributes }) => ({ position: vec4(attributes.position, 0, 1), varyings: { shade: attributes.shade } }),
    fragment: ({ varyings }) => vec4(varyings.shade),
  }),
  material('tiered', {
    engine: flat,
    base: base('paint', {
      params: { red: param.float(0) },
      surface: ({ params }) => ({ albedo: vec3(params.red, 0, 0) }),
      direct: ({ surface }) => surface.albedo,
    }),
    effects: [blue],
    tiers: { high: {}, low: { without: [blue] } },
  }),
  fullscreen('large', {
    fragment: () => uniformBlock('Rows', { group: 0, binding: 0, fields: { rows: arrayOf(vec4, 4) } }).rows.at(0),
  }),
];

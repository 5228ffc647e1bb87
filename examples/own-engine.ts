import {
  base,
  discard,
  dot,
  effect,
  engine,
  f32,
  mat4,
  material,
  normalize,
  param,
  saturate,
  sin,
  texture2d,
  uniformBlock,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';

const scene = uniformBlock('Scene', {
  group: 0,
  binding: 0,
  slot: 2,
  fields: { worldToClip: mat4, eye: vec3, time: f32, sun: vec3 },
  offsets: { sun: 96 },
});

const clouds = texture2d('clouds');

const meadow = engine('meadow', {
  attributes: { position: vec3, normal: vec3, uv: vec2 },
  textures: [clouds],
  vertex: ({ attributes }) => ({ ...attributes, tangent: vec4(1, 0, 0, 1) }),
  project: ({ position }) => scene.worldToClip * vec4(position, 1),
  view: ({ position }) => normalize(scene.eye - position),
  light: ({ geometry, direct }) => direct({ direction: scene.sun, color: clouds.sample(geometry.position.xz).rgb }),
});

const leaves = texture2d('leaves', { colorSpace: 'srgb' });

const foliage = base('foliage', {
  surface({ uv }) {
    const texel = leaves.sample(uv);
    when(texel.a < 0.5, discard);
    return { albedo: texel.rgb, translucency: f32(0.3) };
  },
  direct: ({ surface, light }) =>
    surface.albedo * light.color * (saturate(dot(surface.normal, light.direction)) + surface.translucency),
  passes: {
    main: { state: { cull: 'none' } },
    shadow: { state: { cull: 'none', depthBias: { slope: 2 } }, fragment: () => ({}) },
  },
});

const wind = effect('wind', {
  params: { strength: param.float(0.1, { min: 0, max: 1 }) },
  masks: ['sway'],
  vertex({ params, masks, vertex }) {
    const gust = sin(scene.time + vertex.position.x) * params.strength;
    vertex.position += vec3(gust * masks.sway, 0, 0);
  },
});

export default material('tree', {
  engine: meadow,
  base: foliage,
  effects: [wind],
  tiers: { high: {}, low: { without: [wind], budget: { textures: 1 } } },
});

import {
  base,
  dot,
  effect,
  f32,
  material,
  mix,
  param,
  pow,
  saturate,
  smoothstep,
  texture2d,
  uniformBlock,
  vec3,
} from 'mordant';
import { defaultEngine, pbr } from 'mordant/materials';

const weather = uniformBlock('Weather', { fields: { frost: f32 } });

/** Frost creeps up from the model's feet, and glitters when the light is behind it. */
const frost = effect('frost', {
  varyings: { cover: f32 },
  vertex({ geometry, varyings }) {
    varyings.cover = smoothstep(0, 0.4, weather.frost - geometry.objectPosition.y);
  },
  apply({ surface, varyings }) {
    surface.albedo = mix(surface.albedo, vec3(0.8, 0.9, 1), varyings.cover);
  },
  direct({ view, light, varyings, response }) {
    response.color += light.color * pow(saturate(-dot(view, light.direction)), 8) * varyings.cover * 0.1;
  },
});

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

/** A thin leaf also passes the light that falls on its back. */
const leaf = base('leaf', {
  extends: pbr({ baseColor, doubleSided: true }),
  params: { translucency: param.float(0.3, { min: 0, max: 1 }) },
  direct: ({ params, surface, inherited }) =>
    inherited() + inherited({ surface: { normal: -surface.normal, roughness: 1 } }) * params.translucency,
});

export default material('hedge', {
  engine: defaultEngine({ shadows: true, pointLights: true }),
  base: leaf,
  effects: [frost],
  tiers: { high: {}, low: { engine: defaultEngine() } },
});

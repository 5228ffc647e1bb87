import {
  effect,
  material,
  max,
  mix,
  param,
  texture2d,
  vec3,
  type F32,
  type Shader,
  type Vec2,
  type Vec3,
} from 'mordant';
import { pbr } from 'mordant/materials';

/** What the character reads from its maps, wherever they keep it. */
export interface Maps {
  albedo(uv: Vec2): Vec3;
  emission(uv: Vec2): Vec3;
  occlusion(uv: Vec2): F32;
  roughness(uv: Vec2): F32;
  metalness(uv: Vec2): F32;
  dirt(uv: Vec2): F32;
  wetness(uv: Vec2): F32;
  skin(uv: Vec2): F32;
  tints(uv: Vec2): F32[];
}

const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });
const matcap = texture2d('matcap', { colorSpace: 'srgb', wrap: 'clamp-to-edge' });
const weave = texture2d('weave');

export function character(name: string, maps: Maps): Shader {
  const paint = effect('paint', {
    params: { tints: param.list(param.color('#ffffff'), { max: 4 }), skin: param.color('#e8b89a') },
    apply({ params, surface, uv }) {
      surface.albedo *= maps.albedo(uv);
      for (const [index, mask] of maps.tints(uv).entries())
        surface.albedo *= mix(vec3(1), params.tints.at(index), mask);
      surface.albedo *= mix(vec3(1), params.skin, maps.skin(uv));
      surface.emissive = maps.emission(uv);
      surface.occlusion = maps.occlusion(uv);
      surface.roughness *= maps.roughness(uv);
      surface.metallic = max(surface.metallic, maps.metalness(uv));
    },
  });
  const weather = effect('weather', {
    apply({ surface, uv }) {
      surface.albedo *= mix(1, 0.4, maps.dirt(uv));
      surface.roughness = mix(surface.roughness, 0.1, maps.wetness(uv));
    },
  });
  const fabric = effect('fabric', {
    apply({ surface, uv }) {
      surface.albedo *= weave.sample(uv * 40).rgb;
    },
  });
  const gloss = effect('gloss', {
    finish({ lit, surface }) {
      lit.color += matcap.sample(surface.normal.xy * 0.5 + 0.5).rgb * 0.2;
    },
  });
  return material(name, { base: pbr({ normal }), effects: [paint, weather, fabric, gloss] });
}

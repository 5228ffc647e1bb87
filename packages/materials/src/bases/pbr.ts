import {
  base,
  dot,
  half,
  max,
  mix,
  param,
  reflect,
  saturate,
  vec3,
  vec4,
  type Base,
  type F32,
  type Texture2d,
  type Vec3,
} from '@mordant/dsl';
import { DIELECTRIC_REFLECTANCE, MIN_ROUGHNESS, reflectance, splitSumFit } from '../brdf.js';
import { defaultEngine } from '../engines/default-engine.js';
import { bendNormal } from '../normal-map.js';

/** Each texture that is left out costs nothing. */
export interface PbrOptions {
  /** Declare it with `colorSpace: 'srgb'`. */
  readonly baseColor?: Texture2d;
  /** In tangent space. It needs the mesh's tangents. */
  readonly normal?: Texture2d;
  /** Occlusion, roughness and metalness in red, green and blue. */
  readonly orm?: Texture2d;
}

/**
 * Metallic-roughness PBR as in glTF 2.0. Its surface has one field of its own, `sheen`: the colour that fibres scatter
 * towards the eye at grazing angles, which is black until an effect sets it.
 */
export function pbr({ baseColor, normal, orm }: PbrOptions = {}): Base {
  return base('pbr', {
    engine: defaultEngine(),
    params: {
      color: param.colorWithAlpha([1, 1, 1, 1]),
      // With a texture these are factors, so 1 leaves it as painted.
      roughness: param.float(orm ? 1 : 0.6, { min: 0, max: 1 }),
      metallic: param.float(orm ? 1 : 0, { min: 0, max: 1 }),
      normalStrength: param.float(1, { min: 0, max: 4 }),
    },
    surface({ params, geometry, uv }) {
      const texel = baseColor?.sample(uv) ?? vec4(1);
      const color = params.color.mul(texel).named('color');
      const packed = orm?.sample(uv) ?? vec4(1);
      return {
        albedo: color.rgb,
        alpha: color.a,
        normal: normal ? bendNormal(geometry, normal.sample(uv).xyz, params.normalStrength) : geometry.normal,
        occlusion: packed.r,
        roughness: packed.g.mul(params.roughness),
        metallic: packed.b.mul(params.metallic),
        sheen: vec3(0),
      };
    },
    direct({ surface, view, light }) {
      const { albedo, metallic } = surface;
      const roughness = max(surface.roughness, MIN_ROUGHNESS);
      const reflected = reflectance({
        normal: surface.normal,
        view,
        light: light.direction,
        albedo,
        roughness,
        metallic,
      });
      const sheen = surface.sheen.mul(
        fibreGlow(surface.normal, view)
          .mul(saturate(dot(surface.normal, light.direction)))
          .mul(1 / Math.PI),
      );
      return reflected.add(sheen).mul(light.color).named('direct');
    },
    ambient({ surface, view, environment }) {
      const { albedo, metallic, roughness } = surface;
      const splitSum = splitSumFit({ nDotV: saturate(dot(surface.normal, view)), roughness }).named('splitSum');
      const mirrored = half(() =>
        mix(DIELECTRIC_REFLECTANCE, albedo, metallic).mul(splitSum.x).add(splitSum.y).named('mirrored'),
      );
      const glow = fibreGlow(surface.normal, view);
      const scattered = half(() =>
        albedo.mul(metallic.oneMinus()).mul(mirrored.oneMinus()).add(surface.sheen.mul(glow)),
      );
      // What is reflected is at most 1, but the light itself can pass the largest half.
      const specular = environment.specular(reflect(view.neg(), surface.normal), roughness).mul(mirrored);
      return environment.diffuse(surface.normal).mul(scattered).add(specular).mul(surface.occlusion).named('ambient');
    },
  });
}

/** Fibres stand off the cloth, so more of them are seen the more it turns away. */
function fibreGlow(normal: Vec3, view: Vec3): F32 {
  const turned = saturate(dot(normal, view)).oneMinus().named('turned');
  return turned.mul(turned);
}

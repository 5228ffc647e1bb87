import {
  base,
  checkChoice,
  dot,
  f32,
  half,
  length,
  max,
  param,
  reflect,
  saturate,
  vec3,
  vec4,
  type Base,
  type Environment,
  type F32,
  type Surface,
  type Texture2d,
  type Vec3,
} from '@mordant/dsl/public';
import { skinTable } from '../bakes/skin.js';
import { defaultEngine } from '../engines/default-engine.js';
import { DIELECTRIC_REFLECTANCE, halfway, reflectance, splitSumFit, type Halfway } from '../functions/brdf.js';
import { neededParams } from '../needed-params.js';
import {
  ALPHA_MODES,
  checkSurfaceOptions,
  paintedSurface,
  surfaceParams,
  surfacePasses,
  type SurfaceOptions,
} from './surface-options.js';

/** The options of `pbr`. */
export interface PbrOptions extends SurfaceOptions {
  /** Occlusion, roughness and metalness in red, green and blue. */
  readonly orm?: Texture2d | undefined;
  /** Baked occlusion in red, on the second set of coordinates. */
  readonly occlusion?: Texture2d | undefined;
  /** Declare it with `colorSpace: 'srgb'`. */
  readonly emissive?: Texture2d | undefined;
  /** Lets direct light bleed past the terminator, by one sample of `skinTable` for each light. Default: false. */
  readonly skin?: boolean | undefined;
}

/** The fields of its own. Both are zero, and cost nothing, until an effect sets them. */
interface Cloth {
  /** The colour that fibres scatter. */
  readonly sheen: Vec3;
  /** The way that the fibres run. The longer it is, the narrower and brighter is their highlight. */
  readonly thread: Vec3;
}

/** Metallic-roughness PBR as in glTF 2.0, with a sheen for cloth. */
export function pbr(options: PbrOptions = {}): Base {
  checkSurfaceOptions(
    'pbr',
    options,
    { orm: 'data', occlusion: 'data', emissive: 'color', skin: 'other' },
    ALPHA_MODES,
  );
  const skin = checkChoice('`skin`', options.skin ?? false, [true, false]);
  const { orm, occlusion, emissive, doubleSided = false } = options;
  return base('pbr', {
    engine: defaultEngine(),
    doubleSided,
    packed: orm ? [{ texture: orm, channels: ['occlusion', 'roughness', 'metalness'] }] : [],
    params: {
      ...surfaceParams(options),
      // With a texture these are factors, so 1 leaves it as painted.
      roughness: param.float(orm ? 1 : 0.6, { min: 0, max: 1 }),
      metallic: param.float(orm ? 1 : 0, { min: 0, max: 1 }),
      ...neededParams({ emissiveStrength: param.float(1, { min: 0, max: 64 }) }, { emissiveStrength: emissive }),
      ...neededParams({ curvature: param.float(0.1, { min: 0, max: 1 }) }, { curvature: skin }),
    },
    surface({ params, geometry, uv }) {
      const packed = orm?.sample(uv) ?? vec4(1);
      return {
        ...paintedSurface(options, { params, geometry }),
        emissive: emissive?.sample(uv).rgb.mul(params.emissiveStrength) ?? vec3(0),
        occlusion: packed.r * (occlusion?.sample(geometry.uv2).r ?? 1),
        roughness: packed.g * params.roughness,
        metallic: packed.b * params.metallic,
        sheen: vec3(0),
        thread: vec3(0),
      };
    },
    direct({ params, surface, view, light: { direction: light, color } }) {
      const { normal } = surface;
      const fibres = fibreGlow(normal, view) + threadHighlight(surface, halfway(light, view));
      const reflected = reflectance(surface, view, light) + surface.sheen * fibres;
      const nDotL = dot(normal, light);
      const direct = vec3(reflected * (color * (saturate(nDotL) * (1 / Math.PI)))).named('direct');
      if (!skin) return direct;
      const scattered = surface.albedo * ((1 - surface.metallic) * ((1 - DIELECTRIC_REFLECTANCE) / Math.PI));
      return direct + skinTable.lookup({ nDotL, curvature: params.curvature }) * scattered * color;
    },
    ambient: ({ surface, view, environment }) => ambientLight(surface, view, environment),
    standardModel: skin ? undefined : { unless: ['sheen', 'thread'] },
    passes: surfacePasses(options),
  });
}

function ambientLight(surface: Surface & Cloth, view: Vec3, environment: Environment): Vec3 {
  const { normal, albedo, metallic, roughness } = surface;
  const nDotV = saturate(dot(normal, view));
  const { x: scale, y: bias } = environment.splitSum?.(nDotV, roughness) ?? splitSumFit({ nDotV, roughness });
  const coat = f32(scale * DIELECTRIC_REFLECTANCE + bias).named('coat');
  // Light that a rough metal would lose leaves after more bounces (Turquin, 2019), so white metal stays white.
  const regained = f32(1 / max(scale + bias, 0.1) - 1).named('regained');
  const mirrored = half(() => {
    const metal = (albedo * scale + bias) * (albedo * regained + 1);
    return vec3(metal * metallic + coat * (1 - metallic)).named('mirrored');
  });
  const glow = fibreGlow(normal, view);
  const scattered = half(() => albedo * ((1 - metallic) * (1 - coat)) + surface.sheen * glow);
  // What is reflected is small, but the light itself can pass the largest half.
  const specular = environment.specular(reflect(-view, normal), roughness) * mirrored;
  return vec3((environment.diffuse(normal) * scattered + specular) * surface.occlusion).named('ambient');
}

/** Fibres stand off the cloth, so more of them are seen the more it turns away. */
function fibreGlow(normal: Vec3, view: Vec3): F32 {
  const turned = saturate(dot(normal, view)).oneMinus().named('turned');
  return f32(turned * turned);
}

/** A thread is a thin cylinder: it mirrors light into a cone, so its highlight is narrow along it and wide across. */
function threadHighlight({ thread }: Cloth, { sum, scale }: Halfway): F32 {
  const along = dot(thread, sum).mul(scale).named('alongThread');
  const falloff = along * along + 1;
  return f32(length(thread) / (falloff * falloff)).named('threadHighlight');
}

import {
  base,
  cross,
  dot,
  f32,
  length,
  max,
  min,
  mix,
  param,
  refract,
  saturate,
  smoothstep,
  sqrt,
  vec2,
  vec3,
  vec4,
  type Base,
  type F32,
  type Geometry,
  type ParamValues,
  type Surface,
  type Texture2d,
  type Vec2,
  type Vec3,
} from '@mordant/dsl/public';
import { defaultEngine } from '../engines/default-engine.js';
import { coatedAmbient, coatedDirect, coatShare, type Coat } from '../functions/coat.js';
import { safeNormalize } from '../functions/normals.js';
import { neededParams } from '../needed-params.js';
import {
  ALPHA_MODES,
  checkSurfaceOptions,
  paintedSurface,
  surfaceParams,
  surfacePasses,
  type SurfaceOptions,
} from './surface-options.js';

/** The options of `eye`. `baseColor`, `normal` and the parameter `color` are for the white of the eye. */
export interface EyeOptions extends SurfaceOptions {
  /** The iris from the front, as a disc that fills the picture. Declare it with `colorSpace: 'srgb'`. */
  readonly iris?: Texture2d | undefined;
}

/** Lengths are in radii of the iris. The defaults are near those of a human eye, whose iris has a radius of 6 mm. */
const eyeParams = (iris: Texture2d | undefined) => ({
  /** The way in which the eye looks, in the model's space, before skinning. */
  forward: param.vec3([0, 0, 1], { min: -1, max: 1 }),
  /** The middle of the iris and its radius, in texture coordinates. */
  irisCenter: param.vec2([0.5, 0.5], { min: 0, max: 1 }),
  irisRadius: param.float(0.24, { min: 0.001, max: 0.5 }),
  // With a texture this is a factor, so white leaves it as painted.
  irisColor: param.color(iris ? '#ffffff' : '#4f7f96'),
  /** How far the iris lies behind the rim of the cornea. */
  irisDepth: param.float(0.1, { min: 0, max: 1 }),
  /** How much brighter the iris is on the side away from a light, where the cornea gathers it. */
  caustic: param.float(0.6, { min: 0, max: 2 }),
  pupilSize: param.float(0.33, { min: 0, max: 0.9 }),
  /** The size of the pupil in the `iris` texture. What lies outside it is stretched to meet the real pupil. */
  ...neededParams({ paintedPupil: param.float(0.33, { min: 0, max: 0.9 }) }, { paintedPupil: iris }),
  /** The limbus is the dark ring where the iris meets the white. */
  limbusWidth: param.float(0.15, { min: 0.01, max: 1 }),
  limbusColor: param.color('#27303a'),
  /** The sine of the cornea's slope at its rim. It is flat at 0. */
  corneaBulge: param.float(0.72, { min: 0, max: 0.95 }),
  /** The index of refraction of the cornea. At 1 it bends and mirrors nothing head on. */
  ior: param.float(1.376, { min: 1, max: 2.5 }),
  /** Of the film of tears, which has the highlights. */
  roughness: param.float(0.08, { min: 0, max: 1 }),
});

type EyeValues = ParamValues<ReturnType<typeof eyeParams>>;

/**
 * An eye on one mesh, whose texture coordinates are projected from the front. The iris is a flat disc, seen along the ray
 * that the cornea refracts (Jimenez and others, "Next Generation Character Rendering", 2013).
 */
export function eye(options: EyeOptions = {}): Base {
  checkSurfaceOptions('eye', options, { iris: 'color' }, ALPHA_MODES);
  const { iris, doubleSided = false } = options;
  return base('eye', {
    engine: defaultEngine(),
    doubleSided,
    params: { ...surfaceParams(options), ...eyeParams(iris) },
    varyings: { gaze: vec3 },
    vertex({ params, varyings, vertexMatrix }) {
      varyings.gaze = safeNormalize(vec4(vertexMatrix() * vec4(params.forward, 0)).xyz);
    },
    surface({ params, varyings, geometry, uv, view }) {
      const white = paintedSurface(options, { params, geometry });
      const axes = axesOf(geometry, varyings.gaze);
      const place = vec2((uv - params.irisCenter) / params.irisRadius).named('place');
      const cornea = corneaAt(place, axes, params.corneaBulge);
      const seen = seenThrough(cornea, place, axes, view, params);
      // The back of a ball has the same coordinates as its front, and no iris.
      const isInFront = saturate(dot(geometry.normal, axes.gaze) * 16);
      const clear = f32((1 - smoothstep(-0.5, 0.5, (length(place) - 1) / params.limbusWidth)) * isInFront);
      // The iris is lit as if it were a bowl, which brightens the side away from the light.
      const bowl = safeNormalize(axes.gaze - along(axes, seen) * params.caustic);
      return {
        albedo: mix(white.albedo, irisColorAt(seen, iris, params), clear.named('clear')),
        alpha: white.alpha,
        normal: safeNormalize(mix(white.normal, cornea.normal, clear)),
        roughness: params.roughness,
        innerNormal: safeNormalize(mix(geometry.normal, bowl, clear)),
      };
    },
    direct({ params, surface, view, light }) {
      const scattered = light.color * (wrapped(dot(surface.innerNormal, light.direction)) / Math.PI);
      return coatedDirect(tearsOf(surface, view, params.ior), vec3(surface.albedo * scattered), view, light);
    },
    ambient({ params, surface, view, environment }) {
      const scattered = vec3(surface.albedo * environment.diffuse(surface.innerNormal) * surface.occlusion);
      return coatedAmbient(tearsOf(surface, view, params.ior), scattered, view, environment, surface.occlusion);
    },
    passes: surfacePasses(options),
  });
}

/** The directions in world space in which `u` and `v` grow across the iris, and in which the eye looks. */
interface Axes {
  readonly right: Vec3;
  readonly down: Vec3;
  readonly gaze: Vec3;
}

/** They come from the tangents, so an eye that is a mirrored copy of the other needs nothing of its own. */
function axesOf({ tangent }: Geometry, gaze: Vec3): Axes {
  const right = safeNormalize(tangent.xyz - gaze * dot(gaze, tangent.xyz)).named('right');
  return { right, down: vec3(cross(right, gaze) * tangent.w).named('down'), gaze };
}

const along = ({ right, down }: Axes, offset: Vec2): Vec3 => vec3(right * offset.x + down * offset.y);

interface Cornea {
  readonly normal: Vec3;
  /** Above its rim. */
  readonly height: F32;
}

/** The cornea is a cap of a sphere, whether or not the mesh has that bulge. */
function corneaAt(place: Vec2, axes: Axes, bulge: F32): Cornea {
  const squared = min(dot(place, place), 1);
  const [rise, riseAtRim] = [sqrt(saturate(1 - bulge * bulge * squared)), sqrt(saturate(1 - bulge * bulge))];
  return {
    normal: safeNormalize(along(axes, place) * bulge + axes.gaze * rise).named('corneaNormal'),
    // This is (rise - riseAtRim) / bulge, in a form that holds for a flat cornea too.
    height: f32((bulge * (1 - squared)) / max(rise + riseAtRim, 1e-4)).named('corneaHeight'),
  };
}

/** Where the refracted ray meets the plane of the iris. One that never would is taken as a very shallow one. */
function seenThrough({ normal, height }: Cornea, place: Vec2, axes: Axes, view: Vec3, params: EyeValues): Vec2 {
  const ray = refract(vec3(-view), normal, 1 / params.ior).named('ray');
  const distance = (height + params.irisDepth) / max(-dot(ray, axes.gaze), 0.05);
  return vec2(place + vec2(dot(ray, axes.right), dot(ray, axes.down)) * distance).named('seen');
}

/** Half the width of the pupil's soft edge. */
const PUPIL_EDGE = 0.015;

function irisColorAt(seen: Vec2, iris: Texture2d | undefined, params: EyeValues): Vec3 {
  const radius = length(seen).named('radius');
  const texel = iris?.sample(placeInTexture(seen, radius, params)).rgb;
  const limbus = smoothstep(0, 1, (radius - 1) / params.limbusWidth + 1).named('limbus');
  const outsidePupil = smoothstep(-PUPIL_EDGE, PUPIL_EDGE, radius - params.pupilSize);
  return vec3(mix(vec3(params.irisColor * (texel ?? 1)), params.limbusColor, limbus) * outsidePupil);
}

/** The ring between the real pupil and the rim shows the ring between the painted pupil and the rim. */
function placeInTexture(seen: Vec2, radius: F32, { pupilSize, paintedPupil }: EyeValues): Vec2 {
  const outwards = saturate((radius - pupilSize) / (1 - pupilSize)).named('outwards');
  const stretch = mix(paintedPupil, 1, outwards) / max(radius, 1e-4);
  return vec2(seen * (0.5 * stretch) + 0.5);
}

/** Light spreads inside the eye, so it reaches a little way past the terminator. */
const wrapped = (cosine: F32): F32 => saturate(cosine * 0.8 + 0.2);

function tearsOf({ normal, roughness }: Pick<Surface, 'normal' | 'roughness'>, view: Vec3, ior: F32): Coat {
  const amplitude = (ior - 1) / (ior + 1);
  return { normal, roughness, share: coatShare(normal, view, amplitude * amplitude) };
}

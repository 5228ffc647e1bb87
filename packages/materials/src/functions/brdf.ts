/** The metallic-roughness BRDF of glTF 2.0, appendix B, arranged so that little of it depends on the light. */

import {
  clamp,
  dot,
  exp2,
  f32,
  fn,
  inversesqrt,
  max,
  min,
  saturate,
  sqrt,
  vec2,
  vec3,
  vec4,
  type F32,
  type Surface,
  type Vec3,
} from '@mordant/dsl/public';

/** The reflectance of a dielectric with an index of refraction of 1.5, seen head on. */
export const DIELECTRIC_REFLECTANCE = 0.04;

/** A smoother surface has a highlight smaller than a pixel, which flickers and overflows a half float. */
const MIN_ROUGHNESS = 0.045;

/** Keeps a division finite at grazing angles. It is above the smallest normal half float. */
const EPSILON = 1e-4;

/** Schlick's (1 - cos)^5, by three products, which cost less than `pow`. */
export function grazing(cosine: F32): F32 {
  const x = cosine.oneMinus().named('grazing');
  const squared = x.mul(x).named('grazing2');
  return f32(squared * squared * x).named('edge');
}

/** The half vector is `sum` times `scale`. Scaling its dot products costs less than scaling it. */
export interface Halfway {
  readonly sum: Vec3;
  readonly scale: F32;
  readonly vDotH: F32;
}

/** It is finite also where the light is exactly opposite the eye. */
export function halfway(light: Vec3, view: Vec3): Halfway {
  const sum = light.add(view).named('halfway');
  const squared = max(dot(sum, sum), 1e-12);
  const scale = inversesqrt(squared).named('halfwayScale');
  return { sum, scale, vDotH: f32(squared * scale * 0.5).named('vDotH') };
}

/** One half over this is the height-correlated Smith term of Heitz (2014), with the BRDF's denominator in it. */
export function smithDivisor(nDotL: F32, nDotV: F32, alpha2: F32): F32 {
  const masking = (cosine: F32): F32 => sqrt(cosine * cosine * (1 - alpha2) + alpha2);
  return max(nDotL * masking(nDotV) + nDotV * masking(nDotL), EPSILON).named('smith');
}

/** The square of GGX's alpha. */
export function alphaSquared(roughness: F32): F32 {
  const clamped = clamp(roughness, MIN_ROUGHNESS, 1);
  const alpha = clamped.mul(clamped).named('alpha');
  return alpha.mul(alpha).named('alpha2');
}

/** The BRDF of facets that mirror all light, times π. */
export function specularLobe(normal: Vec3, alpha2: F32, view: Vec3, light: Vec3, { scale }: Halfway): F32 {
  const [towardsLight, towardsEye] = [dot(normal, light), dot(normal, view)];
  const nDotH = saturate((towardsLight + towardsEye) * scale).named('nDotH');
  // Trowbridge-Reitz (GGX) is alpha² / (π lobe²). It shares one division with the Smith term.
  const lobe = f32(1 - nDotH * nDotH * (1 - alpha2)).named('lobe');
  const smith = smithDivisor(saturate(towardsLight), saturate(towardsEye), alpha2);
  return f32((alpha2 * 0.5) / (lobe * lobe * smith)).named('specular');
}

/** The BRDF times π. */
export function reflectance(
  surface: Pick<Surface, 'normal' | 'albedo' | 'roughness' | 'metallic'>,
  view: Vec3,
  light: Vec3,
): Vec3 {
  const { normal, albedo, metallic } = surface;
  const alpha2 = alphaSquared(surface.roughness);
  const dielectric = 1 - metallic;
  const headOn = vec3(albedo * metallic + dielectric * DIELECTRIC_REFLECTANCE).named('headOn');
  const scattered = vec3(albedo * (dielectric * (1 - DIELECTRIC_REFLECTANCE))).named('scattered');
  const between = halfway(light, view);
  const specular = specularLobe(normal, alpha2, view, light, between);

  // Fresnel's term takes the whole towards a white mirror: that is both of glTF's mixes, multiplied out.
  const edge = grazing(between.vDotH);
  return vec3((headOn * specular + scattered) * (1 - edge) + specular * edge).named('reflected');
}

/**
 * The split-sum scale and bias of the specular colour under even light, as the fit in Karis's "Physically Based
 * Shading on Mobile" (2014), which needs no table.
 */
export const splitSumFit = fn('splitSumFit', {
  params: { nDotV: f32, roughness: f32 },
  returns: vec2,
  body({ nDotV, roughness }) {
    const fit = vec4(vec4(-1, -0.0275, -0.572, 0.022) * roughness + vec4(1, 0.0425, 1.04, -0.04)).named('fit');
    const edge = f32(min(fit.x * fit.x, exp2(nDotV * -9.28)) * fit.x + fit.y).named('edge');
    return vec2(-1.04, 1.04) * edge + fit.zw;
  },
});

/** The metallic-roughness BRDF of glTF 2.0, appendix B. */

import {
  dot,
  exp2,
  f32,
  fn,
  inversesqrt,
  max,
  min,
  mix,
  saturate,
  sqrt,
  vec2,
  vec3,
  vec4,
  type F32,
  type Vec3,
} from '@mordant/dsl';

/** The reflectance of a dielectric with an index of refraction of 1.5, seen head on. */
export const DIELECTRIC_REFLECTANCE = 0.04;

/** A smoother surface has a highlight smaller than a pixel, which flickers and overflows a half float. */
export const MIN_ROUGHNESS = 0.045;

/** Keeps a division finite at grazing angles. It is above the smallest normal half float. */
const EPSILON = 1e-4;

/** Schlick's (1 - cos)^5, by three products, which cost less than `pow`. */
function grazing(cosine: F32): F32 {
  const x = cosine.oneMinus().named('grazing');
  const squared = x.mul(x).named('grazing2');
  return squared.mul(squared).mul(x);
}

/** Unlike `normalize`, it is finite where the light is exactly opposite the eye. */
function halfway(light: Vec3, view: Vec3): Vec3 {
  const sum = light.add(view);
  return sum.mul(inversesqrt(max(dot(sum, sum), 1e-12))).named('halfway');
}

/** The light that reaches the eye for each unit that falls from one direction: the BRDF times the cosine. */
export const reflectance = fn('reflectance', {
  params: { normal: vec3, view: vec3, light: vec3, albedo: vec3, roughness: f32, metallic: f32 },
  returns: vec3,
  body({ normal, view, light, albedo, roughness, metallic }) {
    const half = halfway(light, view);
    const nDotL = saturate(dot(normal, light)).named('nDotL');
    const nDotV = max(dot(normal, view), EPSILON).named('nDotV');
    const nDotH = saturate(dot(normal, half)).named('nDotH');
    const alpha = roughness.mul(roughness).named('alpha');
    const alpha2 = alpha.mul(alpha).named('alpha2');

    // Trowbridge-Reitz (GGX), and the height-correlated Smith term of Heitz (2014) with the BRDF's denominator in it.
    const lobe = nDotH.mul(nDotH).mul(alpha2.sub(1)).add(1).named('lobe');
    const distribution = alpha2.div(lobe.mul(lobe).mul(Math.PI)).named('distribution');
    const masking = (cosine: F32): F32 => sqrt(mix(cosine.mul(cosine), 1, alpha2));
    const visibility = f32(0.5)
      .div(max(nDotL.mul(masking(nDotV)).add(nDotV.mul(masking(nDotL))), EPSILON))
      .named('visibility');

    const edge = grazing(saturate(dot(view, half))).named('edge');
    const fresnel = mix(mix(DIELECTRIC_REFLECTANCE, albedo, metallic), 1, edge).named('fresnel');
    const entering = mix(DIELECTRIC_REFLECTANCE, 1, edge).oneMinus().mul(metallic.oneMinus()).named('entering');
    return albedo
      .mul(entering.mul(1 / Math.PI))
      .add(fresnel.mul(distribution.mul(visibility)))
      .mul(nDotL);
  },
});

/**
 * The split-sum scale and bias of the specular colour under even light, as the fit in Karis's "Physically Based
 * Shading on Mobile" (2014), which needs no table.
 */
export const splitSumFit = fn('splitSumFit', {
  params: { nDotV: f32, roughness: f32 },
  returns: vec2,
  body({ nDotV, roughness }) {
    const fit = vec4(-1, -0.0275, -0.572, 0.022)
      .mul(roughness)
      .add(vec4(1, 0.0425, 1.04, -0.04))
      .named('fit');
    const edge = min(fit.x.mul(fit.x), exp2(nDotV.mul(-9.28)))
      .mul(fit.x)
      .add(fit.y)
      .named('edge');
    return vec2(-1.04, 1.04).mul(edge).add(fit.zw);
  },
});

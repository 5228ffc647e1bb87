/** Penner and Borshukov's pre-integrated skin shading (GPU Pro 2, 2011). */

import {
  abs,
  acos,
  clamp,
  cos,
  exp,
  f32,
  lookupTable,
  loop,
  max,
  min,
  saturate,
  sin,
  variable,
  vec3,
  type F32,
  type Vec3,
} from '@mordant/dsl/public';

/** d'Eon and Luebke's profile (GPU Gems 3, chapter 14): each Gaussian's variance in mm², and its weight by channel. */
const PROFILE = [
  [0.0064, [0.233, 0.455, 0.649]],
  [0.0484, [0.1, 0.336, 0.344]],
  [0.187, [0.118, 0.198, 0]],
  [0.567, [0.113, 0.007, 0.007]],
  [1.99, [0.358, 0.004, 0]],
  [7.41, [0.078, 0, 0]],
] as const;

/** In mm: over three deviations of the widest Gaussian. */
const REACH = 9;
const STEPS = 64;

/** Keeps the radius of flat skin finite. */
const LEAST_CURVATURE = 1e-3;

/** The profile summed across the ring, so that each Gaussian keeps its weight. A constant factor is left out. */
const diffusion = (distance: F32): Vec3 =>
  PROFILE.map(([variance, [red, green, blue]]) =>
    vec3(vec3(red, green, blue) * (exp((distance * distance) / (-2 * variance)) / Math.sqrt(variance))),
  ).reduce((sum, term) => sum.add(term));

/** The mean of Lambert's term around a ring, weighted by the profile. */
function scatteredLight(nDotL: F32, curvature: F32): Vec3 {
  const angle = acos(clamp(nDotL, -1, 1));
  const bend = max(curvature, LEAST_CURVATURE);
  const widest = min(bend * REACH, Math.PI);
  const [light, weights] = [variable(vec3(0)), variable(vec3(0))];
  loop(STEPS, (index) => {
    // Squaring crowds the steps near the point itself, where the narrow Gaussians are.
    const share = (f32(index) + 0.5) / (STEPS / 2) - 1;
    const turn = share * abs(share) * widest;
    const weight = diffusion(f32((sin(turn * 0.5) * 2) / bend)) * abs(share);
    light.value += weight * saturate(cos(angle + turn));
    weights.value += weight;
  });
  return vec3(light.value / max(weights.value, 1e-12));
}

/**
 * What scattering under the skin adds to Lambert's term, by a curvature in 1/mm. Holding only the difference makes a
 * missing table harmless. The odd size puts a texel on the terminator, where that difference has its peak.
 */
export const skinTable = lookupTable('skinTable', {
  inputs: { nDotL: { min: -1, max: 1, size: 65 }, curvature: { size: 32 } },
  returns: vec3,
  neutral: [0, 0, 0, 1],
  body: ({ nDotL, curvature }) => scatteredLight(nDotL, curvature) - saturate(nDotL),
});

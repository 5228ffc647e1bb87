import {
  dot,
  f32,
  lookupTable,
  reflect,
  saturate,
  sqrt,
  vec2,
  vec3,
  vec4,
  type F32,
  type Vec2,
} from '@mordant/dsl/public';
import { grazing, smithDivisor } from '../functions/brdf.js';
import { facetAround, mean } from './sampling.js';

const SIDE = 32;
const SAMPLES = 1024;

/** Half a texel in from each end, which avoids the pole at 0 and makes each input its own coordinate. */
const AXIS = { min: 0.5 / SIDE, max: 1 - 0.5 / SIDE, size: SIDE };

/** The scale and bias of the split sum, which the default engine reads under image lighting. It suits every sky. */
export const splitSumTable = lookupTable('splitSumTable', {
  inputs: { nDotV: AXIS, roughness: AXIS },
  returns: vec2,
  neutral: [0.9, 0.02, 0, 1],
  body: ({ nDotV, roughness }) => splitSum(nDotV, roughness),
});

/** The second sum: what the specular BRDF reflects of even light, as a scale and a bias of its colour. */
function splitSum(nDotV: F32, roughness: F32): Vec2 {
  const view = vec3(sqrt(1 - nDotV * nDotV), 0, nDotV);
  const alpha = roughness * roughness;
  const alpha2 = f32(alpha * alpha);
  return mean(SAMPLES, (point) => {
    const facet = facetAround(vec3(0, 0, 1), alpha2, point);
    const vDotH = saturate(dot(view, facet));
    const nDotL = saturate(reflect(-view, facet).z);
    const weight = (nDotL * vDotH * 2) / (smithDivisor(nDotL, nDotV, alpha2) * facet.z);
    const edge = grazing(vDotH);
    return vec4(vec4(1 - edge, edge, 0, 0) * weight);
  }).xy;
}

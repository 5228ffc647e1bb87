/** Integration over directions, for the bakes of image lighting. */

import {
  abs,
  cos,
  cross,
  f32,
  fract,
  loop,
  saturate,
  select,
  sin,
  sqrt,
  variable,
  vec2,
  vec3,
  vec4,
  type F32,
  type Vec2,
  type Vec3,
  type Vec4,
} from '@mordant/dsl/public';
import { safeNormalize } from '../functions/normals.js';

/** The mean over points that a Fibonacci lattice spreads evenly on the unit square. */
export function mean(count: number, valueAt: (point: Vec2) => Vec4): Vec4 {
  const sum = variable(vec4(0));
  loop(count, (index) => {
    const point = vec2(fract(f32(index) * ((Math.sqrt(5) - 1) / 2)), (f32(index) + 0.5) / count);
    sum.value += valueAt(point);
  });
  return vec4(sum.value / count);
}

/** The direction that leans from `axis` by the angle with this squared cosine, a number of `turns` around it. */
export function around(axis: Vec3, cosineSquared: F32, turns: F32): Vec3 {
  const first = safeNormalize(cross(select(abs(axis.y) < 0.9, vec3(0, 1, 0), vec3(1, 0, 0)), axis));
  const angle = turns * (2 * Math.PI);
  const sideways = first * cos(angle) + cross(axis, first) * sin(angle);
  return vec3(axis * sqrt(cosineSquared) + sideways * sqrt(saturate(1 - cosineSquared)));
}

/** A microfacet's normal, as likely as GGX makes it. */
export function facetAround(normal: Vec3, alpha2: F32, point: Vec2): Vec3 {
  return around(normal, f32((1 - point.y) / ((alpha2 - 1) * point.y + 1)), point.x);
}

import {
  cross,
  dFdx,
  dFdy,
  dot,
  inversesqrt,
  max,
  sign,
  vec3,
  type F32,
  type Geometry,
  type Vec2,
  type Vec3,
} from '@mordant/dsl/public';

/** Scales a vector to length 1. A vector of length zero stays as it is. */
export const safeNormalize = (vector: Vec3): Vec3 => fadingNormalize(vector, 1e-30);

const fadingNormalize = (vector: Vec3, leastSquare: number): Vec3 =>
  vector.mul(inversesqrt(max(dot(vector, vector), leastSquare)));

/** A unit vector even from a vector of length zero, which gives +Z. A cube has no texel in the direction zero. */
export const directionOf = (vector: Vec3): Vec3 => safeNormalize(vec3(vector.xy, vector.z.add(1e-15)));

/** The directions on the surface in which a texture runs to the right and up. */
export interface TangentFrame {
  readonly right: Vec3;
  readonly up: Vec3;
}

/** The tangent frame that the mesh's tangents give. */
export function tangentFrame({ normal, tangent }: Geometry): TangentFrame {
  // Interpolation leaves the tangent a little off the surface.
  const onSurface = tangent.xyz.sub(normal.mul(dot(normal, tangent.xyz)));
  // A tangent along the normal leaves only rounding errors, which must not grow into a direction.
  const right = fadingNormalize(onSurface, 1e-9).named('tangent');
  return { right, up: cross(normal, right).mul(tangent.w).named('bitangent') };
}

/** The tangent frame of any coordinates, from their derivatives across and down the screen. It needs no tangents. */
export function derivedFrame({ position, normal }: Geometry, across: Vec2, down: Vec2): TangentFrame {
  const [stepAcross, stepDown] = [dFdx(position), dFdy(position)];
  const [dualAcross, dualDown] = [cross(stepDown, normal), cross(normal, stepAcross)];
  const handedness = sign(dot(stepAcross, dualAcross));
  const gradient = (axis: 'x' | 'y'): Vec3 =>
    safeNormalize(dualAcross.mul(across[axis]).add(dualDown.mul(down[axis]))).mul(handedness);
  return { right: gradient('x'), up: gradient('y').neg() };
}

/** Converts a texel of a tangent-space normal map, with green up as in glTF, to a world-space normal. */
export function bendNormal(
  geometry: Geometry,
  texel: Vec3,
  strength: F32,
  { right, up } = tangentFrame(geometry),
): Vec3 {
  const tilt = texel.xy.mul(2).sub(1).mul(strength).named('tilt');
  // The last digits leave a middle-grey texel, which has no direction, with the surface's own.
  const height = texel.z.mul(2).sub(0.999_999_9);
  const bent = right.mul(tilt.x).add(up.mul(tilt.y)).add(geometry.normal.mul(height));
  return safeNormalize(bent).named('bentNormal');
}

/**
 * Tilts `base` as `detail` is tilted from `flat`, so that both keep their strength, which an average would halve
 * (Barré-Brisebois and Hill, "Blending in Detail", 2012).
 */
export function reorientNormal(flat: Vec3, base: Vec3, detail: Vec3): Vec3 {
  const axis = flat.add(base);
  const mirrored = flat.mul(dot(flat, detail).mul(2)).sub(detail);
  return safeNormalize(axis.mul(dot(axis, mirrored).div(max(dot(axis, flat), 1e-4))).sub(mirrored)).named('reoriented');
}

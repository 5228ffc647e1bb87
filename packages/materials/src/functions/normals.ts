import {
  checkValue,
  cross,
  dFdx,
  dFdy,
  dot,
  f32,
  inversesqrt,
  max,
  sign,
  vec2,
  vec3,
  type F32,
  type Formula,
  type Geometry,
  type Vec2,
  type Vec3,
} from '@mordant/dsl/public';

/** Scales a vector to length 1. A vector of length zero stays as it is. */
export const safeNormalize = (vector: Formula<Vec3>): Vec3 =>
  fadingNormalize(checkValue('`vector`', vector, vec3), 1e-30);

const fadingNormalize = (vector: Vec3, leastSquare: number): Vec3 =>
  vec3(vector * inversesqrt(max(dot(vector, vector), leastSquare)));

/** A unit vector even from a vector of length zero, which gives +Z. A cube has no texel in the direction zero. */
export function directionOf(vector: Formula<Vec3>): Vec3 {
  const given = checkValue('`vector`', vector, vec3);
  return safeNormalize(vec3(given.xy, given.z + 1e-15));
}

/** The directions on the surface in which a texture runs to the right and up. */
export interface TangentFrame {
  readonly right: Vec3;
  readonly up: Vec3;
}

/** The tangent frame that the mesh's tangents give. */
export function tangentFrame({ normal, tangent }: Geometry): TangentFrame {
  // Interpolation leaves the tangent a little off the surface.
  const onSurface = vec3(tangent.xyz - normal * dot(normal, tangent.xyz));
  // A tangent along the normal leaves only rounding errors, which must not grow into a direction.
  const right = fadingNormalize(onSurface, 1e-9).named('tangent');
  return { right, up: cross(normal, right).mul(tangent.w).named('bitangent') };
}

/** The tangent frame of any coordinates, from their derivatives across and down the screen. It needs no tangents. */
export function derivedFrame({ position, normal }: Geometry, across: Formula<Vec2>, down: Formula<Vec2>): TangentFrame {
  const [uvAcross, uvDown] = [checkValue('`across`', across, vec2), checkValue('`down`', down, vec2)];
  const [stepAcross, stepDown] = [dFdx(position), dFdy(position)];
  const [dualAcross, dualDown] = [cross(stepDown, normal), cross(normal, stepAcross)];
  const handedness = sign(dot(stepAcross, dualAcross));
  const gradient = (axis: 'x' | 'y'): Vec3 =>
    vec3(safeNormalize(dualAcross * uvAcross[axis] + dualDown * uvDown[axis]) * handedness);
  return { right: gradient('x'), up: vec3(-gradient('y')) };
}

/** Converts a texel of a tangent-space normal map, with green up as in glTF, to a world-space normal. */
export function bendNormal(
  geometry: Geometry,
  texel: Formula<Vec3>,
  strength: Formula<F32>,
  { right, up } = tangentFrame(geometry),
): Vec3 {
  const encoded = checkValue('`texel`', texel, vec3);
  const tilt = vec2((encoded.xy * 2 - 1) * checkValue('`strength`', strength, f32)).named('tilt');
  // The last digits leave a middle-grey texel, which has no direction, with the surface's own.
  const height = encoded.z * 2 - 0.999_999_9;
  const bent = right * tilt.x + up * tilt.y + geometry.normal * height;
  return safeNormalize(bent).named('bentNormal');
}

/**
 * Tilts `base` as `detail` is tilted from `flat`, so that both keep their strength, which an average would halve
 * (Barré-Brisebois and Hill, "Blending in Detail", 2012).
 */
export function reorientNormal(flat: Formula<Vec3>, base: Formula<Vec3>, detail: Formula<Vec3>): Vec3 {
  const [upright, tilted] = [checkValue('`flat`', flat, vec3), checkValue('`detail`', detail, vec3)];
  const axis = upright + checkValue('`base`', base, vec3);
  const mirrored = upright * (dot(upright, tilted) * 2) - tilted;
  return safeNormalize(axis * (dot(axis, mirrored) / max(dot(axis, upright), 1e-4)) - mirrored).named('reoriented');
}

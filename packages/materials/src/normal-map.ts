import { cross, dot, normalize, type F32, type Geometry, type Vec3 } from '@mordant/dsl';

/** From a texel of a tangent-space normal map, with green up as in glTF, to a world-space normal. */
export function bendNormal({ normal, tangent }: Geometry, texel: Vec3, strength: F32): Vec3 {
  const bump = texel.mul(2).sub(1).named('bump');
  // Interpolation leaves the tangent a little off the surface.
  const along = normalize(tangent.xyz.sub(normal.mul(dot(normal, tangent.xyz)))).named('tangent');
  const across = cross(normal, along).mul(tangent.w).named('bitangent');
  return normalize(along.mul(bump.x).add(across.mul(bump.y)).mul(strength).add(normal.mul(bump.z))).named('bentNormal');
}

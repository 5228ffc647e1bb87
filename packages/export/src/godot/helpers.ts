/** Functions in Godot's language that make up the difference between its conventions and ours. */

import { F32, matrixType, VEC3, VEC4, type Builder, type Signature, type Type, type Value } from '@mordant/ir';
import type { Names } from '@mordant/targets';

const SOURCES = {
  mordant_decode: `// The Compatibility renderer leaves colours and textures in sRGB. The others decode them.
vec3 mordant_decode(vec3 c) {
  if (!OUTPUT_IS_SRGB) {
    return c;
  }
  return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}`,
  mordant_encode: `// The Compatibility renderer decodes ALBEDO and EMISSION with a cubic, which is far from sRGB above 1.
// This inverts that cubic, by Newton's method.
vec3 mordant_encode(vec3 c) {
  if (!OUTPUT_IS_SRGB) {
    return c;
  }
  vec3 y = max(c, 0.0);
  vec3 x = 2.0 * y / (0.012522878 + sqrt(0.000156822 + 2.728684444 * y));
  x *= pow(1.0 + 0.4475 * x, vec3(-0.3333333));
  for (int i = 0; i < 2; i++) {
    x -= (x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878) - y) / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
  }
  return x;
}`,
  mordant_normal_texel: `// Godot keeps only red and green of a normal map that it compresses.
vec4 mordant_normal_texel(vec4 t) {
  vec2 tilt = t.xy * 2.0 - 1.0;
  return vec4(t.xy, t.z > 0.0 ? t.z : 0.5 + 0.5 * sqrt(max(1.0 - dot(tilt, tilt), 0.0)), t.w);
}`,
  mordant_tangent: `// A tangent with its handedness, as glTF has it.
vec4 mordant_tangent(vec3 n, vec3 t, vec3 b) {
  return vec4(t, dot(cross(n, t), b) < 0.0 ? -1.0 : 1.0);
}`,
  mordant_uv_tangent: `// The Compatibility renderer loses a mesh's tangents when it skins it. This one follows the coordinates.
vec4 mordant_uv_tangent(vec3 n, vec3 p, vec2 uv) {
  vec2 across = dFdx(uv);
  vec2 down = dFdy(uv);
  float side = sign(across.x * down.y - across.y * down.x);
  vec3 t = (dFdx(p) * down.y - dFdy(p) * across.y) * side;
  vec3 b = (dFdx(p) * down.x - dFdy(p) * across.x) * side;
  return vec4(t * inversesqrt(max(dot(t, t), uintBitsToFloat(8388608u))), dot(cross(n, t), b) < 0.0 ? -1.0 : 1.0);
}`,
  mordant_reframe: `// Moves a normal from a square tangent frame into Godot's own, as StandardMaterial3D uses it.
// The two are far apart only on a mesh that the Compatibility renderer has skinned.
vec3 mordant_reframe(vec3 bent, vec3 n, vec3 t, vec3 b) {
  if (!OUTPUT_IS_SRGB) {
    return bent;
  }
  vec3 unit = normalize(n);
  vec3 right = t - unit * dot(unit, t);
  right *= inversesqrt(max(dot(right, right), 0.000000001));
  vec3 up = cross(unit, right);
  up *= dot(up, b) < 0.0 ? -1.0 : 1.0;
  return t * dot(bent, right) + b * dot(bent, up) + n * dot(bent, unit);
}`,
  mordant_from_clip: `// Godot's depth is reversed, and its projection turns Y over for most targets.
mat4 mordant_from_clip(mat4 p) {
  float range = 1.0 / (1.0 - CLIP_SPACE_FAR);
  return mat4(vec4(1.0, 0.0, 0.0, 0.0), vec4(0.0, sign(p[1].y), 0.0, 0.0), vec4(0.0, 0.0, -range, 0.0), vec4(0.0, 0.0, range, 1.0));
}`,
  mordant_to_clip: `// Puts a position in Godot's clip space, whose depth is reversed.
vec4 mordant_to_clip(vec4 c, mat4 p) {
  return vec4(c.x, c.y * sign(p[1].y), c.w - c.z * (1.0 - CLIP_SPACE_FAR), c.w);
}`,
  mordant_distance: `// From a value of the depth buffer to a distance from the camera's plane.
float mordant_distance(float depth, mat4 unproject) {
  vec4 point = unproject * vec4(0.0, 0.0, mix(CLIP_SPACE_FAR, 1.0, depth), 1.0);
  return -point.z / point.w;
}`,
};

const signature = (name: keyof typeof SOURCES, result: Type, ...types: Type[]): Signature => ({
  name,
  result,
  parameters: types.map((type) => ({ op: 'parameter', type, name: 'value' })),
});

/** Those that rewritten code calls. */
export const HELPERS = {
  decode: signature('mordant_decode', VEC3, VEC3),
  normalTexel: signature('mordant_normal_texel', VEC4, VEC4),
  distance: signature('mordant_distance', F32, F32, matrixType(4, 4)),
};

/** Alpha is linear already. */
export function decoded(builder: Builder, color: Value): Value {
  if (color.type === VEC3) return builder.call(HELPERS.decode, [color]);
  return builder.construct(VEC4, [decoded(builder, builder.swizzle(color, [0, 1, 2])), builder.extract(color, 3)]);
}

export function claimHelperNames(names: Names): void {
  for (const name of Object.keys(SOURCES))
    names.of(Object.values(HELPERS).find((helper) => helper.name === name) ?? name, name);
}

/** The helpers that some code calls, as paragraphs. They go before the uniforms, whose names their own may not shadow. */
export function helpersIn(code: readonly string[]): string[][] {
  const called = new Set(code.flatMap((line) => line.match(/\bmordant_\w+(?=\()/g) ?? []));
  return Object.entries(SOURCES).flatMap(([name, source]) => (called.has(name) ? [source.split('\n')] : []));
}

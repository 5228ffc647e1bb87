/** From a mesh's attributes to world space: morph targets, then the skin, the instance and the model. */

import {
  cross,
  dot,
  i32,
  ivec2,
  loop,
  mat3,
  min,
  select,
  uvec4,
  variable,
  vec2,
  vec3,
  vec4,
  type BuildContext,
  type F32,
  type I32,
  type Infer,
  type Mat4,
  type PlacedVertex,
  type U32,
  type Vec3,
  type Vertex,
} from '@mordant/dsl/public';
import { reorientNormal, safeNormalize } from '../functions/normals.js';
import { draw, instances, MAX_ACTIVE_MORPHS, morph, morphTargets, skin } from './blocks.js';

/** glTF's. A variant reads only those that it needs, and each keeps its location. */
export const ATTRIBUTES = {
  position: vec3,
  normal: vec3,
  uv: vec2,
  tangent: vec4,
  uv2: vec2,
  color: vec4,
  joints: uvec4,
  weights: vec4,
};

export const STATIC_OPTIONS = ['morphing', 'morphingTangents', 'skinning', 'instancing'];

type Attributes = { readonly [Name in keyof typeof ATTRIBUTES]: Infer<(typeof ATTRIBUTES)[Name]> };
type Point = Pick<Vertex, 'position' | 'normal' | 'tangent'>;

interface Inputs extends BuildContext {
  readonly attributes: Attributes;
  readonly vertexIndex: U32;
  readonly instanceIndex: U32;
}

export function placeVertex({ attributes, options, vertexIndex, instanceIndex }: Inputs): PlacedVertex {
  let point: Point = attributes;
  const hasTangents = options.includes('morphingTangents');
  if (hasTangents || options.includes('morphing')) point = morphed(point, i32(vertexIndex), hasTangents);
  const pose = options.includes('skinning') ? skinMatrix(attributes) : undefined;
  if (pose) point = transformed(point, pose);
  if (options.includes('instancing')) point = transformed(point, instances.transforms.at(instanceIndex));
  const { position, tangent } = transformed(point, draw.model);
  const model = modelMatrix({ options, instanceIndex });
  return {
    position,
    normal: safeNormalize(draw.normalMatrix * point.normal),
    tangent: vec4(safeNormalize(tangent.xyz), tangent.w),
    uv: attributes.uv,
    uv2: attributes.uv2,
    color: attributes.color,
    vertexMatrix: pose ? model * pose : model,
  };
}

export const modelMatrix = ({ options, instanceIndex }: Pick<Inputs, 'options' | 'instanceIndex'>): Mat4 =>
  options.includes('instancing') ? draw.model.mul(instances.transforms.at(instanceIndex)) : draw.model;

function morphed({ position, normal, tangent }: Point, vertexIndex: I32, hasTangents: boolean): Point {
  const width = morphTargets.size().x;
  const parts = hasTangents ? [position, normal, tangent.xyz] : [position, normal];
  const first = vertexIndex * parts.length;
  const texels = parts.map((_, part) => first + part).map((at) => ivec2(at % width, at / width));
  const sums = parts.map((own) => variable(own, 'morphed'));
  loop(min(morph.morphCount, MAX_ACTIVE_MORPHS), (index) => {
    const { layer, weight } = morph.morphs.at(index);
    sums.forEach((sum, part) => (sum.value += morphTargets.fetch(texels[part]!, layer).xyz * weight));
  });
  const [moved, bent, given] = sums.map((sum) => sum.value) as [Vec3, Vec3, Vec3?];
  const along = given ?? reorientNormal(safeNormalize(normal), safeNormalize(bent), tangent.xyz);
  return { position: moved, normal: bent, tangent: vec4(along, tangent.w) };
}

function skinMatrix({ joints, weights }: Attributes): Mat4 {
  // With no weight at all, the vertex would fall to the origin.
  const used = vec4(select(dot(weights, vec4(1)) === 0, 1, weights.x), weights.yzw);
  const shares = [0, 1, 2, 3].map((index) => skin.joints.at(joints.at(index)).mul(used.at(index)));
  return shares.reduce((sum, share) => sum.add(share)).named('skin');
}

function transformed({ position, normal, tangent }: Point, matrix: Mat4): Point {
  const [x, y, z] = [0, 1, 2].map((column) => matrix.at(column).xyz) as [Vec3, Vec3, Vec3];
  // The cofactors are the inverse transpose times the determinant, whose sign says whether the matrix mirrors.
  const cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
  const handedness: F32 = select(dot(x, cofactors.at(0)) < 0, -1, 1).named('handedness');
  return {
    position: matrix.mul(vec4(position, 1)).xyz,
    normal: vec3(cofactors * normal * handedness),
    tangent: vec4(mat3(x, y, z) * tangent.xyz, tangent.w * handedness),
  };
}

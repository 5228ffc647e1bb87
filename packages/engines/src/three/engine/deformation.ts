/** From a geometry's attributes to world space: morph targets, then the skin or the instance, then the model. */

import {
  cross,
  dot,
  i32,
  ivec2,
  loop,
  mat3,
  mat4,
  min,
  select,
  texture2d,
  texture2dArray,
  variable,
  vec2,
  vec3,
  vec4,
  type BuildContext,
  type I32,
  type Infer,
  type IVec2,
  type Mat3,
  type Mat4,
  type PlacedVertex,
  type Texture2d,
  type U32,
  type Vec2,
  type Vec3,
  type Vec4,
  type Vertex,
} from '@mordant/dsl';
import { reorientNormal, safeNormalize } from '@mordant/materials';
import { INSTANCE_TEXTURE, MAX_ACTIVE_MORPHS, RENDERER_TEXTURES, TEXELS_PER_INSTANCE } from '../contract.js';
import { draw, morph, object } from './blocks.js';

/** The renderer binds attributes by these names, and gives even the indices of bones as floats. */
export const ATTRIBUTES = {
  position: vec3,
  normal: vec3,
  uv: vec2,
  tangent: vec4,
  uv1: vec2,
  color: vec4,
  skinIndex: vec4,
  skinWeight: vec4,
};

const TABLE = { filter: 'nearest', mipmap: 'none' } as const;
const bones = texture2d(RENDERER_TEXTURES.bones, TABLE);
const instances = texture2d(INSTANCE_TEXTURE, TABLE);
const morphTargets = texture2dArray(RENDERER_TEXTURES.morphs, TABLE);

export const DEFORMATION_TEXTURES = [bones, instances, morphTargets];

type Attributes = { readonly [Name in keyof typeof ATTRIBUTES]: Infer<(typeof ATTRIBUTES)[Name]> };
type Point = Pick<Vertex, 'position' | 'normal' | 'tangent' | 'color'>;

interface Inputs extends BuildContext {
  readonly attributes: Attributes;
  readonly vertexIndex: U32;
  readonly instanceIndex: U32;
}

export function placeVertex({ attributes, options, vertexIndex, instanceIndex }: Inputs): PlacedVertex {
  let point: Point = attributes;
  if (options.includes('morphing')) point = morphed(point, i32(vertexIndex));
  const skin = options.includes('skinning') ? skinMatrix(attributes) : undefined;
  if (skin) point = skinned(point, skin);
  if (options.includes('instancing')) point = instanced(point, i32(instanceIndex));
  const { position, normal, tangent, color } = point;
  return {
    position: draw.model.mul(vec4(position, 1)).xyz,
    normal: safeNormalize(draw.normalMatrix * normal),
    tangent: vec4(safeNormalize(linearPart(draw.model) * tangent.xyz), tangent.w * draw.handedness),
    uv: fromTop(draw.uvTransform.mul(vec3(attributes.uv, 1)).xy),
    uv2: fromTop(select(draw.hasSecondUv !== 0, attributes.uv1, attributes.uv)),
    color,
    vertexMatrix: skin ? draw.model * skin * draw.bindMatrix : modelMatrix({ options, instanceIndex }),
  };
}

export function modelMatrix({ options, instanceIndex }: Pick<Inputs, 'options' | 'instanceIndex'>): Mat4 {
  const own = options.includes('skinning') ? object.matrixWorld : draw.model;
  if (!options.includes('instancing')) return own;
  return own.mul(matrixIn(recordAt(instances, i32(instanceIndex), TEXELS_PER_INSTANCE)));
}

const fromTop = ({ x, y }: Vec2): Vec2 => vec2(x, select(draw.uvStartsAtBottom !== 0, 1 - y, y));

const linearPart = (matrix: Mat4): Mat3 => mat3(matrix.at(0).xyz, matrix.at(1).xyz, matrix.at(2).xyz);

const inReadingOrder = (index: I32, width: I32): IVec2 => ivec2(index % width, index / width);

/** Reads the texels of one record, which never crosses the end of a row. */
function recordAt(table: Texture2d, index: I32, length: number): (part: number) => Vec4 {
  const start = inReadingOrder(i32(index * length), table.size().x).named('record');
  return (part) => table.fetch(start + ivec2(part, 0));
}

const matrixIn = (texel: (part: number) => Vec4): Mat4 => mat4(texel(0), texel(1), texel(2), texel(3));

function morphed(point: Point, vertexIndex: I32): Point {
  const first = i32(vertexIndex * morph.texelsPerVertex);
  const texels = [first, i32(first + morph.hasNormals), i32(first + morph.hasTangents * 2)].map((index) =>
    inReadingOrder(index, morphTargets.size().x),
  );
  const sums = [point.position, point.normal, point.tangent.xyz].map((own) =>
    variable(own * morph.ownWeight, 'morphed'),
  );
  loop(min(morph.count, MAX_ACTIVE_MORPHS), (index) => {
    const { layer, weight } = morph.targets.at(index);
    sums.forEach((sum, part) => (sum.value += morphTargets.fetch(texels[part]!, layer).xyz * weight));
  });
  const normal = select(morph.hasNormals !== 0, sums[1]!.value, point.normal);
  const turned = reorientNormal(safeNormalize(point.normal), safeNormalize(normal), point.tangent.xyz);
  const tangent = vec4(select(morph.hasTangents !== 0, sums[2]!.value, turned), point.tangent.w);
  return { position: sums[0]!.value, normal, tangent, color: point.color };
}

function skinMatrix({ skinIndex, skinWeight }: Attributes): Mat4 {
  // With no weight at all, the vertex would fall to the origin.
  const weights = vec4(select(dot(skinWeight, vec4(1)) === 0, 1, skinWeight.x), skinWeight.yzw);
  const shareOf = (part: number): Mat4 => matrixIn(recordAt(bones, i32(skinIndex.at(part)), 4)).mul(weights.at(part));
  // Each bone is added before the next is read, since four matrices at once would not fit a phone's registers.
  return [1, 2, 3].reduce((sum, part) => sum + shareOf(part), shareOf(0)).named('skin');
}

function skinned({ position, normal, tangent, color }: Point, skin: Mat4): Point {
  // As in three.js, a normal rotates like any direction, which is exact unless a bone is scaled unevenly.
  const turned = (direction: Vec3): Vec3 => vec3(linearPart(skin) * (linearPart(draw.bindMatrix) * direction));
  return {
    position: vec4(skin * (draw.bindMatrix * vec4(position, 1))).xyz,
    normal: turned(normal),
    tangent: vec4(turned(tangent.xyz), tangent.w),
    color,
  };
}

function instanced({ position, normal, tangent, color }: Point, instanceIndex: I32): Point {
  const texel = recordAt(instances, instanceIndex, TEXELS_PER_INSTANCE);
  const matrix = matrixIn(texel).named('instance');
  const [x, y, z] = [0, 1, 2].map((column) => matrix.at(column).xyz) as [Vec3, Vec3, Vec3];
  // The cofactors keep a normal upright under uneven scale, but a mirror flips them.
  const cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
  const handedness = select(dot(x, cofactors.at(0)) < 0, -1, 1);
  return {
    position: matrix.mul(vec4(position, 1)).xyz,
    normal: vec3(cofactors * normal * handedness),
    tangent: vec4(mat3(x, y, z) * tangent.xyz, tangent.w * handedness),
    color: vec4(color * texel(4)),
  };
}

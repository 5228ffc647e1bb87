/** What a bake's code is told of its texel. The kernel, the pass and the CPU all come through here, so they agree. */

import { BAKE_SLICE, type BakeManifest } from '@mordant/format';
import { dot, inversesqrt, max } from '../builtins.js';
import type { Params, ParamValues } from '../param.js';
import { checkTexture, type Texture2d } from '../texture.js';
import { uniformBlock } from '../uniform-block.js';
import { array } from '../values/aggregates.js';
import type { I32, Vec2, Vec3, Vec4 } from '../values/types.js';
import { i32, ivec2, vec2, vec3 } from '../values/constructors.js';

/** What a bake's `texel` receives. */
export interface BakeTexel<P extends Params> {
  readonly params: ParamValues<P>;
  /** Its column and row, from 0. */
  readonly position: Vec2;
  /** Its centre, so that a sample at the same `uv` reads it back. */
  readonly uv: Vec2;
  readonly layer: I32;
  /** 0, unless the mipmaps are `computed`. */
  readonly level: I32<'uniform'>;
  /** In a cube: the unit vector through it. */
  direction(this: void): Vec3;
  /** Samples a texture at `uv`, from the mip level that suits the bake's size. */
  read(this: void, texture: Texture2d): Vec4;
}

/** Which texel is being baked, for parameters of any shape. */
export type Whereabouts = Pick<BakeTexel<Params>, 'position' | 'layer' | 'level'>;

const slice = uniformBlock(BAKE_SLICE, { group: 2, binding: 0, fields: { layer: i32, level: i32 } });

/** What cannot change is a constant, so that a plain 2D bake has no such block. */
export const layerOnGpu = ({ layers }: BakeManifest): I32 => (layers > 1 ? slice.layer : i32(0));

export const levelOnGpu = ({ mipmaps }: BakeManifest): I32<'uniform'> =>
  mipmaps === 'computed' ? slice.level : i32(0);

export const sizeAt = ({ width, height }: BakeManifest, level: I32<'uniform'>): Vec2<'uniform'> =>
  vec2(max(ivec2(width, height).shiftRight(level), 1));

export function describeTexel<P extends Params>(
  layout: BakeManifest,
  params: ParamValues<P>,
  { position, layer, level }: Whereabouts,
): BakeTexel<P> {
  const step = vec2(1).div(sizeAt(layout, level));
  const uv = position.add(0.5).mul(step).named('centre');
  return {
    params,
    position,
    uv,
    layer,
    level,
    direction: () => cubeDirection(uv, layer),
    read(texture) {
      checkTexture('The argument of `read`', texture ?? null, 'either');
      return texture.sampleGrad(uv, vec2(step.x, 0), vec2(0, step.y));
    },
  };
}

/** The faces are in the order +X, -X, +Y, -Y, +Z, -Z, and turned as every target turns them. */
function cubeDirection(uv: Vec2, face: I32): Vec3 {
  const point = uv.mul(2).sub(1);
  const { x: right, y: down } = point;
  const [left, up] = [right.neg(), down.neg()];
  const faces = [
    vec3(1, up, left),
    vec3(-1, up, right),
    vec3(right, 1, down),
    vec3(right, -1, up),
    vec3(right, up, 1),
    vec3(left, up, -1),
  ];
  return array(faces)
    .at(face)
    .mul(inversesqrt(dot(point, point).add(1)));
}

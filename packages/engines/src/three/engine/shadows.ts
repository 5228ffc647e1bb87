/** Reads the shadow maps that the renderer draws for `PCFShadowMap`. */

import {
  abs,
  cos,
  cross,
  depthTexture2d,
  depthTextureCube,
  dot,
  fract,
  length,
  max,
  select,
  sin,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  type F32,
  type Geometry,
  type Infer,
  type Vec2,
  type Vec3,
  type Vec4,
} from '@mordant/dsl';
import { safeNormalize } from '@mordant/materials';
import { SHADOW_KINDS, type ShadowKind } from '../contract.js';
import { draw, shadows, view, type Shadow } from './blocks.js';

type ShadowSettings = Infer<typeof Shadow>;

export interface ShadowMap {
  readonly kind: ShadowKind;
  readonly index: number;
  readonly texture: ReturnType<typeof depthTexture2d | typeof depthTextureCube>;
  /** The share of the light that reaches a point, given in the space of the shadow's matrix. */
  visibility(point: Vec4, settings: ShadowSettings, taps: readonly Vec2[]): F32;
}

const TAP_COUNT = 5;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Points that cover the unit disc evenly, rotated for each pixel so that a wide filter shows grain instead of bands
 * (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
 */
function tapsAt(pixel: Vec2): Vec2[] {
  const noise = fract(fract(dot(pixel, vec2(0.067_110_56, 0.005_837_15))) * 52.982_918_9);
  const angle = noise.mul(2 * Math.PI).named('tapAngle');
  const across = vec2(cos(angle), sin(angle));
  const up = vec2(-across.y, across.x);
  return Array.from({ length: TAP_COUNT }, (_, tap) => {
    const [reach, angle] = [Math.sqrt((tap + 0.5) / TAP_COUNT), tap * GOLDEN_ANGLE];
    return vec2(across * (reach * Math.cos(angle)) + up * (reach * Math.sin(angle)));
  });
}

const mean = (values: readonly F32[]): F32 => values.reduce((sum, value) => sum.add(value)).div(values.length);

const largestAxis = (vector: Vec3): F32 => max(abs(vector.x), max(abs(vector.y), abs(vector.z)));

export function flatShadowMap(index: number): ShadowMap {
  const texture = depthTexture2d(SHADOW_KINDS.flat.texture(index));
  function visibility(point: Vec4, { bias, radius }: ShadowSettings, taps: readonly Vec2[]): F32 {
    const seen = point.xyz.div(max(point.w, 1e-9)).named('seenFromLight');
    const depth = seen.z + bias;
    const lit = mean(taps.map((tap) => texture.sampleCompare(seen.xy + tap * radius, depth)));
    const fromCentre = abs(seen.xy - 0.5);
    return select(
      max(fromCentre.x, fromCentre.y)
        .le(0.5)
        .and(depth <= 1),
      lit,
      1,
    );
  }
  return { kind: 'flat', index, texture, visibility };
}

export function cubeShadowMap(index: number): ShadowMap {
  const texture = depthTextureCube(SHADOW_KINDS.cube.texture(index));
  function visibility({ xyz: offset }: Vec4, { bias, radius, near, far }: ShadowSettings, taps: readonly Vec2[]): F32 {
    const side = safeNormalize(cross(offset, select(abs(offset.x) > abs(offset.z), vec3(0, 1, 0), vec3(1, 0, 0))));
    const [across, up] = [side * length(offset), cross(offset, side)].map((axis) => axis * radius.x);
    const scale = far / max(far - near, 1e-9);
    const tests = taps.map((tap) => {
      // Each face holds the perspective depth along its own axis, and a tap may fall on the next face.
      const beside = vec3(offset + across! * tap.x + up! * tap.y);
      const depth = (1 - near / max(largestAxis(beside), 1e-9)) * scale;
      return texture.sampleCompare(beside, depth + bias);
    });
    const reach = largestAxis(offset);
    return select(reach.ge(near).and(reach <= far), mean(tests), 1);
  }
  return { kind: 'cube', index, texture, visibility };
}

/** In each channel, the share of a light that is blocked at a point, and the share in the depth of its shadow. */
export interface Shade {
  readonly here: Vec4;
  readonly deepest: Vec4;
}

/** All maps are read at once, as GLSL ES cannot choose one inside the loop over lights. */
export function shadeAt({ position, normal, fragCoord }: Geometry, maps: readonly ShadowMap[]): Shade {
  const [here, deepest] = [variable(vec4(0), 'shade'), variable(vec4(0), 'deepestShade')];
  uniformIf(draw.receivesShadow !== 0, () => {
    // Rows count from the bottom, so that the grain runs on across the edge of a material of three.js.
    const taps = tapsAt(vec2(fragCoord.x, view.viewport.y - fragCoord.y));
    for (const { kind, index, visibility } of maps) {
      uniformIf(shadows[`${kind}Count`] > index, () => {
        const channel = SHADOW_KINDS[kind].channel(index);
        const settings = shadows.channels.at(channel);
        const point = vec4(settings.matrix * vec4(position + normal * settings.normalBias, 1));
        deepest.at(channel).value = settings.intensity;
        here.at(channel).value = (1 - visibility(point, settings, taps)) * settings.intensity;
      });
    }
  });
  return { here: here.value, deepest: deepest.value };
}

/** The default engine's sources of light. */

import {
  abs,
  clamp,
  f32,
  i32,
  uniformIf,
  vec3,
  type I32,
  dot,
  inversesqrt,
  loop,
  max,
  saturate,
  select,
  variable,
  vec2,
  vec4,
  type GivenEnvironment,
  type F32,
  type Geometry,
  type Light,
  type Vec3,
} from '@mordant/dsl/public';
import { splitSumTable } from '../bakes/split-sum.js';
import { environmentDiffuse, environmentSpecular, frame, MAX_POINT_LIGHTS, shadowMap } from './blocks.js';

export const sun = (): Light => ({ direction: frame.lightDirection, color: frame.lightColor });

export function shadowedSun(geometry: Geometry): Light {
  const { direction, color } = sun();
  const visibility = sunVisibility(geometry);
  return { direction, color: vec3(color * visibility), shadow: { color, visibility } };
}

/** The light is directional, so its projection needs no division. Four filtered tests make a tent over 3×3 texels. */
function sunVisibility({ position, normal }: Geometry): F32 {
  const lifted = position + normal * frame.shadowNormalOffset;
  const seen = frame.shadowMatrix.mul(vec4(lifted, 1)).xyz.named('seenFromSun');
  const uv = vec2(seen.xy * vec2(0.5, -0.5) + 0.5).named('shadowUv');
  const [before, after] = [-0.5, 0.5].map((texels) => vec2(uv + frame.shadowTexel * texels));
  const taps = [before!, after!].flatMap((row) =>
    [before!, after!].map((column) => shadowMap.sampleCompare(vec2(column.x, row.y), seen.z)),
  );
  // WebGPU and GL ES 3.0 have no border colour to light what the map does not cover.
  const isCovered = max(max(abs(seen.x), abs(seen.y)), seen.z) <= 1;
  return select(isCovered, taps.reduce((sum, tap) => sum.add(tap)).mul(0.25), 1).named('visibility');
}

/** A light is a ball of this radius, so that it is finite at its centre. */
const BULB_RADIUS = 0.01;

function pointLight(index: I32, position: Vec3): Light {
  const { position: centre, inverseRange, color } = frame.pointLights.at(index);
  const offset = centre - position;
  const squared = max(dot(offset, offset), BULB_RADIUS ** 2).named('squaredDistance');
  const nearness = inversesqrt(squared).named('nearness');
  // The window of glTF's KHR_lights_punctual: 1 - (distance / range)^4.
  const reach = squared * (inverseRange * inverseRange);
  const falloff = f32(saturate(1 - reach * reach) * (nearness * nearness)).named('falloff');
  return { direction: vec3(offset * nearness), color: vec3(color * falloff) };
}

/** Adds `first` and each point light to `start`. One rolled loop takes them all, so the base's response is there once. */
export function addLights(start: Vec3, first: Light, position: Vec3, direct: (light: Light) => Vec3): Vec3 {
  const total = variable(start, 'total');
  const [direction, color] = [variable(first.direction, 'lightDirection'), variable(first.color, 'lightColor')];
  const unshadowed = variable(first.shadow?.color ?? first.color, 'unshadowed');
  const visibility = variable(first.shadow?.visibility ?? f32(1), 'lightVisibility');
  loop(clamp(frame.pointLightCount, 0, MAX_POINT_LIGHTS) + 1, (iteration) => {
    uniformIf(iteration > 0, () => {
      const light = pointLight(i32(iteration - 1), position);
      direction.value = light.direction;
      color.value = light.color;
      unshadowed.value = light.color;
      visibility.value = 1;
    });
    const shadow = first.shadow && { color: unshadowed.value, visibility: visibility.value };
    total.value += direct({ direction: direction.value, color: color.value, shadow });
  });
  return total.value;
}

export const EVEN_LIGHT: GivenEnvironment = { diffuse: () => frame.ambientColor, specular: () => frame.ambientColor };

/** The split sum of Karis, "Real Shading in Unreal Engine 4" (2013). */
export const IMAGE_LIGHT: GivenEnvironment = {
  diffuse: (normal) => vec3(environmentDiffuse.sampleLevel(normal, 0).rgb * frame.ambientColor),
  specular: (direction, roughness) =>
    vec3(environmentSpecular.sampleLevel(direction, roughness * frame.environmentMaxLevel).rgb * frame.ambientColor),
  splitSum: (nDotV, roughness) => splitSumTable.lookup({ nDotV, roughness }),
};

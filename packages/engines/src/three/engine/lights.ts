/** The scene's lights, in the units and with the falloff that three.js gives them. */

import {
  dot,
  f32,
  inversesqrt,
  loop,
  max,
  min,
  mix,
  pow,
  saturate,
  select,
  texture2d,
  textureCube,
  uniformIf,
  variable,
  vec2,
  vec3,
  type GivenEnvironment,
  type F32,
  type Geometry,
  type I32,
  type Light,
  type Vec3,
  type Vec4,
} from '@mordant/dsl';
import { safeNormalize } from '@mordant/materials';
import { ENVIRONMENT_TEXTURE, MAX_HEMISPHERES, MAX_LIGHTS, RENDERER_TEXTURES } from '../contract.js';
import { lights } from './blocks.js';
import type { Shade } from './shadows.js';

const environment = textureCube(ENVIRONMENT_TEXTURE, { neutral: [0, 0, 0, 1] });
const splitSumTable = texture2d(RENDERER_TEXTURES.splitSum, { wrap: 'clamp-to-edge', mipmap: 'none' });

export const LIGHTING_TEXTURES = [environment, splitSumTable];

const squared = (value: F32): F32 => f32(value * value);

/** One rolled loop takes every kind of light, so the base's response is there once. */
export function addLights(
  start: Vec3,
  { position, normal }: Geometry,
  shade: Shade,
  direct: (light: Light) => Vec3,
): Vec3 {
  const total = variable(start, 'total');
  loop(min(lights.lightCount, MAX_LIGHTS), (index) => {
    const { direction, color } = lightAt(index, position);
    const passing = (blocked: Vec4): F32 => f32(1 - dot(blocked, lights.lights.at(index).shadowChannel));
    // The shadow map holds back faces, so their depth test is a tie. A base that paints shadows would show that.
    const visibility = select(dot(normal, direction).lt(0), passing(shade.deepest), passing(shade.here));
    const light = { direction, color: vec3(color * passing(shade.here)), shadow: { color, visibility } };
    total.value += direct(light);
  });
  return total.value;
}

function lightAt(index: I32<'uniform'>, position: Vec3): Light {
  const { source, color, inverseRange, axis, decay, cone } = lights.lights.at(index);
  const [direction, strength] = [variable(source.xyz, 'lightDirection'), variable(f32(1), 'lightStrength')];
  uniformIf(source.w > 0, () => {
    const offset = source.xyz - position;
    const squaredDistance = max(dot(offset, offset), 1e-12).named('squaredDistance');
    const towards = offset * inversesqrt(squaredDistance);
    // The window of Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering" (2014).
    const window = squared(saturate(1 - squared(f32(squaredDistance * squared(inverseRange)))));
    const inside = saturate((dot(towards, axis) - cone.x) * cone.y).named('insideCone');
    const beam = squared(inside) * (inside * -2 + 3);
    direction.value = towards;
    strength.value = (window * beam) / max(pow(squaredDistance, decay * 0.5), 0.01);
  });
  return { direction: direction.value, color: vec3(color * strength.value) };
}

/** The ambient and hemisphere lights and the environment, as a surface of some roughness mirrors them. */
function radiance(direction: Vec3, roughness: F32): Vec3 {
  const total = variable(lights.ambient, 'surrounding');
  const alpha = squared(roughness);
  const blur = squared(f32((alpha * 2) / (alpha + 1))).named('blur');
  loop(min(lights.hemisphereCount, MAX_HEMISPHERES), (index) => {
    const { up, contrast } = lights.hemispheres.at(index);
    const height = dot(direction, up).named('height');
    // A step at the horizon in a mirror, which widens to the cosine's own slope at a roughness of 1.
    const side = height * inversesqrt(max(mix(squared(height), 1, blur), 1e-6));
    total.value += contrast * side;
  });
  uniformIf(lights.environmentIntensity > 0, () => {
    // This is how `PMREMGenerator` spreads roughness over its levels.
    const level = (1 - squared(f32(1 - roughness))) * lights.environmentMaxLevel;
    const image = environment.sampleLevel(lights.environmentRotation * direction, level).rgb;
    total.value += image * lights.environmentIntensity;
  });
  return total.value;
}

export const surroundings = (surfaceNormal: Vec3): GivenEnvironment => ({
  diffuse: (normal) => radiance(normal, f32(1)),
  specular(direction, roughness) {
    const bounded = saturate(roughness);
    // A rough surface's lobe leans from the mirror direction towards the normal.
    return radiance(safeNormalize(mix(direction, surfaceNormal, squared(squared(bounded)))), bounded);
  },
  splitSum: (nDotV, roughness) => splitSumTable.sampleLevel(vec2(roughness, nDotV), 0).xy,
});

/** What the adapter gives the engine. No layout depends on an option, so one buffer of each serves all materials. */

import { arrayOf, f32, i32, mat3, mat4, struct, uniformBlock, vec2, vec3, vec4, type F32 } from '@mordant/dsl';
import { BLOCKS, MAX_ACTIVE_MORPHS, MAX_HEMISPHERES, MAX_LIGHTS, MAX_SHADOWS } from '../contract.js';

export const view = uniformBlock(BLOCKS.view, {
  group: 0,
  binding: 0,
  fields: {
    /** To clip space with depth from 0 to 1. */
    viewProjection: mat4,
    /** The camera's position and 1, or for an orthographic camera the direction to it and 0. */
    eye: vec4,
    /** Its product with a point is the depth in front of the camera. */
    depthPlane: vec4,
    viewport: vec2,
    time: f32,
    exposure: f32,
    /** From the primaries of the working colour space to those of the output. */
    gamut: mat3,
    /** Already encoded, since three.js adds fog last. */
    fogColor: vec3,
    /** An index in `FOG_KINDS`. */
    fogKind: i32,
    fogStart: f32,
    /** The density, or one over the length of the range. */
    fogRate: f32,
    /** An index in `TONE_CURVES`. */
    toneCurve: i32,
    encodesSrgb: i32,
    /** The viewport's first pixel, from the top left of the target. */
    viewportOrigin: vec2,
  },
});

/** Its binding comes after those of the engine's textures, so that they are the same with it and without. */
export const camera = uniformBlock(BLOCKS.camera, {
  group: 0,
  binding: 16,
  fields: {
    viewMatrix: mat4,
    /** From the clip space of `viewProjection` to the camera's. */
    inverseProjection: mat4,
  },
});

const Light = struct('SceneLight', {
  /** A position and 1, or for a directional light the direction to it and 0. */
  source: vec4,
  color: vec3,
  /** One over the distance at which it has faded out, or 0 for no limit. */
  inverseRange: f32,
  /** From a spot light's target to the light. */
  axis: vec3,
  decay: f32,
  /** 1 in the channel of its shadow, if it has one. */
  shadowChannel: vec4,
  /** The cosine at the edge of the cone, and one over the change in cosine across the penumbra. */
  cone: vec2,
});

/** `contrast` is half of the sky's radiance less the ground's. Their mean is in `ambient`. */
const Hemisphere = struct('Hemisphere', { up: vec3, contrast: vec3 });

export const lights = uniformBlock(BLOCKS.lights, {
  group: 0,
  binding: 1,
  fields: {
    /** Radiance. */
    ambient: vec3,
    /** 0 where the scene has no environment. */
    environmentIntensity: f32,
    environmentRotation: mat3,
    environmentMaxLevel: f32,
    lightCount: i32,
    hemisphereCount: i32,
    hemispheres: arrayOf(Hemisphere, MAX_HEMISPHERES),
    lights: arrayOf(Light, MAX_LIGHTS),
  },
});

export const Shadow = struct('SceneShadow', {
  /** From the world to the map's coordinates and depth, or for a cube to the offset from the light. */
  matrix: mat4,
  /** The filter's radius, in the map's coordinates. */
  radius: vec2,
  bias: f32,
  normalBias: f32,
  intensity: f32,
  near: f32,
  far: f32,
});

export const shadows = uniformBlock(BLOCKS.shadows, {
  group: 0,
  binding: 2,
  fields: { flatCount: i32, cubeCount: i32, channels: arrayOf(Shadow, MAX_SHADOWS) },
});

export const draw = uniformBlock(BLOCKS.draw, {
  group: 2,
  binding: 0,
  fields: {
    /** On a skinned mesh, this and `normalMatrix` start by undoing `bindMatrix`. */
    model: mat4,
    normalMatrix: mat3,
    bindMatrix: mat4,
    uvTransform: mat3,
    /** -1 where the model's matrix mirrors. */
    handedness: f32,
    receivesShadow: i32,
    hasSecondUv: i32,
    /** 1 or 0. */
    uvStartsAtBottom: f32,
  },
});

/** Only a skinned mesh needs this, since its `model` is not its own matrix. */
export const object = uniformBlock(BLOCKS.object, { group: 2, binding: 3, fields: { matrixWorld: mat4 } });

export const morph = uniformBlock(BLOCKS.morph, {
  group: 2,
  binding: 1,
  fields: {
    /** The weight of the mesh's own shape, which is under 1 where the targets are not relative to it. */
    ownWeight: f32,
    texelsPerVertex: i32,
    hasNormals: i32,
    count: i32,
    targets: arrayOf(struct('ActiveMorph', { layer: i32, weight: f32 }), MAX_ACTIVE_MORPHS),
    hasTangents: i32,
  },
});

/** For each texture that is not a map, 1 if its bottom row is first. Only this block's layout depends on the material. */
export const rowsOf = (images: readonly string[]): Readonly<Record<string, F32<'uniform'>>> =>
  uniformBlock(BLOCKS.rows, { group: 2, binding: 2, fields: Object.fromEntries(images.map((name) => [name, f32])) });

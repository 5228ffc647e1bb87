/** What a host gives the default engine. Each layout is the same whatever the options, so one buffer serves all materials. */

import {
  arrayOf,
  depthTexture2d,
  f32,
  i32,
  mat3,
  mat4,
  struct,
  texture2d,
  texture2dArray,
  textureCube,
  uniformBlock,
  vec2,
  vec3,
  vec4,
} from '@mordant/dsl/public';

/** The most point lights that the default engine adds up. */
export const MAX_POINT_LIGHTS = 16;
/** The most joints that a skeleton has in the default engine. */
export const MAX_JOINTS = 128;
/** The most morph targets that the default engine blends at once. */
export const MAX_ACTIVE_MORPHS = 8;
/** How many colours of its own an instance has in the default engine. */
export const INSTANCE_COLORS = 8;

/** The most instances in a draw: the largest power of two that fits the 16 KiB that every platform gives a block. */
export const MAX_INSTANCES = 64;

const PointLight = struct('PointLight', {
  position: vec3,
  /** One over the distance at which its light has faded out, or 0 for no limit. */
  inverseRange: f32,
  /** What `lightColor` would be at a distance of 1. */
  color: vec3,
});

export const frame = uniformBlock('Frame', {
  group: 0,
  binding: 0,
  fields: {
    /** To clip space with depth from 0 to 1, on every target. In the shadow pass, the same as `shadowMatrix`. */
    viewProjection: mat4,
    cameraPosition: vec3,
    time: f32,
    /** A unit vector towards the light. */
    lightDirection: vec3,
    /** Linear. A white matte surface that faces a light of π comes out as 1. */
    lightColor: vec3,
    /** Linear radiance from all around. With image lighting, it multiplies the image. */
    ambientColor: vec3,
    /** The last mip level of `environmentSpecular`, which is for a roughness of 1. */
    environmentMaxLevel: f32,
    viewport: vec2,
    /** One over the side of the shadow map. */
    shadowTexel: f32,
    /** How far a point moves along its normal before it is tested, so that it does not shade itself. */
    shadowNormalOffset: f32,
    shadowMatrix: mat4,
    fogColor: vec3,
    /** Over a distance of one over this, all but 1/e of a colour turns to fog. */
    fogDensity: f32,
    fogStart: f32,
    pointLightCount: i32,
    pointLights: arrayOf(PointLight, MAX_POINT_LIGHTS),
  },
});

/** Its binding comes after those of the engine's textures, so that they are the same with it and without. */
export const camera = uniformBlock('Camera', {
  group: 0,
  binding: 8,
  fields: {
    /** From the world to the camera's space, which is right-handed and looks down -Z. */
    viewMatrix: mat4,
    /** From the clip space of `viewProjection` to the camera's. */
    inverseProjection: mat4,
  },
});

export const draw = uniformBlock('Draw', {
  group: 2,
  binding: 0,
  fields: {
    model: mat4,
    /** The inverse transpose of the model's upper left, which keeps normals upright under uneven scale. */
    normalMatrix: mat3,
  },
});

export const skin = uniformBlock('Skin', {
  group: 2,
  binding: 1,
  // Each is the joint's pose in the model's space, times its inverse bind matrix.
  fields: { joints: arrayOf(mat4, MAX_JOINTS) },
});

export const morph = uniformBlock('Morph', {
  group: 2,
  binding: 2,
  fields: { morphCount: i32, morphs: arrayOf(struct('ActiveMorph', { layer: i32, weight: f32 }), MAX_ACTIVE_MORPHS) },
});

export const instances = uniformBlock('Instances', {
  group: 2,
  binding: 3,
  fields: {
    transforms: arrayOf(mat4, MAX_INSTANCES),
    /** Each instance's in a row: linear, with an alpha of 1 to replace a dye region's colour and of 0 to leave it. */
    colors: arrayOf(vec4, MAX_INSTANCES * INSTANCE_COLORS),
  },
});

export const shadowMap = depthTexture2d('shadowMap');
export const environmentDiffuse = textureCube('environmentDiffuse');
export const environmentSpecular = textureCube('environmentSpecular');

/** Linear light. An 8-bit copy of an encoded picture has an sRGB format, which decodes it. */
export const sceneColorMap = texture2d('sceneColorMap', { colorSpace: 'srgb', wrap: 'clamp-to-edge', mipmap: 'none' });
export const sceneDepthMap = depthTexture2d('sceneDepthMap');

/** A layer for each target, with each vertex's changes in position, normal and perhaps tangent, in reading order. */
export const morphTargets = texture2dArray('morphTargets', {
  filter: 'nearest',
  mipmap: 'none',
  neutral: [0, 0, 0, 0],
});

/** What the engine and the adapter agree on, beside the layouts in the manifest. It imports neither DSL nor three.js. */

/** Directional, point and spot lights together. */
export const MAX_LIGHTS = 16;
export const MAX_HEMISPHERES = 4;
export const MAX_ACTIVE_MORPHS = 64;

/** With the environment, its table, the morph targets and the bones or instances, that makes eight textures. */
export const MAX_SHADOWS = 4;

/** Four columns of a matrix, then a colour. */
export const TEXELS_PER_INSTANCE = 5;

/** In the order in which they apply, which is also their order in a variant's name. */
export const STATIC_OPTIONS = ['morphing', 'skinning', 'instancing'] as const;

export type StaticOption = (typeof STATIC_OPTIONS)[number];

export const TONE_CURVES = ['none', 'linear', 'reinhard', 'cineon', 'aces', 'agx', 'neutral'] as const;

export type ToneCurve = (typeof TONE_CURVES)[number];

export const FOG_KINDS = ['none', 'range', 'density'] as const;

export const BLOCKS = {
  view: 'ThreeView',
  lights: 'ThreeLights',
  shadows: 'ThreeShadows',
  draw: 'ThreeDraw',
  morph: 'ThreeMorph',
  rows: 'ThreeRows',
  camera: 'ThreeCamera',
  object: 'ThreeObject',
} as const;

/** The renderer itself binds these, in any program that has a sampler of the name. */
export const RENDERER_TEXTURES = { bones: 'boneTexture', morphs: 'morphTargetsTexture', splitSum: 'dfgLUT' } as const;

export const ENVIRONMENT_TEXTURE = 'sceneEnvironment';
export const SCENE_TEXTURES = { color: 'sceneColorMap', depth: 'sceneDepthMap' } as const;
export const INSTANCE_TEXTURE = 'instanceTable';

/**
 * Each shadow has one channel of a vector. Flat maps take them from the first up and cubes from the last down, so one
 * block serves materials that divide the channels differently.
 */
export const SHADOW_KINDS = {
  flat: { texture: (index: number): string => `shadowMap${index}`, channel: (index: number): number => index },
  cube: {
    texture: (index: number): string => `pointShadowMap${index}`,
    channel: (index: number): number => MAX_SHADOWS - 1 - index,
  },
};

export type ShadowKind = keyof typeof SHADOW_KINDS;

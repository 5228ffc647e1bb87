/**
 * A material in someone else's engine, which is called its host. The material compiles to a few functions, and a wrapper
 * calls them from the host's own lit material.
 *
 * Every value below is in Mordant's conventions, whatever the host: right-handed world space, linear colour, `uv` from
 * the top left, glTF's tangents, and clip space with Y up and depth from 0 (near) to 1. The wrapper converts.
 */

import type { Instruction } from './instructions.js';
import { BOOL, F32, matrixType, U32, VEC2, VEC3, VEC4 } from './types.js';
import type { Pass } from './variant.js';

const MAT4 = matrixType(4, 4);

/** A vertex once the host has morphed, skinned and placed it. For a pixel: as interpolated, and not turned on a back face. */
export const HOST_VERTEX = { position: VEC3, normal: VEC3, tangent: VEC4, uv: VEC2, uv2: VEC2, color: VEC4 } as const;

/** The same for a whole draw, or for an instance. Any function may read them. */
export const HOST_FRAME = {
  time: F32,
  viewport: VEC2,
  modelMatrix: MAT4,
  viewMatrix: MAT4,
  viewProjection: MAT4,
  /** `modelMatrix` with the skinning. Only `vertex` reads it. */
  vertexMatrix: MAT4,
} as const;

/** `lightColor` falls on a surface that faces the light, after falloff but before the shadow, which is `lightVisibility`. */
export const HOST_LIGHT = { lightDirection: VEC3, lightColor: VEC3, lightVisibility: F32 } as const;

/** What each function may read, besides `HOST_FRAME`. */
export const HOST_INPUTS = {
  vertex: { ...HOST_VERTEX, objectPosition: VEC3, objectNormal: VEC3, vertexIndex: U32 },
  surface: { ...HOST_VERTEX, view: VEC3, fragCoord: VEC4, frontFacing: BOOL },
  light: HOST_LIGHT,
} as const;

/** What each function may write. */
export const HOST_OUTPUTS = {
  /** Only what the material changes. `clipPosition` takes the place of the host's projection of `position`. */
  vertex: { ...HOST_VERTEX, clipPosition: VEC4 },
  surface: {
    albedo: VEC3,
    normal: VEC3,
    roughness: F32,
    metallic: F32,
    occlusion: F32,
    /** A constant: 1 if the surface mirrors its environment as glTF's does, and 0 if it mirrors nothing. */
    specular: F32,
    /** All that is added to the reflected light. In a pass without lighting it is the whole colour. */
    emissive: VEC3,
    alpha: F32,
    depth: F32,
  },
  /** The light that reaches the eye, with the albedo in it. */
  light: { response: VEC3 },
} as const;

export type HostFunctionName = keyof typeof HOST_INPUTS;
export type HostInput<Name extends HostFunctionName> = keyof (typeof HOST_INPUTS)[Name] | keyof typeof HOST_FRAME;
export type HostOutput<Name extends HostFunctionName> = keyof (typeof HOST_OUTPUTS)[Name];

/**
 * The host's own textures, which are read at level 0 with a `uv` from the viewport's top left. The first gives linear
 * light, and the second the distance from the camera's plane in its `x`.
 */
export const HOST_TEXTURES = { sceneColor: 'hostSceneColor', sceneDepth: 'hostSceneDepth' } as const;

/** One of a host's renderers, and what it takes for itself of the platform that it runs on. */
export interface HostRenderer {
  readonly name: string;
  /** The target and profile whose features and limits apply. */
  readonly target: string;
  readonly profile: string;
  /** For a renderer that needs more than the profile guarantees: those of the least platform that it runs on. */
  readonly limits?: { readonly textures: number; readonly varyings: number };
  /** These include `HOST_TEXTURES`. */
  readonly textures: number;
  readonly varyings: number;
  /** Whether what `surface` carries to `light` counts as varyings too. */
  readonly carriesInVaryings: boolean;
}

/** An engine that materials are exported to. */
export interface Host {
  /** As in `--to`. */
  readonly name: string;
  /** As in a sentence. */
  readonly title: string;
  readonly renderers: readonly HostRenderer[];
  /** What the host lacks for this pass, if anything, as a noun phrase: "a stencil test". */
  lacksForPass(pass: Pass, passes: readonly Pass[]): string | undefined;
  /** The same for an instruction of a function, as the wrapper would get it. */
  lacksFor(instruction: Instruction, inFunction: HostFunctionName): string | undefined;
}

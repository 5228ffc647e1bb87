import { engine, mat3, mat4, normalize, uniformBlock, vec2, vec3, vec4, type Engine } from '@mordant/dsl';
import { linearToSrgb } from '../color.js';

const frame = uniformBlock('Frame', {
  group: 0,
  binding: 0,
  fields: {
    /** To clip space with depth from 0 to 1, on every target. */
    viewProjection: mat4,
    cameraPosition: vec3,
    /** A unit vector towards the light. */
    lightDirection: vec3,
    /** Linear. A white matte surface that faces a light of π comes out as 1. */
    lightColor: vec3,
    /** Linear radiance from all around. */
    ambientColor: vec3,
  },
});

const draw = uniformBlock('Draw', {
  group: 2,
  binding: 0,
  fields: {
    model: mat4,
    /** The inverse transpose of the model's upper left, which keeps normals upright under uneven scale. */
    normalMatrix: mat3,
  },
});

export interface DefaultEngineOptions {
  /** `srgb`, the default, suits a canvas or a plain 8-bit target. `linear` suits a float target or an sRGB format. */
  readonly output?: 'srgb' | 'linear';
}

/** One directional light and an even ambient light, on glTF's vertex attributes. It samples nothing. */
export function defaultEngine({ output = 'srgb' }: DefaultEngineOptions = {}): Engine {
  return engine('default engine', {
    attributes: { position: vec3, normal: vec3, uv: vec2, tangent: vec4 },
    vertex: ({ attributes }) => ({
      position: draw.model.mul(vec4(attributes.position, 1)).xyz,
      normal: normalize(draw.normalMatrix.mul(attributes.normal)),
      tangent: vec4(draw.model.mul(vec4(attributes.tangent.xyz, 0)).xyz, attributes.tangent.w),
      uv: attributes.uv,
    }),
    project: ({ position }) => frame.viewProjection.mul(vec4(position, 1)),
    view: ({ position }) => normalize(frame.cameraPosition.sub(position)),
    light({ direct, ambient }) {
      const sun = direct({ direction: frame.lightDirection, color: frame.lightColor });
      return sun.add(ambient({ diffuse: () => frame.ambientColor, specular: () => frame.ambientColor }));
    },
    output: ({ color }) => (output === 'srgb' ? linearToSrgb({ color }) : color),
  });
}

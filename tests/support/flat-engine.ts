/** An engine whose every figure can be worked out by hand. It draws a quad over the whole target. */

import { engine, f32, mat4, vec2, vec3, vec4 } from 'mordant';

export const QUAD = {
  position: [-1, -1, 0.5, 1, -1, 0.5, -1, 1, 0.5, -1, 1, 0.5, 1, -1, 0.5, 1, 1, 0.5],
  normal: Array.from({ length: 6 }, () => [0, 3, 4]).flat(),
};

const translation = (x, y, z) => mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), vec4(x, y, z, 1));

/** The model stands 10 along X, and 100 further for each instance. Its two lights are red and green, and its sky is blue. */
export const flatEngine = (changes = {}, name = 'flat') =>
  engine(name, {
    attributes: { position: vec3, normal: vec3 },
    vertex: ({ attributes: { position } }) => ({
      position: position.add(vec3(10, 0, 0)),
      normal: vec3(0, 0, 1),
      tangent: vec4(1, 0, 0, 1),
      uv: position.xy.mul(vec2(0.5, -0.5)).add(0.5),
      vertexMatrix: translation(10, 0, 0),
    }),
    project: ({ position }) => vec4(position.sub(vec3(10, 0, 0)), 1),
    view: () => vec3(0, 0, 1),
    light: ({ direct, ambient }) =>
      direct({ direction: vec3(0, 0, 1), color: vec3(1, 0, 0) })
        .add(direct({ direction: vec3(0, 0.8, 0.6), color: vec3(0, 1, 0) }))
        .add(ambient({ diffuse: () => vec3(0, 0, 1), specular: () => vec3(0, 0, 2) })),
    viewport: () => vec2(4, 2),
    modelMatrix: ({ instanceIndex }) => translation(f32(instanceIndex).mul(100).add(10), 0, 0),
    viewMatrix: () => translation(0, 0, -7),
    sceneColor: ({ uv }) => vec3(uv, 9),
    sceneDepth: ({ uv }) => uv.x.mul(16),
    ...changes,
  });

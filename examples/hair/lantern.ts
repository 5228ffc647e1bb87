/** An engine for an existing renderer, whose buffers `lantern.h` declares: spot lights, and a sky and ground colour. */

import {
  arrayOf,
  cross,
  dot,
  engine,
  f32,
  loop,
  mat4,
  max,
  min,
  mix,
  normalize,
  smoothstep,
  struct,
  u32,
  uniformBlock,
  variable,
  vec2,
  vec3,
  vec4,
  type Vec3,
  type Vec4,
} from 'mordant';
import { linearToSrgb } from 'mordant/materials';

const Spot = struct('LanternSpot', { direction: vec3, cosInner: f32, position: vec3, cosOuter: f32, radiance: vec3 });

// Fields that no shader reads are left out, and `offsets` steps over them.
const camera = uniformBlock('LanternView', {
  group: 0,
  binding: 0,
  slot: 4,
  fields: {
    worldToClip: mat4,
    eye: vec3,
    exposure: f32,
    skyColor: vec4,
    groundColor: vec4,
    spotCount: u32,
    spots: arrayOf(Spot, 4),
  },
  offsets: { eye: 128, spotCount: 184 },
});

const object = uniformBlock('LanternObject', {
  group: 2,
  binding: 0,
  slot: 5,
  fields: { scale: f32, rotation: vec4, translation: vec3 },
  offsets: { scale: 12 },
});

const rotate = (turn: Vec4, vector: Vec3): Vec3 =>
  vec3(vector + cross(turn.xyz, cross(turn.xyz, vector) + vector * turn.w) * 2);

const surroundings = (direction: Vec3): Vec3 =>
  mix(camera.groundColor.rgb, camera.skyColor.rgb, direction.y * 0.5 + 0.5);

export const lantern = engine('lantern', {
  // Its vertices keep the normal and tangent in one quaternion.
  attributes: { texCoord: vec2, localPosition: vec3, orientation: vec4 },
  vertex({ attributes: { texCoord, localPosition, orientation } }) {
    const axis = (local: Vec3): Vec3 => rotate(object.rotation, rotate(orientation, local));
    return {
      position: rotate(object.rotation, vec3(localPosition * object.scale)) + object.translation,
      normal: axis(vec3(0, 0, 1)),
      tangent: vec4(axis(vec3(1, 0, 0)), 1),
      uv: texCoord,
    };
  },
  project: ({ position }) => camera.worldToClip * vec4(position, 1),
  view: ({ position }) => normalize(camera.eye - position),
  light({ geometry, direct, ambient }) {
    const total = variable(ambient({ diffuse: surroundings, specular: surroundings }));
    loop(min(camera.spotCount, 4), (index) => {
      const spot = camera.spots.at(index);
      const offset = spot.position - geometry.position;
      const direction = normalize(offset);
      const cone = smoothstep(spot.cosOuter, spot.cosInner, -dot(direction, spot.direction));
      const color = spot.radiance * (cone / max(dot(offset, offset), 0.01));
      total.value += direct({ direction, color });
    });
    return total.value;
  },
  output: ({ color }) => linearToSrgb({ color: color * camera.exposure }),
});

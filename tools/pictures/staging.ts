/** Values for the default engine's blocks that place a model, pose it and light it. Angles are in degrees. */

import { mat4, vec3, type Mat4 } from 'wgpu-matrix';
import { JOINTS, type Joint } from '../../examples/scenes/heroine-skeleton.js';

type Triple = readonly [number, number, number];

const radians = (degrees: number): number => (degrees * Math.PI) / 180;

/** Turns about Y, then about Z, then about X. */
const rotation = ([x, y, z]: Triple): Mat4 =>
  mat4.rotateY(mat4.rotateZ(mat4.rotationX(radians(x)), radians(z)), radians(y));

/** The `Draw` block that brings `centre` to the middle of the picture. */
export function placed(turn: Triple, scale = 1, centre: Triple = [0, 0, 0]): object {
  const turned = rotation(turn);
  return {
    model: [...mat4.translate(mat4.uniformScale(turned, scale), vec3.negate([...centre]))],
    normalMatrix: [...turned].filter((_, index) => index < 12 && index % 4 < 3),
  };
}

export type Pose = { readonly [Name in Joint]?: Triple };

/** The `Skin` block of the heroine, with each joint turned about its place at rest. */
export function posed(pose: Pose): object {
  const matrixOf = (joint: Joint): Mat4 => {
    const [parent, place] = JOINTS[joint];
    const atJoint = mat4.translate(parent ? matrixOf(parent) : mat4.identity(), [...place]);
    return mat4.translate(mat4.multiply(atJoint, rotation(pose[joint] ?? [0, 0, 0])), vec3.negate([...place]));
  };
  return { joints: (Object.keys(JOINTS) as Joint[]).map((joint) => [...matrixOf(joint)]) };
}

/** The direction that is `around` to the right of the camera's, and `above` the horizon. */
export function towards(around: number, above: number): number[] {
  const level = Math.cos(radians(above));
  return [level * Math.sin(radians(around)), Math.sin(radians(above)), level * Math.cos(radians(around))];
}

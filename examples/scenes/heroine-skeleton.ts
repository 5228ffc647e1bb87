/** The heroine's joints. The middle of her head is the origin, and she faces +Z. */

export const FLOOR = -3.75;

/** Each joint's parent and its place at rest. Her left is +X. */
export const JOINTS = {
  stage: [undefined, [0, FLOOR, 0]],
  hips: ['stage', [0, -1.75, 0]],
  chest: ['hips', [0, -1.45, 0]],
  head: ['chest', [0, -0.55, -0.05]],
  leftArm: ['chest', [0.36, -0.92, -0.05]],
  leftForearm: ['leftArm', [0.72, -1.36, -0.05]],
  rightArm: ['chest', [-0.36, -0.92, -0.05]],
  rightForearm: ['rightArm', [-0.72, -1.36, -0.05]],
  leftThigh: ['hips', [0.19, -1.95, -0.05]],
  leftShin: ['leftThigh', [0.19, -2.8, -0.03]],
  rightThigh: ['hips', [-0.19, -1.95, -0.05]],
  rightShin: ['rightThigh', [-0.19, -2.8, -0.03]],
} as const;

export type Joint = keyof typeof JOINTS;

/** The attributes of a vertex that follows one joint, and by `share` a second. */
export function boundTo(first: Joint, second = first, share = 0): { joints: number[]; weights: number[] } {
  const names = Object.keys(JOINTS);
  return { joints: [names.indexOf(first), names.indexOf(second), 0, 0], weights: [1 - share, share, 0, 0] };
}

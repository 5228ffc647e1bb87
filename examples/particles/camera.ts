import { mat4 } from 'wgpu-matrix';
import type { Shaders } from './galaxy.mordant.js';

/** Where the camera is, as it looks at the galaxy's centre. The angles are in radians. */
export interface Orbit {
  yaw: number;
  pitch: number;
  distance: number;
}

export const PORTRAIT: Readonly<Orbit> = { yaw: 0.4, pitch: 0.6, distance: 1.8 };

type Camera = Shaders['cull']['blocks']['Camera'];

const FOCAL_LENGTH = 2.4;
const ROLL = 0.3;

export function cameraFor(
  { yaw, pitch, distance }: Orbit,
  { width, height }: { width: number; height: number },
): Camera {
  const eye = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)].map(
    (part) => part * distance,
  );
  return {
    view: mat4.multiply(mat4.rotationZ(ROLL), mat4.lookAt(eye, [0, -0.08, 0], [0, 1, 0])),
    eye,
    focal: [(FOCAL_LENGTH * height) / width, FOCAL_LENGTH],
    pixelsPerUnit: (FOCAL_LENGTH * height) / 2,
  };
}

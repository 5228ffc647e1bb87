import { mat4, vec3 } from 'wgpu-matrix';

const FIELD_OF_VIEW = 0.56;
const TURNS_A_SECOND = 1 / 30;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** A camera that circles the origin: by itself at first, and then by the pointer and the wheel. */
export class Orbit {
  isSpinning = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  private yaw = 0;
  private pitch = 0.16;
  private distance = 4.3;

  constructor(surface: HTMLElement, onGrab: () => void) {
    surface.addEventListener('pointerdown', ({ pointerId }) => {
      surface.setPointerCapture(pointerId);
      this.isSpinning = false;
      onGrab();
    });
    surface.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
      if (!surface.hasPointerCapture(pointerId)) return;
      this.yaw -= movementX / 200;
      this.pitch = clamp(this.pitch + movementY / 200, -1.5, 1.5);
    });
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      this.distance = clamp(this.distance * Math.exp(event.deltaY / 1000), 1.2, 12);
    };
    surface.addEventListener('wheel', zoom, { passive: false });
  }

  advance(seconds: number): void {
    if (this.isSpinning) this.yaw += 2 * Math.PI * TURNS_A_SECOND * seconds;
  }

  /** The light turns with the camera, so that the side in view is always lit. */
  valuesFor(
    aspect: number,
  ): Record<'viewProjection' | 'cameraPosition' | 'lightDirection' | 'shadowMatrix', Float32Array> {
    const { yaw, pitch, distance } = this;
    const turned = (point: number[]): Float32Array => vec3.rotateY(point, [0, 0, 0], yaw, vec3.create());
    const lookFrom = (eye: Float32Array): Float32Array => mat4.lookAt(eye, [0, 0, 0], [0, 1, 0]);
    const cameraPosition = turned([0, distance * Math.sin(pitch), distance * Math.cos(pitch)]);
    const lightDirection = turned([-0.48, 0.6, 0.64]);
    const fieldOfView = 2 * Math.atan(Math.tan(FIELD_OF_VIEW / 2) / Math.min(aspect, 1));
    return {
      cameraPosition,
      lightDirection,
      viewProjection: mat4.multiply(mat4.perspective(fieldOfView, aspect, 0.1, 30), lookFrom(cameraPosition)),
      shadowMatrix: mat4.multiply(
        mat4.ortho(-SHADOW_REACH, SHADOW_REACH, -SHADOW_REACH, SHADOW_REACH, -2, 8),
        lookFrom(lightDirection),
      ),
    };
  }
}

/** Half the side of the square that the shadow map covers. */
export const SHADOW_REACH = 1.5;

import type { Camera } from '@mordant/evaluator';

const REVOLUTIONS_A_SECOND = 1 / 30;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** A camera that circles the origin: by itself at first, and then by the pointer and the wheel. */
export class Orbit implements Camera {
  isSpinning = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  yaw = 0;
  pitch = 0.16;
  distance = 4.3;
  readonly near = 0.1;
  readonly far = 30;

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
    if (this.isSpinning) this.yaw += 2 * Math.PI * REVOLUTIONS_A_SECOND * seconds;
  }
}

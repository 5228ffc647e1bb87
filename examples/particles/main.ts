import { PORTRAIT } from './camera.js';
import { startGalaxy } from './scene.js';

const canvas = document.querySelector('canvas')!;
const caption = document.querySelector('p')!;
addEventListener('error', ({ message }) => (caption.textContent = message));

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error('This example needs WebGPU.');
const device = await adapter.requestDevice();
device.addEventListener('uncapturederror', ({ error }) => reportError(new Error(error.message)));
const context = canvas.getContext('webgpu') as GPUCanvasContext;
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });
const galaxy = await startGalaxy(device, format);

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
const orbit = { ...PORTRAIT };
canvas.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
  if (!buttons) return;
  orbit.yaw -= movementX / 200;
  orbit.pitch = clamp(orbit.pitch + movementY / 200, -1.5, 1.5);
});
canvas.addEventListener('wheel', ({ deltaY }) => (orbit.distance = clamp(orbit.distance * 1.001 ** deltaY, 0.3, 5)), {
  passive: true,
});

/** Only for the caption: drawing never waits for the counts. */
async function showCount(): Promise<void> {
  const corners = (await galaxy.draws.read()).reduce((sum, { vertexCount }) => sum + vertexCount, 0);
  caption.textContent = `${corners / 6} of ${galaxy.particles.length} particles are in view. Drag to turn, and scroll to approach.`;
  setTimeout(showCount, 500);
}

let last = performance.now();
requestAnimationFrame(function frame(now) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(side, 1)) as [
    number,
    number,
  ];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  galaxy.draw(context.getCurrentTexture(), clamp((now - last) / 1000, 0, 0.1), orbit);
  last = now;
  // A slow GPU would otherwise fall ever further behind.
  void device.queue.onSubmittedWorkDone().then(() => requestAnimationFrame(frame));
});
requestAnimationFrame(showCount);

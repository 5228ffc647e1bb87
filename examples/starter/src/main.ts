import { ball } from './ball.js';
import { startWebGl2 } from './webgl2.js';
import { startWebGpu } from './webgpu.js';

// Add ?webgl2 to the address to use that where the browser has both.
const canvas = document.querySelector('canvas')!;
const adapter = location.search === '?webgl2' ? null : await navigator.gpu?.requestAdapter();
const { material, draw } = adapter
  ? await startWebGpu(canvas, ball(), await adapter.requestDevice())
  : await startWebGl2(canvas, ball());
document.title = `Satin on ${adapter ? 'WebGPU' : 'WebGL2'}`;

material.params.set({ pbr: { color: '#b3122e', roughness: 0.35 } });
material.block('Draw').set({
  model: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
  normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1],
});
material.block('Frame').set({
  // A camera at z = 4 that looks at the origin, with depth from 0 to 1.
  viewProjection: [3.5, 0, 0, 0, 0, 3.5, 0, 0, 0, 0, -1.125, -1, 0, 0, 3.375, 4],
  cameraPosition: [0, 0, 4],
  lightDirection: [-0.48, 0.6, 0.64],
  lightColor: [2.8, 2.7, 2.5],
  ambientColor: [0.12, 0.13, 0.16],
});

requestAnimationFrame(function frame() {
  draw();
  requestAnimationFrame(frame);
});

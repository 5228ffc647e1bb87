export { drawOriginal } from './original.js';
export { drawWithWebGl2 } from './webgl2.js';
export { drawWithWebGpu } from './webgpu.js';
export { dispatchWithWebGpu } from './kernel.js';

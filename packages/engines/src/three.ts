/** `mordant/three` in Node, where shaders are built. It loads three.js only for those who draw. Apps get `web.ts`. */

import type * as Web from './three-web.js';

export * from './three/engine/three-engine.js';
export type { MaterialOptions, MordantMaterial, ThreeRuntime, ThreeRuntimeOptions } from './three-web.js';

/** Lets a `WebGLRenderer` draw Mordant's materials. */
export const createThreeRuntime: typeof Web.createThreeRuntime = async (renderer, options) =>
  (await import('./three-web.js')).createThreeRuntime(renderer, options);

/** `mordant/three` in Node, where shaders are built. It loads three.js only for those who draw. Apps get `web.ts`. */

import type * as Web from './web.js';

export * from './engine/three-engine.js';
export type { MaterialOptions, MordantMaterial, ThreeRuntime, ThreeRuntimeOptions } from './web.js';

/** Lets a `WebGLRenderer` draw Mordant's materials. */
export const createThreeRuntime: typeof Web.createThreeRuntime = async (renderer, options) =>
  (await import('./web.js')).createThreeRuntime(renderer, options);

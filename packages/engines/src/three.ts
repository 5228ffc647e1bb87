/**
 * Builds materials for three.js's lights, and draws them with a `WebGLRenderer`.
 * @module mordant/three
 */

// This is the entry point in Node. It loads three.js only when something is drawn. Apps get `three-web.ts`.

import type { WebGLRenderer } from 'three';
import type { ThreeRuntime, ThreeRuntimeOptions } from './three-web.js';

export { threeEngine, type ThreeEngineOptions } from './three/engine/three-engine.js';
export type { MaterialOptions, MordantMaterial, ThreeRuntime, ThreeRuntimeOptions } from './three-web.js';

/** Lets a `WebGLRenderer` draw Mordant's materials. */
export const createThreeRuntime = async (
  renderer: WebGLRenderer,
  options?: ThreeRuntimeOptions,
): Promise<ThreeRuntime> => (await import('./three-web.js')).createThreeRuntime(renderer, options);

/** `mordant/three` in an app: the adapter without the engine, so that no bundler can take the DSL along. */

import type { WebGLRenderer } from 'three';
import { ThreeRuntime, type ThreeRuntimeOptions } from './three/adapter/runtime.js';

export type { MordantMaterial } from './three/adapter/material.js';
export type { MaterialOptions, ThreeRuntime, ThreeRuntimeOptions } from './three/adapter/runtime.js';

/** Lets a `WebGLRenderer` draw Mordant's materials. */
export const createThreeRuntime = async (
  renderer: WebGLRenderer,
  options?: ThreeRuntimeOptions,
): Promise<ThreeRuntime> => new ThreeRuntime(renderer, options);

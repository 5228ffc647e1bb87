import { allowedValues, presetOf } from '@mordant/format';
import type { CompiledShader } from './compiled-shader.js';

/**
 * Gives a shader the code of a new build. Its materials reload, and keep their textures and the values that are still
 * valid. The modules of the Vite plugin call it.
 */
export function updateShader(shader: CompiledShader, rebuilt: CompiledShader): void {
  shader.sourceOf = rebuilt.sourceOf;
  shader.adoptInto = (values, { parameters }, { packing }) => {
    const kept = allowedValues(parameters, presetOf(values)) as object;
    values.adopt(parameters, packing);
    values.reset(kept);
  };
  for (const watcher of shader.watchers) watcher();
}

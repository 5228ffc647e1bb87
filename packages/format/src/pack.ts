import { toCells } from './cells.js';
import { checkFormat, type Manifest } from './manifest.js';
import { runPackingProgram } from './packing.js';
import { findNamed } from './value-path.js';

/**
 * The bytes of a shader's material block for the given parameter values. Values that are left out take their
 * defaults, and `variant` defaults to the shader's first. What the declarations do not allow throws a
 * `ParameterError`. A bundle's `index.ts` has a typed form of this function.
 */
export function pack(manifest: Manifest, shader: string, values: object = {}, variant?: string): ArrayBuffer {
  const { parameters, variants } = findNamed(checkFormat(manifest).shaders, 'shader', shader);
  const { packing } = findNamed(variants, 'variant', variant ?? variants[0]?.name);
  return runPackingProgram(packing, toCells(parameters, values));
}

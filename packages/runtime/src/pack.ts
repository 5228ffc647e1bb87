import { FORMAT_VERSION, type Manifest } from './manifest.js';
import { runPackingProgram } from './packing.js';
import { toCells } from './parameters.js';

/**
 * The bytes of a shader's material block for the given parameter values. Values that are left out take their
 * defaults, and `variant` defaults to the shader's first. A list that is too long is cut short, because a rebuilt
 * bundle may have less room than the app was written for. A bundle's `index.ts` has a typed form of this function.
 */
export function pack(manifest: Manifest, shader: string, values: object = {}, variant?: string): ArrayBuffer {
  if (manifest.formatVersion !== FORMAT_VERSION) {
    throw new Error(
      `This bundle has format ${manifest.formatVersion}, but this runtime reads format ${FORMAT_VERSION}.`,
    );
  }
  const { parameters, variants } = findNamed(manifest.shaders, 'shader', shader);
  const { packing } = findNamed(variants, 'variant', variant ?? variants[0]?.name);
  return runPackingProgram(packing, toCells(parameters, values, '', 'clamp'));
}

function findNamed<T extends { readonly name: string }>(
  items: readonly T[],
  kind: string,
  name: string | undefined,
): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new Error(`There is no ${kind} ${name}. The choices are: ${items.map((item) => item.name).join(', ')}.`);
}

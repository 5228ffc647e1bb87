/** A mesh as the renderers upload it. */

import { scalarOf, type LocatedValue, type Mesh, type PassManifest } from '@mordant/format';

/** The options of a renderer's `draw`. */
export interface DrawOptions<PassName extends string = string> {
  /** Default: every pass but `shadow`, in order. */
  readonly pass?: PassName;
  /** Default: the mesh's `instanceCount`. */
  readonly instances?: number;
}

const ARRAYS = { float: Float32Array, sint: Int32Array, uint: Uint32Array };

export const dataOf = (mesh: Mesh, attribute: LocatedValue): ArrayBufferView<ArrayBuffer> =>
  new ARRAYS[scalarOf(attribute)](mesh.attributes![attribute.name]!);

const layoutKeys = new WeakMap<PassManifest, string>();

/** Equal for passes that read a mesh alike. */
export function layoutKeyOf(pass: PassManifest): string {
  if (!layoutKeys.has(pass)) layoutKeys.set(pass, JSON.stringify(pass.attributes));
  return layoutKeys.get(pass)!;
}

import type { LocatedValue, PassManifest } from '../manifest.js';
import { componentsOf, scalarOf } from './attributes.js';

/** A list of triangles. Without attributes and indices, `vertexCount` says how many vertices it has. */
export interface Mesh {
  /** By the shader's names, such as `position`. Those that a pass does not read are ignored. */
  readonly attributes?: Readonly<Record<string, ArrayLike<number>>> | undefined;
  readonly indices?: ArrayLike<number> | undefined;
  readonly vertexCount?: number | undefined;
}

export interface DrawOptions<PassName extends string = string> {
  /** Default: every pass but `shadow`, in order. */
  readonly pass?: PassName;
  readonly instances?: number;
}

/** What a `fullscreen` shader draws. */
export const SCREEN: Mesh = { vertexCount: 3 };

const ARRAYS = { float: Float32Array, sint: Int32Array, uint: Uint32Array };

export const dataOf = (mesh: Mesh, attribute: LocatedValue): ArrayBufferView<ArrayBuffer> =>
  new ARRAYS[scalarOf(attribute)](mesh.attributes![attribute.name]!);

const layoutKeys = new WeakMap<PassManifest, string>();

/** Equal for passes that read a mesh alike. */
export function layoutKeyOf(pass: PassManifest): string {
  if (!layoutKeys.has(pass)) layoutKeys.set(pass, JSON.stringify(pass.attributes));
  return layoutKeys.get(pass)!;
}

/** How many vertices or indices a draw takes. It refuses a mesh that does not suit the attributes. */
export function countVertices(
  { attributes: given = {}, indices, vertexCount }: Mesh,
  attributes: readonly LocatedValue[],
): number {
  let count: number | undefined;
  for (const attribute of attributes) {
    const { name, type } = attribute;
    if (!Object.hasOwn(given, name)) throw new Error(`The mesh lacks the attribute ${name}.`);
    const own = given[name]!.length / componentsOf(attribute);
    if (own !== Math.floor((count ??= own)))
      throw new Error(`The mesh's ${name} must have one ${type} for each vertex.`);
  }
  return vertexCount ?? indices?.length ?? count ?? 0;
}

import { componentsOf, scalarOf } from './attributes.js';
import type { LocatedValue } from './manifest.js';

/** A list of triangles, as the renderers, `render` and the preview take it. */
export interface Mesh {
  /** By the shader's names, such as `position`. Those that a pass does not read are ignored. */
  readonly attributes?: Readonly<Record<string, ArrayLike<number>>> | undefined;
  readonly indices?: ArrayLike<number> | undefined;
  /** How many vertices, or indices, to draw. Default: all. A shader that reads no attribute needs this or `indices`. */
  readonly vertexCount?: number | undefined;
  /** Default: 1. */
  readonly instanceCount?: number | undefined;
}

type MeshAttribute = Pick<LocatedValue, 'name' | 'type'>;

/** What a `fullscreen` shader draws. */
export const SCREEN: Mesh = { vertexCount: 3 };

/** Refuses an attribute that is missing or malformed, and gives its number of vertices. */
function lengthOf({ attributes = {} }: Mesh, attribute: MeshAttribute): number {
  const { name, type } = attribute;
  if (!Object.hasOwn(attributes, name)) throw new Error(`The mesh lacks the attribute ${name}.`);
  const data = attributes[name]!;
  const scalar = scalarOf(attribute);
  const fits = (value: number): boolean =>
    scalar === 'float' ? typeof value === 'number' : value === (scalar === 'sint' ? value | 0 : value >>> 0);
  if (!every(data, fits)) throw new Error(`The mesh's ${name} must be one flat list of the components of ${type}.`);
  return data.length / componentsOf(attribute);
}

const every = (data: ArrayLike<number>, holds: (value: number) => boolean): boolean =>
  Number.isInteger(data?.length) && Array.prototype.every.call(data, holds);

const isCount = (value: number): boolean => value === value >>> 0;

/** How many vertices or indices a draw takes. It refuses a mesh that is malformed, or does not suit the attributes. */
export function countVertices(mesh: Mesh, attributes: readonly MeshAttribute[]): number {
  const { indices, vertexCount, instanceCount = 1 } = mesh;
  let stored: number | undefined;
  for (const attribute of attributes) {
    const own = lengthOf(mesh, attribute);
    if (own !== Math.floor((stored ??= own)))
      throw new Error(`The mesh's ${attribute.name} must have one ${attribute.type} for each vertex.`);
  }
  const limit = stored ?? 2 ** 32;
  if (indices && !every(indices, (index) => isCount(index) && index < limit))
    throw new Error(`The mesh's indices must be one flat list of whole numbers from 0 to ${limit - 1}.`);
  const most = indices?.length ?? stored;
  const count = vertexCount ?? most;
  if (count === undefined) throw new Error('The shader reads no attribute, so the mesh needs a vertexCount.');
  if (count > most!) throw new Error(`The mesh's vertexCount is ${count}, but it has only ${most}.`);
  if (!isCount(count / 3)) throw new Error(`The mesh's ${count} vertices do not make whole triangles.`);
  if (!isCount(instanceCount)) throw new Error(`The mesh's instanceCount must be a whole number.`);
  return count;
}

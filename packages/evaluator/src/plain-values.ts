/** Between JavaScript's numbers, arrays and objects, and a type's flattened components or bytes. */

import {
  componentCount,
  componentsOfPart,
  isScalar,
  partTypes,
  scalarLayout,
  scalarOf,
  sizeOf,
  type Scalar,
  type StructType,
  type Type,
} from '@mordant/ir';

/** An error in the caller's own input. */
export class EvaluationError extends Error {
  override readonly name = 'EvaluationError';
}

function refuse(path: string, type: Type, value: unknown): never {
  throw new EvaluationError(`${path} must be ${type.name}, but is ${JSON.stringify(value) ?? 'missing'}.`);
}

/** A vector or matrix is one flat array, the latter column by column. A number stands for a whole vector. */
export function toComponents(type: Type, value: unknown, path: string): number[] {
  if (type.kind === 'struct') {
    if (typeof value !== 'object' || value === null) return refuse(path, type, value);
    const stray = Object.keys(value).find((key) => !type.members.some(({ name }) => name === key));
    if (stray !== undefined)
      throw new EvaluationError(`${path} has no ${stray}. It has: ${type.members.map(({ name }) => name).join(', ')}.`);
    return type.members.flatMap((member) =>
      toComponents(member.type, Reflect.get(value, member.name), `${path}.${member.name}`),
    );
  }
  const items = Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<unknown>) : undefined;
  if (type.kind === 'array') {
    return items?.length === type.length
      ? items.flatMap((item, index) => toComponents(type.element, item, `${path}[${index}]`))
      : refuse(path, type, value);
  }
  const scalars = items ?? (type.kind === 'vector' ? Array.from({ length: type.size }, () => value) : []);
  const components = scalars.map((scalar) => toScalar(type, scalar));
  return components.length === componentCount(type) && components.every((component) => component !== undefined)
    ? components
    : refuse(path, type, value);
}

function toScalar(type: Type, value: unknown): number | undefined {
  const scalar = scalarOf(type);
  if (scalar === 'bool') return typeof value === 'boolean' ? Number(value) : undefined;
  if (typeof value !== 'number') return undefined;
  if (scalar === 'f32') return Math.fround(value);
  return value === (scalar === 'i32' ? value | 0 : value >>> 0) ? value : undefined;
}

export function fromComponents(type: Type, components: readonly number[]): unknown {
  if (isScalar(type)) return scalarOf(type) === 'bool' ? components[0] === 1 : components[0];
  if (type.kind === 'matrix') return components;
  const parts = partTypes(type).map((part, index) => fromComponents(part, componentsOfPart(type, index, components)));
  return type.kind === 'struct'
    ? Object.fromEntries(type.members.map(({ name }, index) => [name, parts[index]]))
    : parts;
}

/** A uniform block's bytes, from the plain value of each member. */
export function toBlockBytes(type: StructType, value: unknown): ArrayBuffer {
  const components = toComponents(type, value, type.name);
  const bytes = new ArrayBuffer(sizeOf(type));
  const views = viewsOf(bytes);
  scalarLayout(type).forEach(({ offset, scalar }, index) => (views[scalar][offset / 4] = components[index]!));
  return bytes;
}

/** A block's words as each kind of scalar. */
export function viewsOf(bytes: ArrayBuffer): Record<Scalar, Float32Array | Int32Array | Uint32Array> {
  const words = new Uint32Array(bytes);
  return { f32: new Float32Array(bytes), i32: new Int32Array(bytes), u32: words, bool: words };
}

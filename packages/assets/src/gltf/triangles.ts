/** Primitives as lists of triangles, and new primitives from such lists. */

import {
  Primitive,
  type Accessor,
  type Document,
  type PrimitiveTarget,
  type TypedArray,
  type TypedArrayConstructor,
  type vec3,
} from '@gltf-transform/core';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** 65,535 itself is kept for restarting a strip. */
const MAX_SHORT_VERTICES = 65_535;

/** Three vertices for each triangle. Points and lines give none. */
export function trianglesOf(primitive: Primitive): Uint32Array {
  const mode = primitive.getMode();
  const count = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  const indices =
    count === 0 ? [] : (primitive.getIndices()?.getArray() ?? new Uint32Array(count).map((_, index) => index));
  if (mode === TRIANGLES) return Uint32Array.from(indices).subarray(0, indices.length - (indices.length % 3));
  if (mode !== TRIANGLE_STRIP && mode !== TRIANGLE_FAN) return new Uint32Array();
  const corners: number[] = [];
  let start = 0;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at]! >= count) start = at + 1;
    if (at - start < 2) continue;
    const [first, second] =
      mode === TRIANGLE_FAN ? [start, at - 1] : (at - start) % 2 === 0 ? [at - 2, at - 1] : [at - 1, at - 2];
    corners.push(indices[first]!, indices[second]!, indices[at]!);
  }
  return Uint32Array.from(corners);
}

export interface Piece {
  readonly primitive: Primitive;
  readonly triangles: Uint32Array;
}

export interface Bounds {
  readonly least: vec3;
  readonly most: vec3;
}

/** The bounds of the vertices that the pieces use, since a whole scene may share their accessor. */
export function boundsOf(pieces: readonly Piece[]): Bounds {
  const { least, most }: Bounds = { least: [Infinity, Infinity, Infinity], most: [-Infinity, -Infinity, -Infinity] };
  const point = [0, 0, 0];
  for (const { primitive, triangles } of pieces) {
    const positions = primitive.getAttribute('POSITION')!;
    for (const vertex of triangles) {
      positions.getElement(vertex, point).forEach((at, axis) => {
        least[axis] = Math.min(least[axis]!, at);
        most[axis] = Math.max(most[axis]!, at);
      });
    }
  }
  return { least, most };
}

type Holder = Primitive | PrimitiveTarget;

/** Primitives with the same key have attributes and morph targets that can be put end to end. */
export function layoutOf(primitive: Primitive): string {
  const describe = (holder: Holder): unknown[] =>
    holder
      .listSemantics()
      .toSorted()
      .map((semantic) => {
        const attribute = holder.getAttribute(semantic)!;
        return [
          semantic,
          attribute.getType(),
          attribute.getComponentType(),
          attribute.getNormalized(),
          attribute.getExtras(),
        ];
      });
  return JSON.stringify([primitive, ...primitive.listTargets()].map(describe));
}

/** One primitive with the pieces' triangles in order, and only the vertices that they use. It copies the first. */
export function assemble(document: Document, pieces: readonly Piece[]): Primitive {
  const kept = pieces.map(({ triangles }) => [...new Set(triangles)]);
  const count = kept.reduce((sum, vertices) => sum + vertices.length, 0);
  const fill = <T extends Holder>(made: T, holderOf: (primitive: Primitive) => Holder): T => {
    for (const semantic of holderOf(pieces[0]!.primitive).listSemantics())
      made.setAttribute(
        semantic,
        gather(
          pieces.map(({ primitive }) => holderOf(primitive).getAttribute(semantic)!),
          kept,
          count,
        ),
      );
    return made;
  };
  const { primitive: first } = pieces[0]!;
  const made = fill(document.createPrimitive(), (primitive) => primitive)
    .setMaterial(first.getMaterial())
    .setExtras(first.getExtras());
  for (const [index, target] of first.listTargets().entries())
    made.addTarget(
      fill(document.createPrimitiveTarget(target.getName()), (primitive) => primitive.listTargets()[index]!),
    );

  const indices = new (count > MAX_SHORT_VERTICES ? Uint32Array : Uint16Array)(
    pieces.reduce((sum, { triangles }) => sum + triangles.length, 0),
  );
  let [written, base] = [0, 0];
  for (const [index, { triangles }] of pieces.entries()) {
    const numbers = new Map(kept[index]!.map((vertex, position) => [vertex, base + position]));
    for (const vertex of triangles) indices[written++] = numbers.get(vertex)!;
    base += numbers.size;
  }
  return made.setIndices((first.getIndices()?.clone() ?? document.createAccessor()).setArray(indices));
}

function gather(sources: readonly Accessor[], kept: readonly (readonly number[])[], count: number): Accessor {
  const size = sources[0]!.getElementSize();
  const array = new (sources[0]!.getArray()!.constructor as TypedArrayConstructor)(count * size) as TypedArray;
  let written = 0;
  for (const [index, source] of sources.entries()) {
    const numbers = source.getArray()!;
    for (const vertex of kept[index]!)
      for (let part = 0; part < size; part++) array[written++] = numbers[vertex * size + part]!;
  }
  // A clone copies the numbers, so it is made from an emptied accessor.
  const whole = sources[0]!.getArray();
  const made = sources[0]!.setArray(null).clone().setArray(array);
  sources[0]!.setArray(whole);
  return made;
}

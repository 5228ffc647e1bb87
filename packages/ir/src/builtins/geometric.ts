/** Built-ins of whole vectors, as GLSL ES 3.00 defines them in sections 8.5 and 8.7. */

import { LEAST_SQUARED_LENGTH } from '../limits.js';
import { BOOL, F32, vectorType, type Type } from '../types.js';
import { VECTOR_SIZES, type Builtin, type Overload, type ScalarMath } from './definition.js';

export function dot<T>(math: ScalarMath<T>, a: readonly T[], b: readonly T[]): T {
  return a
    .map((component, index) => math.apply('mul', 'f32', component, b[index]!))
    .reduce((sum, product) => math.apply('add', 'f32', sum, product));
}

const length = <T>(math: ScalarMath<T>, a: readonly T[]): T => math.apply('sqrt', 'f32', dot(math, a, a));

const scale = <T>(math: ScalarMath<T>, a: readonly T[], factor: T): T[] =>
  a.map((component) => math.apply('mul', 'f32', component, factor));

const subtract = <T>(math: ScalarMath<T>, a: readonly T[], b: readonly T[]): T[] =>
  a.map((component, index) => math.apply('sub', 'f32', component, b[index]!));

function refract<T>(math: ScalarMath<T>, incident: readonly T[], normal: readonly T[], eta: T): T[] {
  const [zero, one] = [math.constant('f32', 0), math.constant('f32', 1)];
  const mul = (a: T, b: T): T => math.apply('mul', 'f32', a, b);
  const cosine = dot(math, normal, incident);
  const k = math.apply('sub', 'f32', one, mul(mul(eta, eta), math.apply('sub', 'f32', one, mul(cosine, cosine))));
  const along = math.apply('add', 'f32', mul(eta, cosine), math.apply('sqrt', 'f32', k));
  const reflectsFully = math.apply('lt', 'f32', k, zero);
  return subtract(math, scale(math, incident, eta), scale(math, normal, along)).map((component) =>
    math.apply('select', 'f32', reflectsFully, zero, component),
  );
}

const forSizes = (sizes: readonly number[], make: (vector: Type) => [Type[], Type]): Overload[] =>
  sizes.map((size) => {
    const [parameters, result] = make(vectorType('f32', size));
    return { parameters, result };
  });

const reduction = (name: 'and' | 'or'): Builtin => ({
  overloads: VECTOR_SIZES.map((size) => ({ parameters: [vectorType('bool', size)], result: BOOL })),
  cost: 'simple',
  define: (math, [tests]) => [tests!.reduce((a, b) => math.apply(name, 'bool', a, b))],
});

const compound = (overloads: Overload[], define: NonNullable<Builtin['define']>): Builtin => ({
  overloads,
  cost: 'compound',
  define,
});

export const GEOMETRIC = {
  any: reduction('or'),
  all: reduction('and'),
  dot: compound(
    forSizes(VECTOR_SIZES, (v) => [[v, v], F32]),
    (math, [a, b]) => [dot(math, a!, b!)],
  ),
  length: compound(
    forSizes(VECTOR_SIZES, (v) => [[v], F32]),
    (math, [a]) => [length(math, a!)],
  ),
  distance: compound(
    forSizes(VECTOR_SIZES, (v) => [[v, v], F32]),
    (math, [a, b]) => [length(math, subtract(math, a!, b!))],
  ),
  normalize: compound(
    forSizes(VECTOR_SIZES, (v) => [[v], v]),
    (math, [a]) => {
      const squared = math.apply('max', 'f32', dot(math, a!, a!), math.constant('f32', LEAST_SQUARED_LENGTH));
      const size = math.apply('sqrt', 'f32', squared);
      return a!.map((component) => math.apply('div', 'f32', component, size));
    },
  ),
  cross: compound(
    forSizes([3], (v) => [[v, v], v]),
    (math, [a, b]) =>
      [0, 1, 2].map((axis) => {
        const product = (i: number, j: number) => math.apply('mul', 'f32', a![(axis + i) % 3]!, b![(axis + j) % 3]!);
        return math.apply('sub', 'f32', product(1, 2), product(2, 1));
      }),
  ),
  faceforward: compound(
    forSizes(VECTOR_SIZES, (v) => [[v, v, v], v]),
    (math, [normal, incident, reference]) => {
      const faces = math.apply('lt', 'f32', dot(math, reference!, incident!), math.constant('f32', 0));
      return normal!.map((component) =>
        math.apply('select', 'f32', faces, component, math.apply('neg', 'f32', component)),
      );
    },
  ),
  reflect: compound(
    forSizes(VECTOR_SIZES, (v) => [[v, v], v]),
    (math, [incident, normal]) => {
      const twice = math.apply('mul', 'f32', math.constant('f32', 2), dot(math, normal!, incident!));
      return subtract(math, incident!, scale(math, normal!, twice));
    },
  ),
  refract: compound(
    forSizes(VECTOR_SIZES, (v) => [[v, v, F32], v]),
    (math, [incident, normal, eta]) => refract(math, incident!, normal!, eta![0]!),
  ),
} satisfies Record<string, Builtin>;

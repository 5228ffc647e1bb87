import { isScalar, scalarOf } from '@mordant/ir';
import { GLSL_SPELLINGS } from '../glsl-es/spellings.js';
import { writtenOut } from '../rewrites/polyfill.js';
import { conditional } from '../text/expression.js';
import { choose, named, operator, type Form, type Spelling, type Spellings } from '../text/spelling.js';

const ternary: Form = { print: ([test, ifTrue, ifFalse]) => conditional(test!, ifTrue!, ifFalse!) };

const onlyForVectors =
  (name: string): Spelling =>
  (_, { type }) =>
    isScalar(type) ? writtenOut : named(name);

/** Godot's built-ins are those of GLSL ES 3.00, less a few overloads for scalars. */
export const GODOT_SPELLINGS: Spellings = {
  ...GLSL_SPELLINGS,
  select: (type, instruction) =>
    isScalar(type) && scalarOf(type) === 'f32' ? ternary : choose(GLSL_SPELLINGS, instruction),
  // These take no scalar beside a vector.
  bitAnd: operator('&'),
  bitOr: operator('|'),
  bitXor: operator('^'),
  // The Compatibility renderer has its own, which bias the numbers in place of a two's complement.
  packSnorm2x16: writtenOut,
  unpackSnorm2x16: writtenOut,
  faceforward: onlyForVectors('faceforward'),
  reflect: onlyForVectors('reflect'),
  refract: onlyForVectors('refract'),
};

/**
 * The shaders whose figures make the cost model's identity. `fixtures/0.1.0/figures.json` has what that release made of
 * them, so they keep to its language.
 */

import * as dsl from 'mordant';
import * as library from 'mordant/materials';

const { fullscreen, ivec4, material, postChain, texture2d, vec4 } = dsl;

const map = texture2d('map', { colorSpace: 'linear' });

const UNARY =
  'abs sign floor ceil fract sqrt inversesqrt exp exp2 log log2 sin cos tan asin acos atan sinh cosh tanh normalize length fwidth';
const BINARY = 'min max step pow mod distance dot reflect';
const TERNARY = 'clamp mix smoothstep';

const functions = (names, count) =>
  names.split(' ').map((name) => [name, (...operands) => vec4(dsl[name](...operands.slice(0, count)))]);

const OPERATIONS = [
  ...functions(UNARY, 1),
  ...functions(BINARY, 2),
  ...functions(TERNARY, 3),
  ['atan2', (a, b) => dsl.atan(a, b)],
  ['toInteger', (a) => vec4(ivec4(a))],
  ...['add', 'mul', 'div'].map((name) => [name, (a, b) => a[name](b)]),
  ...['div', 'rem', 'mod', 'shiftLeft'].map((name) => [`${name}OfIntegers`, (a, b) => vec4(ivec4(a)[name](ivec4(b)))]),
];

/** It does little else, on operands of which nothing is known, so a change to that operation shows in full. */
const repeating = ([name, operation]) =>
  fullscreen(`${name}Repeated`, {
    fragment({ uv }) {
      let values = [uv, uv.yx, uv.xx].map((at) => map.sample(at));
      for (let count = 0; count < 16; count++) values = [operation(...values), ...values.slice(0, 2)];
      return values[0];
    },
  });

const BASES = ['pbr', 'toon', 'hair', 'unlit'];
const EFFECTS = ['dye', 'silk', 'glow', 'flow', 'sway'];

export const CORPUS = [
  ...OPERATIONS.map(repeating),
  ...BASES.map((name) => material(name, { base: library[name]() })),
  ...EFFECTS.map((name) => material(name, { base: library.pbr(), effects: [library[name]()] })),
  library.commercialMaster(),
  postChain('chain', { build: ({ scene }) => library.toneMapping(library.bloom(scene)) }),
];

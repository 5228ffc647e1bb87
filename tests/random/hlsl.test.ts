/** Damaged HLSL must be compiled or refused. Any other exception, and any compiler bug, fails. */

import { importHooks } from '@mordant/dsl';
import { componentCount, constant, ShaderError } from '@mordant/ir';
import * as fc from 'fast-check';
import * as dsl from 'mordant';
import { math } from 'mordant/import';
import { expect, test } from 'vitest';
import { INTRINSICS } from '../../packages/importers/src/hlsl/intrinsics/table.js';
import { inputsOf, spellType } from '../../packages/importers/src/library/signatures.js';
import { PROGRAMS, TEXTURED } from '../support/hlsl-cases.js';
import { frontEndOf, importAs, overloadsIn } from '../support/hlsl.js';
import { example } from '../support/project.js';
import { faultsOf, screen } from '../support/shaders.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

const DYE = example('import/dye.hlsl')
  .replace(/#include.*/, example('import/color.hlsl'))
  .replace('Dye(', 'f(');
const SEEDS = [...Object.values(PROGRAMS).map(([source]) => source), DYE, TEXTURED, TEXTURED];

const split = (source) => source.match(/\d[\w.]*|\w+|[-+*/<>=!&|]+|\s+|[^]/g) ?? [];

/** A token that is replaced from its own group often leaves a valid program, which then reaches the optimiser. */
const GROUPS = [
  '0 1 2 3 7 0.5 1e30 3u 0xffffffff 2147483648 1.h true x n i',
  '+ - * / % << >> < <= > == != && || & | ^ , = += *= %= ++ --',
  'float float2 float3 float4 half half3 int int2 uint uint3 bool bool2 float2x2 float2x3 float3x3 void sampler2D Texture3D',
  'break continue discard return',
  'unroll loop branch flatten',
  'const static inout out in uniform typedef',
  [...INTRINSICS.keys()].join(' '),
  '( ) [ ] { } ; : ? . # ## \\ " /* // if else for while do switch case default struct #define #if #endif',
].map((words) => words.split(' '));

const TOKEN_MUTATIONS = [
  (tokens, at) => tokens.toSpliced(at, 1),
  (tokens, at, other) => tokens.toSpliced(at, 0, ` ${pick(pick(GROUPS, other), other >> 4)} `),
  (tokens, at, other) => tokens.with(at, pick(tokens, other)),
  (tokens, at, other) => tokens.toSpliced(at, 0, ...tokens.slice(at, at + (other % 30))),
  (tokens, at, other) => tokens.toSpliced(at, 0, ...split(pick(SEEDS.join('\n').split('\n'), other))),
];

const pick = (items, number) => items[number % items.length];

function mutate(source, [kind, place, other]) {
  if (kind === TOKEN_MUTATIONS.length) {
    const bytes = new TextEncoder().encode(source);
    bytes[place % bytes.length] = other % 256;
    return new TextDecoder().decode(bytes);
  }
  const tokens = split(source);
  if (kind < TOKEN_MUTATIONS.length) return TOKEN_MUTATIONS[kind](tokens, place % tokens.length, other).join('');
  const groupOf = (token) => GROUPS.slice(0, -1).find((group) => group.includes(token));
  const at = pick(
    [...tokens.keys()].filter((index) => groupOf(tokens[index])),
    place,
  );
  return at === undefined ? source : tokens.with(at, pick(groupOf(tokens[at]), other)).join('');
}

const number = fc.noBias(fc.nat(2 ** 24));
const sources = fc
  .tuple(number, fc.array(fc.tuple(fc.noBias(fc.nat(13)), number, number), { minLength: 1, maxLength: 3 }))
  .map(([seed, mutations]) => mutations.reduce(mutate, pick(SEEDS, seed)));

function argumentFor({ name, type }, { uv, params }) {
  if (type.kind === 'texture') return dsl[spellType(type)](name);
  if (type.kind === 'vector') return dsl[type.scalar](type.scalar === 'f32' ? uv.x : params.any);
  return importHooks.wrap(constant(type, Array(componentCount(type)).fill(1)));
}

function faultsOfSource(source) {
  const frontEnd = frontEndOf(source);
  const [foreign] = frontEnd.names.includes('f') ? overloadsIn(frontEnd) : [];
  if (!foreign) return [{ code: 'absent', message: 'There is no `f`.', fix: 'None.', position: {} }];
  const call = importAs(frontEnd, foreign);
  const fragment = (inputs) => {
    const result = call(Object.fromEntries(inputsOf(foreign).map((input) => [input.name, argumentFor(input, inputs)])));
    const { type } = importHooks.valueOf(result) ?? {};
    return dsl.vec4(type?.kind === 'vector' ? dsl.f32(type.size > 1 ? result.y : result) : 0);
  };
  return faultsOf(() => screen(fragment));
}

/** Some inputs must compile, or only the parser would be tested. */
function expectNoCrash(inputs, runs, faultsFor) {
  const settings = settingsFor(runs);
  let compiled = 0;
  const check = (input) => {
    let faults;
    try {
      faults = faultsFor(input);
    } catch (error) {
      if (!(error instanceof ShaderError) || error.diagnostics.length === 0) throw error;
      faults = error.diagnostics;
    }
    expect(
      faults.filter(({ code, position, fix }) => /exception|compiler-bug/.test(code) || !position || !fix),
    ).toEqual([]);
    if (faults.length === 0) compiled++;
  };
  fc.assert(fc.property(inputs, check), settings);
  expect(compiled).toBeGreaterThan(settings.numRuns / 10);
}

test('mutated HLSL gives a shader, or faults that each have a place and a fix', NO_TIME_LIMIT, () => {
  expectNoCrash(sources, 600, faultsOfSource);
});

const [LITERALS, OPERATORS, TYPES] = GROUPS.map((group) => fc.constantFrom(...group));

/** `@` stands for an interpolation. */
const { formula } = fc.letrec((tie) => {
  const joined = (...parts) =>
    fc.tuple(...parts.map((part) => (part.split ? fc.constant(part) : part))).map((texts) => texts.join(' '));
  const [inner, callee] = [tie('formula'), fc.oneof(fc.constantFrom(...INTRINSICS.keys()), TYPES)];
  return {
    formula: fc.oneof(
      { maxDepth: 3 },
      fc.oneof({ arbitrary: fc.constant('@'), weight: 4 }, LITERALS),
      joined(inner, OPERATORS, inner),
      joined(callee, '(', fc.array(inner, { minLength: 1, maxLength: 3 }).map(String), ')'),
      joined('(', TYPES, ')', inner),
      joined(inner, '?', inner, ':', inner),
      joined(inner, fc.constantFrom('.x', '.yx', '._m01', '[1]', '[@]', '.Sample(@)')),
    ),
  };
});

function faultsOfFormula([text, choices]) {
  const raw = `(float) (${text})`.split('@');
  const fragment = ({ uv, params }) => {
    const values = [
      uv,
      uv.x,
      uv.y,
      params.any,
      params.on,
      dsl.mat2(uv, uv),
      dsl.array([uv, uv]),
      dsl.texture2d('map'),
      2,
    ];
    return dsl.vec4(math(dsl.f32)({ raw }, ...raw.slice(1).map((_, index) => pick(values, pick(choices, index)))));
  };
  return faultsOf(() => screen(fragment));
}

test('so does a random formula', NO_TIME_LIMIT, () => {
  expectNoCrash(fc.tuple(formula, fc.array(number, { minLength: 4 })), 300, faultsOfFormula);
});

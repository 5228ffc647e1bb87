import { isHalf, walkModule } from '@mordant/ir';
import { evaluate, f32, mat4x3, struct, vec3, vec4 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { PROGRAMS } from '../../../../tests/support/hlsl-cases.js';
import { callerOf, frontEndOf, rounded, run } from '../../../../tests/support/hlsl.js';
import { codeOf, faultsOf, record, screen } from '../../../../tests/support/shaders.js';
import { hlsl } from '../index.js';

test.each(Object.entries(PROGRAMS))('%s', (_, [source, expected]) => {
  expect(rounded(run(source, { x: 1.5, n: 3 }))).toEqual(expected);
});

describe('at the boundary', () => {
  test('a matrix is the same matrix', () => {
    const library = hlsl`float3 Move(float3x4 m, float3 p) { return mul(m, float4(p, 1)) + m[0].w; }`;
    const move = library.fn('Move', { params: { m: mat4x3, p: vec3 }, returns: vec3 });
    const m = mat4x3(vec3(1, 0, 0), vec3(0, 2, 0), vec3(0, 0, 3), vec3(10, 20, 30));
    expect(evaluate(() => move({ m, p: vec3(1) }))).toEqual([21, 32, 43]);
  });

  test('outputs come back by name, beside the result', () => {
    const Light = struct('Light', { color: vec3, range: f32 });
    const dim = hlsl`
      struct Light { half3 color; float range; };
      float Dim(inout Light light, out float before) { before = light.range; light.range /= ${4}; return ${-1}; }
    `.fn('Dim', { params: { light: Light }, outputs: { light: Light, before: f32 }, returns: f32 });
    const results = evaluate(() => {
      const { light, before, returned } = dim({ light: Light({ color: 1, range: 8 }) });
      return vec3(light.range, before, returned);
    });
    expect(results).toEqual([2, 8, -1]);
  });

  test('uniforms that are reached become parameters, and those with values may be left out', () => {
    const source = `
      float4 _Time; float unused; cbuffer Material : register(b0) { float gain = 2; uniform float bias : packoffset(c1.x); }
      float Inner() { return _Time.y * gain + bias; }
      float f(float bias, float scale = 10) { return (Inner() + bias) * scale; }`;
    expect(
      frontEndOf(source)
        .overloadsOf('f')
        .overloads[0].parameters.map(({ name, isOptional }) => name + (isOptional ? '?' : '')),
    ).toEqual(['bias', 'scale?', '_Time', 'gain?', 'biasUniform']);
    const args = { bias: 1, _Time: [0, 3, 0, 0], biasUniform: 0.5 };
    expect([run(source, args), run(source, { ...args, gain: 1, scale: 2 })]).toEqual([75, 9]);
  });

  test('each call may leave out what is declared as optional', () => {
    const library = hlsl`float Scale(float x, float by = 10) { return x * by; }`;
    const scale = library.fn('Scale', { params: { x: f32 }, optional: { by: f32 }, returns: f32 });
    expect(evaluate(() => vec3(scale({ x: 2 }), scale({ x: 2, by: 3 }), scale({ x: 1, by: undefined })))).toEqual([
      20, 6, 10,
    ]);
    expect(() => library.fn('Scale', { optional: { x: f32 }, returns: f32 })).toThrow(
      '`{ params: { x: f32 }, optional: { by: f32 }, returns: f32 }`',
    );
  });

  test('a declaration that fits both precisions gets the full one', () => {
    expect(run('half f(half x) { return 1; } float f(float x) { return 2; }', { x: 0 })).toBe(2);
  });

  test('`defines` and the source both override the prelude', () => {
    const library = hlsl.source(
      `#define UNITY_LOOP 1 +
      typedef int real;
      float f() { return UNITY_LOOP SAMPLER + (real)1.5; }`,
      { defines: { SAMPLER: 10 } },
    );
    expect(evaluate(() => library.fn('f', { returns: f32 })())).toBe(12);
  });
});

const shaderOf = (source) => screen(({ uv, params }) => vec4(callerOf(source)({ x: uv.x, n: params.count })));

function recorded(source, isCounted) {
  let count = 0;
  walkModule(record(shaderOf(source)), (instruction) => (count += Number(isCounted(instruction))));
  return count;
}

test.each([
  ['for (int i = 0; i < 4; i++)', 1, 1],
  ['[loop] for (int i = 0; i < 4; i++)', 1, 1],
  ['[unroll] for (int i = 0; i < 4; i++)', 0, 4],
  ['int end = 16; [unroll] for (uint i = 1; i != end; i *= 2)', 0, 4],
  ['[unroll(9)] for (int i = 0; i < 4; i++)', 0, 4],
  ['[unroll(3)] for (int i = 0; i < n; i++)', 0, 3],
  ['[unroll] for (int i = 0; i < n; i++)', 1, 1],
  ['[unroll] for (int i = 0; i < 4; i++) if (x > 0) i++; else', 1, 1],
  ['int i = 3; [unroll] while (i-- > 0)', 0, 3],
])('%s has %i loops and %i copies', (head, loops, copies) => {
  const source = `float f(float x, int n) { ${head} x = sin(x); return x; }`;
  expect(recorded(source, ({ op }) => op === 'loop')).toBe(loops);
  expect(recorded(source, ({ builtin }) => builtin === 'sin')).toBe(copies);
});

test.each([
  ['', 1],
  ['[branch]', 1],
  ['[flatten]', 0],
])('`%s if` has %i branches', (attribute, branches) => {
  const source = `float f(float x) { ${attribute} if (x > 0) x = sin(x); return x; }`;
  expect(recorded(source, ({ op }) => op === 'if')).toBe(branches);
});

test('a flattened arm discards only where it is taken, even through a call', () => {
  const source = 'void Drop() { discard; } float f(float x) { [flatten] if (x > 0) Drop(); return x; }';
  expect([run(source, { x: -1 }), run(source, { x: 1 })]).toEqual([-1, undefined]);
});

test.each([
  ['h * h * 0.5f + 1', 3],
  ['h * x', 0],
  ['saturate(h) * x', 1],
  ['(fixed)x * n', 1],
  ['dot(h.xxx, half3(1, 2, 3))', 1],
])('%s has %i operations in half precision', (expression, count) => {
  expect(recorded(`float f(float x, int n) { half h = x; return ${expression}; }`, isHalf)).toBe(count);
});

test('generated code keeps the names of functions and variables, and loops get their counts', async () => {
  const shader = shaderOf(`
    float Ripple(float phase) { float wave = sin(phase); for (int i = 0; i < 5; i++) wave = cos(wave) * wave; return wave; }
    float f(float x) { float crest = Ripple(x) + Ripple(x * x); return crest * crest; }`);
  const code = await codeOf(shader, 'glsl-es');
  expect(code).toMatch(/float Ripple\(float phase\)[^]*for \(int i = 0; i < 5; i\+\+\)[^]*float crest =/);
});

test('each program is optimised into a valid shader', () => {
  const shaders = Object.values(PROGRAMS).map(([source]) => shaderOf(source));
  expect(shaders.flatMap((shader) => faultsOf(() => shader))).toEqual([]);
});

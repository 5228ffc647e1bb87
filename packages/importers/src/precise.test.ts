import { isPrecise, walkModule } from '@mordant/ir';
import { readSpirv } from '@mordant/spirv';
import { f32, fullscreen, param, vec4 } from 'mordant';
import { analyse, cross, crossToTypeScript, render } from 'mordant/compiler';
import { glsl, hlsl } from 'mordant/import';
import { expect, test } from 'vitest';
import { buildVariant } from '../../compiler/src/build-variant.js';
import { faultsOfWork, imported } from '../../../tests/support/foreign.js';

function preciseIn(module) {
  const found = [];
  walkModule(module, (instruction) => isPrecise(instruction) && found.push(instruction.builtin));
  return found.join(' ');
}

const preciseInSpirv = (bytes) =>
  preciseIn(readSpirv({ words: new Uint32Array(bytes.slice().buffer), origins: new Map() }));

const fragment = (statement) => `#version 450
  layout(location = 0) in vec4 a; layout(location = 0) out vec4 color;
  void main() {
    ${statement}
    color = vec4(back * a.w);
  }`;

test.each([
  ['precise float back = (a.y + 33554432.0) - 33554432.0;', 'add sub'],
  ['precise float back = a.x * 0.0 + (a.y - a.y);', 'mul sub add'],
  ['precise float back = fma(a.x, a.y, a.z);', 'mul add'],
])('`%s` stays so in SPIR-V, from GLSL or from SPIR-V, and is refused elsewhere', async (statement, operations) => {
  const shader = imported('a.frag', fragment(statement));
  const { code } = await cross(shader, 'spirv');
  expect(preciseInSpirv(code)).toBe(operations);
  expect(preciseInSpirv((await cross(imported('a.spv', code), 'spirv')).code)).toBe(operations);
  const fault = { code: 'unsupported', message: expect.stringContaining('uses `precise`') };
  for (const target of ['msl', 'glsl-es', 'wgsl']) {
    expect(await faultsOfWork(() => cross(shader, target))).toMatchObject([{ ...fault, position: { line: 4 } }]);
    expect(await faultsOfWork(() => cross(imported('a.spv', code), target))).toMatchObject([fault]);
  }
  expect(await faultsOfWork(() => crossToTypeScript(shader))).toMatchObject([fault]);
});

test.each(['precise int back = int(a.x) * 3 + 1;', 'precise float unused = a.x * a.y; float back = a.z;'])(
  '`%s` demands nothing of any target',
  async (statement) => {
    expect(await faultsOfWork(() => cross(imported('a.frag', fragment(statement)), 'wgsl'))).toEqual([]);
  },
);

/** `x` varies by pixel, and `k` is a parameter that is 1. */
function shaderWith(language, text) {
  const f = language.source(text, { name: '/source' }).fn('f', { params: { x: f32, k: f32 }, returns: f32 });
  return fullscreen('exact', {
    params: { k: param.float(1, { min: 1, max: 2 }) },
    fragment: ({ uv, params }) => vec4(f({ x: uv.x, k: params.k })),
  });
}

const shippedOf = (shader) =>
  buildVariant(shader, shader.variants[0], { without: [] }).passes[0].stages.fragment.module;

test.each([
  ['a local', 'float f(float x, float k) { float a = x * x; precise float b = a + x; return b - k; }', 'mul add'],
  [
    'a result',
    'precise float g(float x) { return x * x; } float f(float x, float k) { return g(x + k) - x; }',
    'add mul',
  ],
  [
    'what a call gives',
    'float g(float x) { return x * x; } float f(float x, float k) { precise float a = g(x); return a + g(x - k); }',
    'mul',
  ],
  [
    'an output',
    'void g(float x, precise out float y) { y = x * x; } float f(float x, float k) { g(x, k); return k - x; }',
    'mul',
  ],
  ['a member', 'struct S { precise float a; }; float f(float x, float k) { S s; s.a = x * x; return s.a - k; }', 'mul'],
  ['a static variable', 'static precise float s; float f(float x, float k) { s = x * x; return s - k; }', 'mul'],
  [
    'a loop',
    'float f(float x, float k) { float a = x; for (int i = 0; i < 3; i++) a *= x; precise float b = a; return b - k; }',
    'mul',
  ],
  ['a division by a parameter', 'float f(float x, float k) { precise float a = x / k; return a; }', 'div'],
  [
    'work on parameters alone',
    'float f(float x, float k) { precise float a = (k + 33554432) - 33554432; return a * x; }',
    'add sub',
  ],
])('in HLSL, `precise` on %s reaches the arithmetic behind it, and no other', (_, text, operations) => {
  expect(preciseIn(shippedOf(shaderWith(hlsl, text)))).toBe(operations);
});

test.each([
  ['HLSL', hlsl],
  ['GLSL', glsl],
])('an imported function in %s that is `precise` rounds as written, and builds for SPIR-V alone', (_, language) => {
  const text = 'float f(float x, float k) {\nprecise float back = (k + 33554432.0) - 33554432.0;\nreturn back;\n}';
  const shader = shaderWith(language, text);
  expect([...render(shader, { width: 1 }).pixels]).toEqual([0, 0, 0, 0]);
  expect(analyse(shader, { targets: ['spirv'] }).diagnostics).toEqual([]);
  expect(analyse(shader, { targets: ['spirv', 'wgsl'] }).diagnostics).toMatchObject([
    { message: 'This shader uses `precise`, which Mordant cannot express in WGSL.', position: { line: 2 } },
  ]);
});

import { arrayOf, effect, evaluate, f32, i32, mat2, material, struct, texture2d, vec2, vec3, vec4 } from 'mordant';
import { analyse } from 'mordant/compiler';
import { glsl } from 'mordant/import';
import { pbr } from 'mordant/materials';
import { expect, test } from 'vitest';
import { codeOf, faultsOf, screen } from '../../../../tests/support/shaders.js';

const library = glsl`
  #define DOUBLE(x) (2.0 * (x))
  struct Ray { vec3 origin; float reach; };
  uniform float gain, unused;
  uniform Frame { vec2 wind; };
  float bias = 0.5;

  float grow(float x) { return DOUBLE(x) + ${1.5}; }
  vec2 grow(vec2 v) { return vec2(grow(v.x), grow(v.y)); }
  float blown(float x) { bias += wind.y; return x * gain + bias; }
  float split(const in Ray ray, inout int count, out vec3 ends[2]) {
    ends[0] = ray.origin;
    ends[1] = ray.origin + ray.reach;
    return float(count++);
  }
  vec2 turn(mat2 by, vec2 v) { return by * v; }
  void main() { gl_FragColor = vec4(1.0); }
`;

test('a declaration chooses among overloads, and functions keep their names', async () => {
  const scalar = library.fn('grow', { params: { x: f32 }, returns: f32 });
  const vector = library.fn('grow', { params: { v: vec2 }, returns: vec2 });
  expect(evaluate(() => vec3(scalar({ x: 1 }), vector({ v: vec2(2, 3) })))).toEqual([3.5, 5.5, 7.5]);
  expect(
    await codeOf(
      screen(({ uv }) => vec4(vector({ v: uv }), 0, 1)),
      'glsl-es',
    ),
  ).toContain('float grow(float x) {\n  return 2.0 * x + 1.5;');
});

test('the uniforms that a function reaches are arguments, and a global starts afresh at each call', () => {
  const blown = library.fn('blown', { params: { x: f32, gain: f32, wind: vec2 }, returns: f32 });
  expect(evaluate(() => blown({ x: 2, gain: 3, wind: vec2(0, 1) }).add(blown({ x: 0, gain: 0, wind: 0 })))).toBe(8);
});

test('structs, arrays, matrices and outputs cross the boundary', () => {
  const Ray = struct('Ray', { origin: vec3, reach: f32 });
  const split = library.fn('split', {
    params: { ray: Ray, count: i32 },
    outputs: { count: i32, ends: arrayOf(vec3, 2) },
    returns: f32,
  });
  const turn = library.fn('turn', { params: { by: mat2, v: vec2 }, returns: vec2 });
  const result = evaluate(() => {
    const { count, ends, returned } = split({ ray: Ray({ origin: vec3(1, 2, 3), reach: 10 }), count: 4 });
    return vec4(f32(count), ends.at(1).z, returned, turn({ by: mat2(0, 1, -1, 0), v: vec2(7, 0) }).y);
  });
  expect(result).toEqual([5, 13, 4, 7]);
});

test('a wrong declaration, and an error in the source, point into the GLSL', () => {
  expect(faultsOf(() => library.fn('blown', { params: { x: f32 }, returns: f32 }))).toMatchObject([
    {
      fix: 'Declare it as `{ params: { x: f32, gain: f32, wind: vec2 }, returns: f32 }`.',
      notes: [{ position: { line: 17, column: 9 } }],
    },
  ]);
  const broken = glsl.source('float f(float x) {\n  return x + y;\n}', { name: 'broken.glsl' });
  expect(faultsOf(() => broken.fn('f', {}))).toMatchObject([
    {
      message: '`y`: undeclared identifier.',
      position: { file: expect.stringMatching(/broken\.glsl$/), line: 2, column: 14 },
    },
  ]);
});

test.each([
  ['texture2D(image, uv)', true],
  ['texture(image, uv * 2.0)', false],
])('an effect that reads %s is proved, or not, like any other', (read, holds) => {
  const baseColor = texture2d('baseColor', { colorSpace: 'linear' });
  const glint = glsl
    .source(`uniform sampler2D image;\nfloat glint(vec2 uv) { return ${read}.a; }`)
    .fn('glint', { params: { uv: vec2, image: texture2d }, returns: f32 });
  const shine = effect('shine', {
    parasitic: true,
    apply({ surface, uv }) {
      surface.emissive = vec3(glint({ uv, image: baseColor }));
    },
  });
  const { shaders, diagnostics } = analyse(material('dress', { base: pbr({ baseColor }), effects: [shine] }), {
    instrumented: true,
  });
  expect(shaders[0].variants[0].proofs).toMatchObject([{ holds }]);
  expect(diagnostics.map(({ position }) => position.line)).toEqual(holds ? [] : [2]);
});

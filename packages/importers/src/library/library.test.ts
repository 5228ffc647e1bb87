import { evaluate, f32, texture2d, vec2, vec4 } from 'mordant';
import { glsl, hlsl } from 'mordant/import';
import { expect, test } from 'vitest';

const twice = { params: { x: f32 }, returns: f32 };

test.each([
  ['HLSL', hlsl],
  ['GLSL', glsl],
])('`evaluate` calls a function in %s on plain values, or inside a callback', (_, language) => {
  const imported = language.source('float twice(float x) { return x * 2.0; }').fn('twice', twice);
  expect(evaluate(imported, { x: 3 })).toBe(6);
  expect(evaluate(() => imported({ x: 3 }))).toBe(6);
  expect(() => evaluate(imported, {})).toThrow('needs `x`');
  expect(() => evaluate(imported, { x: 1, y: 2 })).toThrow('`y`');
  expect(() => evaluate(imported, { x: [1, 2] })).toThrow('twice.x must be f32');
});

test('`evaluate` takes defaults and textures, and gives outputs', () => {
  const read = hlsl`
    float Read(sampler2D map, inout float2 uv, out float4 texel, float gain = 2) {
      texel = tex2D(map, uv) * gain;
      uv += 1;
      return gain;
    }
  `.fn('Read', {
    params: { map: texture2d, uv: vec2 },
    optional: { gain: f32 },
    outputs: { uv: vec2, texel: vec4 },
    returns: f32,
  });
  const args = { map: texture2d('map'), uv: [0.5, 0.25] };
  const textures = { map: { width: 1, height: 1, data: new Float32Array([1, 2, 3, 4]) } };
  expect(evaluate(read, args, { textures })).toEqual({ uv: [1.5, 1.25], texel: [2, 4, 6, 8], returned: 2 });
  expect(evaluate(read, { ...args, gain: 1 }, { textures }).texel).toEqual([1, 2, 3, 4]);
});

// Each is valid in both languages, once `float2` is `vec2`. `f` is called with 3.
const NESTED = {
  'two calls down': ['float Middle(float x) { Twice(x); return x; } float f(float x) { return Middle(x); }', 6],
  'four calls down': [
    `float A(float x) { Twice(x); return x; } float B(float x) { return A(x) + 1.0; }
     void C(out float y, float x) { y = B(x); } float D(float x) { float y; C(y, x); return y; }
     float f(float x) { return D(x) + D(1.0); }`,
    10,
  ],
  'in the result of a function that has outputs': [
    `float Next(inout float v) { v += 1.0; return v * 10.0; } float Middle(float x) { return Next(x); }
     float f(float x) { return Middle(x); }`,
    40,
  ],
  'through a swizzle, an index and a member': [
    `struct S { float2 v; float a[2]; };
     float Middle(float x) {
       S s; s.v = float2(x, 1.0); s.a[0] = 5.0; s.a[1] = x;
       Twice(s.v.y); Twice(s.a[int(x) - 2]);
       return s.v.x + s.v.y * 10.0 + s.a[0] * 100.0 + s.a[1] * 1000.0;
     }
     float f(float x) { return Middle(x); }`,
    6523,
  ],
  'in the test of a loop, and before an early return': [
    `bool Grow(inout float v) { Twice(v); if (v > 20.0) return false; v += 1.0; return true; }
     float Middle(float x) { float n = 0.0; while (Grow(x)) n += 100.0; return x + n; }
     float f(float x) { return Middle(x); }`,
    230,
  ],
};

test.each(Object.entries(NESTED))('what a function writes to its arguments arrives %s', (_, [text, expected]) => {
  const source = `void Twice(inout float v) { v *= 2.0; }\n${text}`;
  expect(evaluate(hlsl.source(source).fn('f', twice), { x: 3 })).toBe(expected);
  expect(evaluate(glsl.source(source, { defines: { float2: 'vec2' } }).fn('f', twice), { x: 3 })).toBe(expected);
});

test('an HLSL variable or output with no value starts at zero in every iteration', () => {
  const source = hlsl`
    void Add(out float y, float x) { y += x; }
    float f(float x) { float sum = 0; for (int i = 0; i < 3; i++) { float a, b; a += x; Add(b, x); sum += a + b; } return sum; }
  `;
  expect(evaluate(source.fn('f', twice), { x: 1 })).toBe(6);
});

test('`Load` gives zeros outside a texture, as in Direct3D', () => {
  const load = hlsl`float Load(Texture2D map, float2 at) { return map.Load(int3(at, 0)).x; }`.fn('Load', {
    params: { map: texture2d, at: vec2 },
    returns: f32,
  });
  const textures = { map: { width: 2, height: 1, data: new Float32Array([1, 0, 0, 0, 2, 0, 0, 0]) } };
  const at = (x, y) => evaluate(load, { map: texture2d('map'), at: [x, y] }, { textures });
  expect([at(-1, 0), at(0, 0), at(1, 0), at(2, 0), at(0, 1)]).toEqual([0, 1, 2, 0, 0]);
});

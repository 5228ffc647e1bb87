import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { evaluate, f32, i32, vec2 } from 'mordant';
import { declareFile, glsl, hlsl } from 'mordant/import';
import { expect, onTestFinished, test } from 'vitest';
import { faultsOf } from '../../../../tests/support/shaders.js';

const SOURCE = `float undeclared(float x) { return x + missing; }
float unclosed(float x) { return (x + 1.0; }
float stray(float x) { return x @ 2.0; }
float untyped(Unknown x) { return 1.0; }
uniform samplerExternalOES video;
const float broken = vec2(1.0);
struct Bad { nothing inside; };
float twice(float x) { return 2.0 * x; }
float twice(vec2 x) { return x; }
float twice(int x) { return x.y.z; }
float later(float x);
float sound(float x) { float broken = twice(x), undeclared = later(x); return broken + undeclared; }
float later(float x) { return x + 100.0; }
float calls(float x) { return undeclared(x); }
float callsOverload(float x) { return twice(1); }
float reads(float x) { return broken * x; }
float holds(float x) { Bad bad; return x; }
float unclosedHead(float x { return x; }
float last(float x) { return -x; }
float promised(float x);
float hopes(float x) { return promised(x); }`;

const library = glsl.source(SOURCE);
const scalar = (name) => library.fn(name, { params: { x: f32 }, returns: f32 });

test.each([
  ['twice', 6],
  ['sound', 109],
  ['last', -3],
])('%s imports from among bad functions', (name, expected) => {
  expect(evaluate(scalar(name), { x: 3 })).toBe(expected);
});

test.each([
  ['undeclared', [1]],
  ['unclosed', [2]],
  ['stray', [3]],
  ['untyped', [4]],
  ['calls', [1]],
  ['callsOverload', [10]],
  ['reads', [6]],
  ['holds', [7]],
  ['unclosedHead', [18]],
])('%s gives the error of its cause', (name, lines) => {
  expect([...new Set(faultsOf(() => scalar(name)).map(({ position }) => position.line))]).toEqual(lines);
});

test('a function that is only declared is named', () => {
  expect(faultsOf(() => scalar('hopes'))).toMatchObject([
    { message: 'No function definition (body) found for `promised`.', position: { line: 21 } },
  ]);
});

test('a bad overload gives its own error', () => {
  for (const [x, line] of [
    [vec2, 9],
    [i32, 10],
  ])
    expect(
      faultsOf(() => library.fn('twice', { params: { x }, returns: f32 })).map(({ position }) => position.line),
    ).toSatisfy((lines) => lines.every((found) => found === line));
});

test.each(Object.entries({ glsl, hlsl }))(
  'in %s, a declaration is told of the overload that it means',
  (_, { source }) => {
    const { fn } = source(`float f(float x) { return a; }
    float f(int x) { return b; }
    float f(float x, float y) { return c; }
    float f(bool x) { return 1.0; }`);
    const faultsFor = (params) => faultsOf(() => fn('f', { params, returns: f32 }));
    const lines = [{ x: f32 }, { x: i32 }, { x: f32, y: f32 }].map((params) =>
      faultsFor(params).map(({ position }) => position.line),
    );
    expect(lines).toEqual([[1], [2], [3]]);
    expect(faultsFor({ x: vec2 })).toMatchObject([{ code: 'signature-mismatch' }]);
  },
);

test.each([
  [
    'made by a macro',
    '#define MAKE(name, body) float name(float x) { return body; }\nMAKE(bad, nothing) MAKE(f, 2.0 * x)',
  ],
  ['with no semicolon', 'float bad(float x) { return x } float f(float x) { return 2.0 * x; }'],
  ['with no result type', 'bad(float x) { return x; } float f(float x) { return 2.0 * x; }'],
  ['that recurses', 'float bad(float x) { return bad(x); } float f(float x) { return 2.0 * x; }'],
  ['defined twice', 'void bad() {} void bad() {} float f(float x) { return 2.0 * x; }'],
  [
    'in HLSL',
    '[unroll] float4 bad(float2 uv : TEXCOORD0) : SV_Target { return 1; } float f(float x) { return 2.0 * x; }',
  ],
  ['with a string', 'void bad() { print("it\'s {"); } float f(float x) { return 2.0 * x; }'],
  ['that is last, and not closed', 'float f(float x) { return 2.0 * x; } float bad(float x) { if (x > 0.0) {'],
  ['that is a later overload', 'float f(float x) { return 2.0 * x; } float f(Unknown x) { return 1.0; }'],
  ['that is an earlier overload', 'vec2 f(vec2 x) { return 1; } float f(float x) { return 2.0 * x; }'],
  ['that hides a built-in', 'float abs(float x, float y) { return z; } float f(float x) { return 2.0 * abs(x); }'],
])('a bad function %s loses no other', (_, text) => {
  expect(evaluate(glsl.source(text).fn('f', { params: { x: f32 }, returns: f32 }), { x: 3 })).toBe(6);
});

test('the declarations leave out only the bad ones', () => {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-pruning-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.glsl'), SOURCE);
  const { text, warnings } = declareFile(join(folder, 'a.glsl'), { folder });
  expect(text.match(/(?<=export const )\w+/g)).toEqual(['twice_f32', 'sound', 'later', 'last']);
  expect(warnings).toContainEqual(
    expect.objectContaining({ message: '`calls` is left out. `missing`: undeclared identifier.' }),
  );
});

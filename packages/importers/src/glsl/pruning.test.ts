import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { evaluate, f32, i32, vec2 } from 'mordant';
import { declareFile, glsl } from 'mordant/import';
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
  ['callsOverload', [9, 10]],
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
    ).toContain(line);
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

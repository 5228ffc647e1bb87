import { readFileSync } from 'node:fs';
import { isHalf, walkModule } from '@mordant/ir';
import {
  array,
  bool,
  evaluate,
  f32,
  half,
  i32,
  mat2,
  struct,
  texture2d,
  u32,
  variable,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { expect, test } from 'vitest';
import { rounded } from '../../../tests/support/hlsl.js';
import { codeOf, record, screen, variantOf } from '../../../tests/support/shaders.js';
import { math } from './index.js';

/** Not a constant, so that nothing folds. */
const live = (value) => variable(value).get();
const Light = struct('Light', { color: vec3, range: f32 });
const image = texture2d('image');
const bindings = { textures: { image: { width: 1, height: 1, data: [0.25, 0.5, 0.75, 1] } } };

test.each([
  [() => math(vec3)`pow(${live(vec3(1, 2, 3))}, 2) * ${0.5} + 1`, [1.5, 3, 5.5]],
  [() => math(f32)`1 / 2 + ${live(i32(7))} / ${2} + max(1, 2) / 4`, 4.5],
  [() => math(f32)`${100_000} * ${100_000} / 1e10 - ${-2}`, 3],
  [() => math(i32)`int(${live(i32(7))} / 2) + ${live(i32(7))} % ${4}`, 6],
  [() => math(u32)`${live(u32(6))} >> 1 | 8`, 11],
  [() => math(u32)`3`, 3],
  [() => math(vec2)`sign(${live(f32(-3))})`, [-1, -1]],
  [() => math(bool)`${live(f32(1))} > 0 && !${false}`, true],
  [() => math(vec2)`mul(${live(mat2(1, 2, 3, 4))}, float2(1, 10)) + ${mat2(1, 2, 3, 4)}[0]`, [32, 45]],
  [() => math(f32)`${array([1, 2, 4])}[${live(i32(2))}] * ${vec3(1, 2, 3)}.z`, 12],
  [
    () => math(f32)`(${live(bool(false))} ? ${Light({ color: 1, range: 2 })} : ${Light({ color: 3, range: 4 })}).range`,
    4,
  ],
  [() => math(vec2)`tex2D(${image}, 0).xy + ${image}.SampleLevel(0.5, 0).b // both`, [1, 1.25]],
  [() => math(f32)`cos(PI)`, -1],
])('formula %#', (formula, expected) => {
  expect(rounded(evaluate(formula, bindings))).toEqual(expected);
});

test('constants fold outside a shader', () => {
  const grey = math(vec3)`pow(${vec3(0.25)}, 1 / 2)`;
  expect(evaluate(() => grey)).toEqual([0.5, 0.5, 0.5]);
});

test('a template takes new values and types each time that it runs', () => {
  const twice = (type, value) => math(type)`2 * ${value}`;
  expect(evaluate(() => vec3(twice(f32, 1), twice(vec2, vec2(2, 3))))).toEqual([2, 4, 6]);
});

test('it ships as the method chain would', async () => {
  const [formula, chain] = await Promise.all(
    [
      ({ uv, params }) => math(vec2)`${uv} * ${params.amount} + 1`,
      ({ uv, params }) => uv.mul(params.amount).add(1),
    ].map((compute) =>
      codeOf(
        screen((inputs) => vec4(compute(inputs), 0, 1)),
        'msl',
      ),
    ),
  );
  expect(formula).toBe(chain);
});

test('it follows `half`', () => {
  const shader = screen(({ uv }) =>
    vec4(
      half(() => math(vec2)`${uv} * ${uv}`),
      math(vec2)`${uv} + 1`,
    ),
  );
  const halves = [];
  walkModule(record(shader), (instruction) => isHalf(instruction) && halves.push(instruction.builtin));
  expect(halves).toEqual(['mul']);
});

test('its samples are counted, and merge with equal ones', () => {
  const shader = screen(
    ({ uv }) => math(vec4)`tex2D(${image}, ${uv}) * ${image.sample(uv)} + tex2D(${image}, ${uv}.yx)`,
  );
  expect(variantOf(shader).samples).toMatchObject({ min: 2, max: 2 });
});

const own = readFileSync(new URL(import.meta.url), 'utf8').split('\n');

test.each([
  [() => math(vec2)`${vec3(1)} * 2`, '* 2`', 'This formula gives float3, but is declared as float2.'],
  [() => math(i32)`${i32(1)} / 2`, '/ 2`', 'This formula gives float, but is declared as int.'],
  [() => math(u32)`-1`, '-1`,', 'This formula gives int, but is declared as uint.'],
  [() => math(vec2)`${vec3(1)} + ${vec2(1)}`, '+ ${', 'float3 does not convert to float2.'],
  [() => math(f32)`${f32(1)} ${f32(2)}`, '${f3', 'Expected nothing more, but found `${…}`.'],
  [() => math(f32)`${f32(1)} * (2 + time)`, 'time', 'There is no variable `time`.'],
  [() => math(f32)`${f32(1)} * sine(1)`, 'sine', 'There is no function `sine`.'],
  [() => math(f32)`${f32(1)} += 1`, '+= 1', 'A formula cannot use `+=`.'],
  [() => math(f32)`1 + ${'2'}`, "${'2", 'A formula cannot hold the string "2".'],
  [() => math(f32)`1 + ${Number.NaN}`, '${Nu', 'NaN is not a finite 32-bit number.'],
  [() => math(f32)`${texture2d('d')}.SampleCmp(0, 0)`, 'Samp', '`SampleCmp` cannot read the texture `d`.'],
])('fault %#', (formula, text, message) => {
  let fault;
  try {
    evaluate(formula);
  } catch (error) {
    [fault] = error.diagnostics;
  }
  const { line, column } = fault.position;
  expect([own[line - 1].slice(column - 1, column + 3), fault.message]).toEqual([text, message]);
});

test('a call that lacks the type or the template says so', () => {
  expect(() => math`1`).toThrow('needs the type of its result');
  expect(() => math(f32)('1')).toThrow('a tag for a template');
  expect(() => math(f32)``).toThrow('is empty');
});

import * as dsl from 'mordant';
import { expect, test } from 'vitest';
import { record, screen } from '../../../../tests/support/shaders.js';
import { removeDeadCode } from '../optimise/dead-code.js';
import { fold } from '../optimise/fold.js';
import { openSmoothsteps } from './open-smoothsteps.js';
import { reduceStrength } from './reduce-strength.js';

const { abs, acos, atan, clamp, dFdx, discard, exp, f32, faceforward, floatBitsToUint, floor, fn, half, i32 } = dsl;
const { log, loop, normalize, packUnorm2x16, param, pow, refract, saturate, select, sign, sin, smoothstep } = dsl;
const { sqrt, step, tan, texture2d, variable, vec2, vec3, vec4, when } = dsl;

const PARAMS = {
  near: param.float(0, { min: 0, max: 1 }),
  far: param.float(4, { min: 2, max: 8 }),
  free: param.float(1),
  huge: param.float(1, { min: 0, max: 1e6 }),
};

/** The operations that are left with a per-pixel operand. */
function perPixel(value) {
  const shader = screen(({ params, uv }) => vec4(value(uv.x, params)), PARAMS);
  const module = record(shader);
  const opened = { ...module, body: openSmoothsteps(module.body, shader.parameterBlock) };
  const { body } = removeDeadCode({ ...module, body: fold(reduceStrength(opened, shader.parameterBlock)) });
  const varying = new Set(body.filter(({ variable: input }) => input?.space === 'input'));
  for (const instruction of body)
    if (instruction.operands.some((operand) => varying.has(operand))) varying.add(instruction);
  return [...varying].flatMap(({ builtin }) => builtin ?? []).join(' ');
}

test.each([
  ['a division by a parameter', (x, { free }) => x.div(free), 'mul'],
  ['a quotient that is shifted and scaled', (x, { free, far }) => x.div(free).sub(1).mul(far), 'mul sub mul'],
  ['the root of a quotient', (x, { free }) => sqrt(x.div(free)), 'mul sqrt'],
  ['bounded factors', (x, { near, far }) => x.mul(near).mul(3).mul(far), 'mul'],
  ['an exponential', (x, { near, far }) => exp(far.neg().mul(x.sub(near))), 'mul add exp2'],
  ['a ramp down', (x, { near, far }) => clamp(near.sub(x).mul(far), 0, 1), 'mul add clamp'],
  ['edges that are known to be apart', (x, { near, far }) => smoothstep(near, far, x), 'mul add clamp mul mul sub mul'],
  ['edges that may be close', (x, { near, free }) => smoothstep(near, free, x), 'sub mul clamp mul mul sub mul'],
])('%s takes fewer operations', (_, value, expected) => {
  expect(perPixel(value)).toBe(expected);
});

test.each([
  ['factors with no range', (x, { free }) => x.mul(free).mul(free), 'mul mul'],
  ['an offset too large to cancel safely', (x, { huge, far }) => clamp(x.sub(huge).mul(far), 0, 1), 'sub mul clamp'],
  ['an operand whose sign matters', (x, { near, far }) => sqrt(x.sub(near).mul(far)), 'sub mul sqrt'],
  ['half precision', (x, { near, far }) => half(() => x.div(far).mul(near).mul(far)), 'div mul mul'],
  ['full precision inside half', (x, { near, far }, y = x.mul(near)) => half(() => y.mul(far)), 'mul mul'],
  ['half precision inside full', (x, { near, far }) => half(() => x.mul(near)).mul(far), 'mul mul'],
  ['constants alone', (x) => clamp(x.add(200).sub(200), 0, 1), 'add sub clamp'],
])('it keeps the order of %s', (_, value, expected) => {
  expect(perPixel(value)).toBe(expected);
});

const held = (start, change) => {
  const state = variable(start);
  change(state);
  return state.get();
};
const doubled = fn('doubled', { params: { value: f32 }, returns: f32, body: ({ value }) => value.mul(2) });

test.each([
  ['a step', (q) => step(1, q)],
  ["a step's edge", (q) => step(q, 1)],
  ['a comparison', (q) => select(q.lt(1), 0, 1)],
  ['a sign', (q) => sign(q.sub(1))],
  ['rounding', (q) => floor(q.add(0.5))],
  ['a remainder', (q) => q.mod(1)],
  ['a discard', (q) => (when(q.ge(1), discard), 1)],
  ["a loop's count", (q) => held(0, (sum) => loop(i32(q), () => sum.set(sum.get().add(1))))],
  [
    'a variable that is then tested',
    (q, { free }) =>
      step(
        1,
        held(0, (state) => when(free.gt(0), () => state.set(q))),
      ),
  ],
  ['a later iteration', (q) => held(q, (state) => loop(30, () => state.set(state.get().mul(2).sub(1))))],
  ['a call', (q) => doubled({ value: q })],
  ['its bits', (q) => f32(floatBitsToUint(q))],
  ['packing', (q) => f32(packUnorm2x16(vec2(q)))],
  ['a sample', (q) => texture2d('map').sample(vec2(q))],
  ['a derivative', (q) => dFdx(q)],
  ['faceforward', (q) => faceforward(vec2(1), vec2(q.sub(1)), vec2(1)).x],
  ['refract', (q) => refract(vec2(1, 0), vec2(0, 1), q).x],
  ["atan's cut", (q) => atan(q.sub(1), -1)],
  ['a root near zero', (q) => sqrt(abs(q.sub(1)))],
  ['a power near zero', (q) => pow(abs(q.sub(1)), 0.1)],
  ['a high power', (q) => pow(saturate(q), 1e6)],
  ['a logarithm near zero', (q) => log(abs(q.sub(1)))],
  ['a pole', (q) => f32(1).div(q.sub(1))],
  ['acos', (q) => acos(saturate(q))],
  ['tan', (q) => tan(q)],
  ['normalize', (q) => normalize(vec3(q.sub(1), 0, 0)).x],
  ['close edges', (q) => smoothstep(0.999_999, 1, q)],
  ['a difference with a large gain', (q) => saturate(q.sub(1).mul(1e6))],
  ['a difference with a gain of no range', (q, { free }) => q.sub(1).mul(free)],
  ['a sum that rounds', (q) => q.add(2 ** 23).sub(2 ** 23)],
  ['a fast wave', (q) => sin(q.mul(43_758))],
])('a quotient stays one on its way to %s', (_, use) => {
  const shader = screen(({ params, uv }) => vec4(use(uv.x.div(params.far), params)), PARAMS);
  const module = record(shader);
  expect(reduceStrength(module, shader.parameterBlock)).toBe(module.body);
});

test('many small errors cannot add up to a large one', () => {
  const sumOf = (x, { far }) =>
    Array.from({ length: 2000 }).reduce((sum, _, index) => sum.add(abs(x.add(index)).div(far)), f32(0));
  expect(perPixel(sumOf)).toMatch(/^abs div .* abs mul add$/);
});

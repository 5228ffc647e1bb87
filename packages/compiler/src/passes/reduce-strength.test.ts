import { clamp, exp, floor, half, param, smoothstep, sqrt, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { record, screen } from '../../../../tests/support/shaders.js';
import { removeDeadCode } from './dead-code.js';
import { fold } from './fold.js';
import { reduceStrength } from './reduce-strength.js';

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
  const { body } = removeDeadCode({ ...module, body: fold(reduceStrength(module, shader.parameterBlock)) });
  const varying = new Set(body.filter(({ variable }) => variable?.space === 'input'));
  for (const instruction of body)
    if (instruction.operands.some((operand) => varying.has(operand))) varying.add(instruction);
  return [...varying].flatMap(({ builtin }) => builtin ?? []).join(' ');
}

test.each([
  ['a division by a parameter', (x, { free }) => x.div(free), 'mul'],
  ['bounded factors', (x, { near, far }) => x.mul(near).mul(3).mul(far), 'mul'],
  ['a sigmoid', (x, { near, far }) => exp(far.neg().mul(x.sub(near))), 'mul add exp2'],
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
  ['a quotient that is rounded', (x, { far }) => floor(x.div(far).add(0.5)), 'div add floor'],
  ['half precision', (x, { near, far }) => half(() => x.div(far).mul(near).mul(far)), 'div mul mul'],
  ['full precision inside half', (x, { near, far }, y = x.mul(near)) => half(() => y.mul(far)), 'mul mul'],
  ['half precision inside full', (x, { near, far }) => half(() => x.mul(near)).mul(far), 'mul mul'],
  ['constants alone', (x) => clamp(x.add(200).sub(200), 0, 1), 'add sub clamp'],
])('it keeps the order of %s', (_, value, expected) => {
  expect(perPixel(value)).toBe(expected);
});

/**
 * Random float arithmetic, in which rounding matters. A formula is plain data, which fast-check can shrink.
 *
 * Three chains of operations give the colour. A fourth leads to a probe in alpha: a jump or a steep slope, whose threshold
 * at each pixel is the very value that the chain has there. So a change in its last bit shows.
 */

import { draw, Framebuffer, Resources } from '@mordant/evaluator';
import { interfaceOf, packingProgramOf } from '@mordant/ir';
import * as fc from 'fast-check';
import * as dsl from 'mordant';
import { runPackingProgram, toCells } from '@mordant/format';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { drawCallOf } from '../../packages/evaluator/src/render/scene.js';
import { record } from '../support/shaders.js';

const { abs, acos, atan, ceil, clamp, cos, dFdx, discard, exp, exp2, f32, faceforward, floatBitsToUint, floor } = dsl;
const { fn, fract, i32, length, log, log2, loop, max, min, mix, normalize, param, pow, saturate, select, sign } = dsl;
const { inversesqrt, sin, smoothstep, sqrt, step, tanh, u32, variable, vec2, vec3, vec4, when } = dsl;

const held = (start, change) => {
  const state = variable(start);
  change(state);
  return state.get();
};

const twice = fn('twice', { params: { value: f32 }, returns: f32, body: ({ value }) => value.mul(2) });

const scaled = fn('scaled', {
  params: { value: f32, by: f32 },
  returns: f32,
  body: ({ value, by }) => value.div(by.mul(by).add(1)),
});

/** Each takes the chain's value, and ways to choose another per-pixel value, a parameter and a parameter that is not 0. */
const REORDERED = [
  (x, { divisor }) => x.div(divisor()),
  (x, { known }) => scaled({ value: x, by: known() }),
  (x, { known }) => x.mul(known()),
  (x, { known }) => known().mul(x),
  (x, { known }) => x.add(known()),
  (x, { known }) => x.sub(known()),
  (x, { known }) => known().sub(x),
  (x, { known, divisor }) => x.mul(known()).div(divisor()),
  (x, { known }) => x.mul(known()).mul(known()),
  (x, { small }) => f32(1).div(exp(small().mul(tanh(x).sub(small()))).add(1)),
  (x, { small }) => exp2(sin(x).sub(small()).mul(small())),
  (x, { known }) => sin(saturate(x).add(known()).mul(known())),
  (x, { known }) => cos(known().sub(tanh(x)).mul(known())),
  (x, { known }) => saturate(x.sub(known()).mul(known())),
  (x, { params }) => smoothstep(params.share, params.far, x),
  (x, { known, divisor }) => smoothstep(known(), divisor(), x),
];

/** Between them they reach each slope that the optimiser trusts, at gains on either side of its limit. */
const SLOPED = [
  (x, { other }) => x.add(other()),
  (x, { other }) => other().sub(x),
  (x, { other }) => x.mul(sin(other())),
  (x, { other }) => tanh(other()).div(abs(x).add(0.01)),
  (x, { other }) => x.div(abs(other()).add(0.01)),
  (x, { other }) => min(x, other()).neg(),
  (x, { other }) => max(x, other()),
  (x, { other, params }) => mix(x, other(), params.share),
  (x, { known }) => mix(known(), 1, clamp(x, -2, 2)),
  (x, { other }) => select(other().gt(0.5), x, other()),
  (x) => sqrt(abs(x)),
  (x) => inversesqrt(abs(x).add(1e-6)),
  (x, { n }) => (n % 2 ? log : log2)(abs(x).add(1e-6)),
  (x, { n }) => pow(saturate(x), 2 ** (n - 2) + 0.25),
  (x, { other }) => length(vec2(x, other())),
  (x, { n }) => smoothstep(1 - 2 ** -n, 1, x),
  (x, { n }) => sin(clamp(x, -1, 1).mul(2 ** n)),
  (x, { n }) => tanh(x.sub(1).mul(2 ** n)),
  (x, { n }) => x.add(2 ** (n + 8)).sub(2 ** (n + 8)),
  (x, { other }) => held(x, (state) => when(other().lt(1), () => state.set(x.mul(3)))),
  (x, { params }) =>
    held(x, (state) => loop(params.list.count, (i) => state.set(sin(state.get()).mul(params.list.at(i))))),
  (x, { params }) => held(0, (last) => loop(params.list.count, (i) => last.set(x.div(abs(params.list.at(i)).add(1))))),
  (x, { known }) => vec3(x).mul(vec3(known())).y,
];

/** Each identity of the algebra, and each operand that the targets leave undefined. */
const SPECIAL = [
  (x, { other }) => x.add(other().neg()).sub(other().neg()),
  (x) => x.mul(1).mul(-1).div(1).neg(),
  (x) => pow(pow(pow(clamp(x, -9, 9), 1), 0.5), 2),
  (x) => abs(abs(x)).add(floor(floor(x))),
  (x) => min(x, x).add(max(x, x)),
  (x, { other }) => select(true, select(other().lt(0), x, x), 1),
  (x, { other }) =>
    select(x.gt(1).not().not().and(true).or(false).or(x.lt(0).and(false)).and(x.lt(0).or(true)), x, other()),
  (x) => f32(i32(x).bitNot().bitNot().bitOr(0).bitXor(0).shiftLeft(0).shiftRight(0).bitAnd(15)),
  (x) => f32(0).sub(x.add(0).sub(0)),
  (x, { other }) => x.sub(x).add(other().mul(0)),
  (x, { other, n }) => mix(mix(x, other(), n % 2), mix(x, x, saturate(other())), 0.5),
  (x, { other }) => atan(x, other()),
  (x) => atan(f32(0).sub(x.sub(x)), x.mul(0).sub(1)),
  (x) => f32(floatBitsToUint(x.mul(0).add(0)).shiftRight(31)),
  (x, { other }) => pow(clamp(x, -3, 3), floor(saturate(other()).mul(3))),
  (x, { other }) => normalize(vec2(floor(tanh(x)), floor(tanh(other())))).x,
  (x, { other }) => clamp(x, other(), other()),
  (x, { other, n }) => f32(i32(x)[['div', 'rem', 'mod'][n % 3]](i32(other())).rem(64)),
  (x, { other }) => f32(u32(x).shiftLeft(u32(other())).shiftRight(u32(x)).mod(64)),
];

const OPERATIONS = [...REORDERED, ...REORDERED, ...SLOPED, ...SPECIAL];

const map = dsl.texture2d('map', { filter: 'nearest' });

/** Each takes a value and the threshold that it lands on. */
const JUMPS = [
  (x, edge) => step(edge, x).add(step(x, edge)),
  (x, edge) => select(x.lt(edge).or(x.gt(edge)), 0, 1),
  (x, edge) => f32(x.eq(edge)),
  (x, edge) => sign(x.sub(edge)),
  (x, edge) => floor(x.sub(edge)).add(ceil(x.sub(edge))),
  (x, edge) => fract(x.sub(edge)),
  (x, edge) => x.sub(edge).mod(1),
  (x, edge) => held(0, (state) => when(x.ge(edge), () => state.set(1))),
  (x, edge) => (when(x.lt(edge), discard), 1),
  (x, edge) => held(0, (sum) => loop(3, (_, { exit }) => (when(x.gt(edge), exit), sum.set(sum.get().add(1))))),
  (x, edge) =>
    step(
      edge,
      held(0, (state) => when(edge.gt(-99), () => state.set(x))),
    ),
  (x, edge) => step(edge.mul(2), twice({ value: x })),
  (x) => f32(floatBitsToUint(x).bitAnd(255)),
  (x, edge) => map.sample(vec2(x.sub(edge), 0.5)).r,
  (x, edge) => faceforward(vec2(1), vec2(x.sub(edge)), vec2(1)).x,
  (x, edge) => atan(x.sub(edge), -1),
  (x, edge) => normalize(vec2(x.sub(edge), 0)).x,
  (x) => dFdx(x).mul(1e4),
];

/** These are continuous, so a change is allowed where it stays within the bound. */
const STEEP = [
  (x, edge) => sqrt(abs(x.sub(edge))).mul(8),
  (x, edge) => pow(abs(x.sub(edge)), 0.1),
  (x, edge) => log(abs(x.sub(edge)).add(1e-20)),
  (x, edge) => f32(1).div(abs(x.sub(edge)).add(1e-9)),
  (x, edge) => acos(saturate(x.sub(edge).add(1))).mul(8),
  (x, edge) => smoothstep(0, 1e-7, abs(x.sub(edge))),
  (x, edge, n) => clamp(x.sub(edge).mul(4 ** n), -1, 1),
  (x, edge) => held(x.sub(edge), (state) => loop(24, () => state.set(state.get().mul(2)))),
];

const PROBES = [...JUMPS, ...STEEP];

/** Not `fc.nat`, which favours the ends of its range. */
const indexOf = (list) => fc.constantFrom(...list.keys());

const chain = (operations, maxLength) =>
  fc.array(
    fc.record({
      operation: indexOf(operations),
      n: fc.nat(15),
      choices: fc.array(fc.nat(63), { minLength: 3, maxLength: 3 }),
    }),
    { minLength: 1, maxLength },
  );

/** Whole numbers often divide exactly, and the rest round. */
const numberIn = (low, high) =>
  fc.oneof(
    fc.integer({ min: low, max: high }),
    fc.integer({ min: low * 97, max: high * 97 }).map((n) => n / 97),
  );

export const formulas = fc.record({
  colors: fc.array(chain(OPERATIONS, 4), { minLength: 3, maxLength: 3 }),
  probed: chain(REORDERED, 3),
  probe: fc.noBias(indexOf(PROBES)),
  n: fc.nat(15),
  params: fc.record({
    share: numberIn(0, 1),
    signed: numberIn(-2, 2),
    far: numberIn(2, 8),
    count: numberIn(1, 255),
    free: numberIn(1, 9),
    list: fc.array(numberIn(-3, 3), { maxLength: 3 }),
  }),
});

const PARAMS = {
  share: param.float(0, { min: 0, max: 1 }),
  signed: param.float(0, { min: -2, max: 2 }),
  far: param.float(2, { min: 2, max: 8 }),
  count: param.float(1, { min: 1, max: 255 }),
  free: param.float(1),
  list: param.list(param.float(0, { min: -3, max: 3 }), { max: 3 }),
};

const [WIDTH, HEIGHT] = [8, 2];
const { edges } = dsl.uniformBlock('Edges', {
  group: 0,
  binding: 0,
  fields: { edges: dsl.arrayOf(vec4, WIDTH * HEIGHT) },
});

function play(steps, params, values) {
  const { share, signed, far, count, free } = params;
  const smalls = [share, signed, far, share.mul(signed), f32(0.3)];
  const first = values[steps[0].n % values.length];
  return steps.reduce((x, { operation, n, choices }) => {
    let next = 0;
    const from = (list) => () => list[choices[next++ % choices.length] % list.length];
    const choose = {
      n,
      params,
      other: from(values),
      known: from([...smalls, count, free]),
      small: from(smalls),
      divisor: from([far, count, free]),
    };
    const result = OPERATIONS[operation](x, choose);
    values.push(result);
    return result;
  }, first);
}

/** Without `isProbed`, it draws the value that the probe is to be given. */
export function shaderOf({ colors, probed, probe, n }, isProbed) {
  return dsl.fullscreen('formula', {
    params: PARAMS,
    fragment({ params, fragCoord, uv }) {
      const [column, row] = [floor(fragCoord.x), floor(fragCoord.y)];
      const inputs = [
        uv.x,
        column,
        saturate(uv.y.add(uv.x)),
        column.mul(41),
        sin(column.add(row)),
        column.sub(3).div(4),
      ];
      const values = [...inputs];
      const value = play(probed, params, values);
      if (!isProbed) return vec4(value);
      // A threshold with a range lets the optimiser weigh the slope.
      const edge = clamp(edges.at(i32(row.mul(WIDTH).add(column))).x, -16, 16);
      const alpha = PROBES[probe](value, edge, n);
      return vec4(...colors.map((steps, channel) => play(steps, params, channel === 0 ? values : [...inputs])), alpha);
    },
  });
}

const textures = { map: { width: 2, height: 1, data: Float32Array.of(0, 0, 0, 1, 1, 0, 0, 1) } };

/** Unlike the rig of that name it builds no bundle, which would take most of the time. */
function drawRecorded(shader, params, blocks) {
  const program = { vertex: record(shader, 'vertex'), fragment: record(shader, 'fragment') };
  const Material = runPackingProgram(packingProgramOf(shader.parameterBlock), toCells(shader.parameters, params));
  const resources = new Resources({ textures, uniforms: { ...blocks, Material } }, interfaceOf(program.fragment));
  const target = new Framebuffer(WIDTH, HEIGHT, 'float');
  draw(target, { program, state: shader.passes[0].state, resources, mesh: { vertexCount: 3 } });
  return target.colors;
}

/** Both pictures, whether their alpha must be exact, and whether any pixel lands on its threshold. */
export function picturesOf(formula) {
  const { params, probe } = formula;
  const values = drawRecorded(shaderOf(formula, false), params, {});
  const shader = shaderOf(formula, true);
  const built = buildVariant(shader, shader.variants[0], { instrumented: true, without: [] });
  const blocks = { Edges: values.slice().buffer };
  const target = new Framebuffer(WIDTH, HEIGHT, 'float');
  draw(target, drawCallOf(built, built.passes[0], params, { textures, uniforms: blocks }, { vertexCount: 3 }));
  return {
    optimised: target.colors,
    recorded: drawRecorded(shader, params, blocks),
    hasJump: probe < JUMPS.length,
    hasLanded: values.some((value) => Math.abs(value) <= 16),
  };
}

/**
 * Random fragment shaders. A program is plain data, which fast-check can shrink, and `shaderOf` plays it into the DSL.
 *
 * Every float is kept to a small multiple of 1/16, so each sum and product is exact, however a compiler fuses or orders
 * them. Targets must then agree to the bit, and a branch can never go two ways through rounding.
 */

import * as fc from 'fast-check';
import {
  abs,
  all,
  any,
  array,
  bool as boolType,
  bvec3,
  clamp,
  dFdx,
  discard,
  dot,
  f32,
  floor,
  fn,
  fullscreen,
  fwidth,
  half,
  i32,
  ivec2,
  loop,
  mat3,
  max,
  min,
  mix,
  param,
  round,
  select,
  sign,
  step,
  storageBuffer,
  struct,
  texture2d,
  transpose,
  u32,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { analyse } from 'mordant/compiler';
import { paint } from '../support/textures.js';

const exact = (value) => clamp(floor(value.mul(16)).div(16), -8, 8);

function chosenOnHost(first, second) {
  const chosen = variable(first.neg());
  when(
    first.gt(second),
    () => when(second.lt(0), () => chosen.set(second.mul(2))),
    () => chosen.set(chosen.get().add(1)),
  );
  return chosen.get();
}

/** Each takes `pick`, which gives some value of a kind that is in scope, and `n`, a small number. */
const OPERATIONS = [
  ['float', ({ float }) => exact(float().add(float()))],
  ['float', ({ float }) => exact(float().mul(float()).sub(float()))],
  ['float', ({ float }, n) => exact(float().mul(n - 2))],
  ['float', ({ float }) => min(float(), float()).neg()],
  ['float', ({ float }) => max(abs(float()), sign(float()))],
  ['float', ({ float }) => exact(mix(float(), float(), step(float(), float())))],
  ['float', ({ float, bool }) => select(bool(), float(), float())],
  ['float', ({ int }) => f32(int().mod(7))],
  ['float', ({ vector }, n) => vector()['xyz'[n % 3]]],
  ['float', ({ vector, int }) => vector().at(int())],
  ['float', ({ vector }) => exact(dot(vector(), vector()))],
  ['float', ({ float, int }) => array([float(), 1, float(), float()]).at(int())],
  ['float', ({ float }, n) => float()[n % 2 ? 'mod' : 'rem'](2)],
  ['float', ({ float }) => exact(half(() => max(float().add(float()), float())))],
  ['float', ({ float, uniform }) => exact(clamp(uniform().sub(float()).mul(uniform()), -4, 4))],
  ['float', ({ float, uniform }) => exact(float().mul(uniform()).mul(uniform()))],
  ['float', ({ float, uniform }, n) => exact(float().div(step(uniform(), n / 4).add(1)))],
  [
    'float',
    ({ float, uniform }) => exact(float().add(vec3(uniform(), 2, uniform().mul(uniform())).at(i32(uniform())))),
  ],
  ['float', ({ float, index }) => array([float(), float(), float().neg(), 1, float()]).at(index())],
  ['float', ({ vector, index }) => vector().at(index())],
  ['float', ({ float, uniform }) => exact(float().add(chosenOnHost(uniform(), uniform())))],
  ['vector', ({ float, vector, bool }) => half(() => select(bool(), min(vector(), float()), vector().neg()))],
  ['vector', ({ float }) => vec3(float(), float(), float())],
  ['vector', ({ float, vector }) => vec3(vector().zx, float())],
  ['vector', ({ vector }, n) => vector()[['zyx', 'xxy', 'yzx', 'xyz'][n % 4]]],
  ['vector', ({ float, vector }) => exact(vector().mul(float()).add(vector()))],
  [
    'vector',
    ({ vector, bool }) =>
      select(
        vector()
          .lt(vector())
          .and(bvec3(bool(), true, bool())),
        vector(),
        vector(),
      ),
  ],
  ['vector', ({ vector }) => exact(transpose(mat3(vector(), vector(), vec3(1, 0, -1))).mul(vector()))],
  ['int', ({ float }) => i32(float())],
  ['int', ({ int }, n) => int().add(n - 3)],
  ['int', ({ int }) => int().mul(int()).sub(int())],
  ['int', ({ int }, n) => int().div(n + 2)],
  ['int', ({ int }) => int().rem(int().bitAnd(3).add(1)).neg()],
  ['int', ({ int }) => int().shiftLeft(int()).bitXor(int())],
  ['int', ({ int }) => i32(u32(int()).shiftRight(u32(int())))],
  ['int', ({ int, bool }) => select(bool(), int(), clamp(int(), -2, 5))],
  ['bool', ({ float }, n) => float()[['lt', 'ge', 'gt', 'le'][n % 4]](float())],
  ['bool', ({ int }, n) => int().bitAnd(n).eq(0)],
  ['bool', ({ bool }) => bool().and(bool().not())],
  ['bool', ({ bool }) => bool().or(bool()).ne(bool())],
  ['bool', ({ vector }, n) => (n % 2 ? any : all)(vector().le(vector()))],
];

const number = fc.nat(63);
const choices = fc.array(number, { minLength: 6, maxLength: 6 });

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie('statement'), { maxLength: 7, size: 'max' }),
  statement: fc.oneof(
    { maxDepth: 3, depthSize: 'xlarge', depthIdentifier: 'nesting' },
    { weight: 7, arbitrary: tie('simple') },
    {
      weight: 3,
      arbitrary: fc.record({
        kind: fc.constantFrom('when', 'when', 'uniformIf', 'loop', 'loop', 'call'),
        n: number,
        choices,
        first: tie('block'),
        second: tie('block'),
      }),
    },
  ),
  simple: fc.record({
    kind: fc.constantFrom(
      ...Array(5).fill('compute'),
      ...Array(5).fill('set'),
      'get',
      'get',
      'declare',
      'setPart',
      'sample',
      'sample',
      'jump',
      'jump',
      'derive',
    ),
    n: fc.nat(OPERATIONS.length * 8),
    choices,
  }),
}));

export const programs = fc.record({
  first: block,
  second: block,
  params: fc.record({
    on: fc.boolean(),
    other: fc.boolean(),
    amount: fc.integer({ min: -32, max: 32 }).map((n) => n / 16),
    list: fc.array(fc.integer({ min: -3, max: 3 }), { maxLength: 3 }),
  }),
});

const images = ['first', 'second'].map((name) => texture2d(name, { filter: 'nearest' }));
const Pair = struct('Pair', { float: f32, vector: vec3 });
const pairs = storageBuffer('pairs', { element: Pair });
const KINDS = ['float', 'vector', 'int', 'bool'];

/** What is in scope. A block gets a copy, so what it adds is gone after it. */
const copyOf = (scope) =>
  Object.fromEntries(Object.entries(scope).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

/** Low numbers choose recent values, which makes for long chains. */
function picker(scope, numbers) {
  let next = 0;
  const from = (list) => () => list[list.length - 1 - (numbers[next++ % numbers.length] % list.length)];
  return Object.fromEntries(
    [...KINDS, 'variables', 'loops', 'uniform', 'index'].map((kind) => [kind, from(scope[kind])]),
  );
}

/** Keeps what was there, so that every write shows in the end. */
function combine({ kind, state }, pick) {
  const old = state.get();
  if (kind === 'int') return old.mul(3).add(pick.int());
  return kind === 'bool' ? old.ne(pick.bool()) : exact(old.mul(0.5).add(pick[kind]()));
}

const STATEMENTS = {
  compute({ n }, scope, pick) {
    const [kind, operation] = OPERATIONS[n % OPERATIONS.length];
    scope[kind].push(operation(pick, Math.floor(n / OPERATIONS.length)));
  },
  declare({ n }, scope, pick) {
    const kind = KINDS[n % 4];
    scope.variables.push({ kind, state: variable(pick[kind]()) });
  },
  get({ n }, scope, pick) {
    if (scope.isForCpu && n % 3 === 0) {
      const pair = pairs.get(n % 2 ? 1 : clamp(pick.int(), 0, 9));
      scope.float.push(pair.float);
      scope.vector.push(pair.vector);
    }
    const { kind, state } = pick.variables();
    scope[kind].push(state.get());
  },
  set({ n }, _, pick) {
    const chosen = pick.variables();
    chosen.state.set(n % 5 === 0 ? pick[chosen.kind]() : combine(chosen, pick));
  },
  setPart({ n }, scope, pick) {
    scope.variables
      .findLast(({ kind }) => kind === 'vector')
      .state.at(n % 2 ? pick.int() : n % 3)
      .set(pick.float());
  },
  sample({ n }, scope, pick) {
    // Half a texel keeps the coordinates off the boundaries, and few choices make equal samples likely.
    const where = (n % 3 === 0 ? vec2(pick.float(), pick.float()) : vec2(scope.float[n % 2], scope.float[1])).add(
      1 / 32,
    );
    const image = images[(n >> 2) % 2];
    const texel = [
      () => image.sample(where),
      () => (scope.isForCpu && n & 32 ? image.gather(where, { component: 'rg'[n & 1] }) : image.sample(where)),
      () => image.sampleLevel(where, 0),
      () => image.fetch(ivec2(pick.int(), 3).bitAnd(15)),
    ][(n >> 3) % 4]();
    const value = round(texel.rgb.mul(255)).div(16);
    scope.vector.push(value);
    scope.variables[1].state.set(exact(scope.variables[1].state.get().add(value)));
  },
  derive({ n }, scope, pick) {
    // GPUs may take one difference for a whole quad, so only what is linear has the same derivative on all of them.
    const operand = scope.isForCpu ? pick.float() : scope.float[0].mul(2).add(scope.float[1]);
    scope.float.push(exact((n % 2 ? dFdx : fwidth)(operand)));
  },
  jump({ n }, scope, pick) {
    const [branch, test] = n % 3 === 0 ? [uniformIf, scope.uniformTests[n % 2]] : [when, pick.bool()];
    if (scope.loops.length > 0) branch(test, pick.loops()[n % 4 === 1 ? 'exit' : 'next']);
    else if (n % 4 === 1) branch(test, () => when(pick.bool(), discard));
  },
  when({ first, second }, scope, pick) {
    when(
      pick.bool(),
      () => play(first, copyOf(scope)),
      () => play(second, copyOf(scope)),
    );
  },
  uniformIf({ n, first, second }, scope) {
    uniformIf(
      scope.uniformTests[n % 2],
      () => play(first, copyOf(scope)),
      () => play(second, copyOf(scope)),
    );
  },
  loop({ n, first }, scope, pick) {
    const count = [() => n >> 4, () => scope.params.list.count, () => 2, () => pick.int().bitAnd(3)][n % 4]();
    const table = pick.vector();
    loop(count, (i, controls) => {
      const inner = copyOf(scope);
      inner.int.push(i);
      inner.float.push(f32(i), scope.params.list.at(i), table.at(i));
      inner.uniform.push(scope.params.list.at(i));
      inner.index.push(i);
      inner.loops.push(controls);
      play(first, inner);
    });
  },
  call({ n, first }, scope, pick) {
    const called = fn(`helper${n % 2}`, {
      params: { pair: Pair, x: f32, y: f32, int: i32, bool: boolType },
      returns: Pair,
      body({ pair, x, y, int, bool }) {
        const inner = newScope({
          ...scope,
          float: [x, y, pair.float],
          vector: [pair.vector],
          int: [int],
          bool: [bool],
          uniformTests: [scope.params.on, scope.params.other],
        });
        play(first, inner);
        return Pair(results(inner));
      },
    });
    for (let call = 0; call <= n % 2; call++) {
      const { float, vector } = called({
        pair: Pair({ float: pick.float(), vector: pick.vector() }),
        x: scope.float[0],
        y: scope.float[1],
        int: pick.int(),
        bool: pick.bool(),
      });
      scope.float.push(float);
      scope.vector.push(vector);
    }
  },
};

function play(statements, scope) {
  for (const statement of statements) STATEMENTS[statement.kind](statement, scope, picker(scope, statement.choices));
}

const newScope = (values) => ({
  ...values,
  loops: [],
  uniform: [f32(0.5), values.params.list.at(1), values.params.amount],
  index: [values.int[0]],
  variables: KINDS.map((kind) => ({ kind, state: variable(values[kind].at(-1)) })),
});

function results(scope) {
  const [float, vector, int, bool] = scope.variables.map(({ state }) => state.get());
  const whole = int.bitXor(scope.int.at(-1));
  const digest = f32(whole.bitXor(whole.shiftRight(16)).bitAnd(63))
    .div(16)
    .add(f32(bool.ne(scope.bool.at(-1))));
  return { float: exact(float.add(digest).sub(scope.float.at(-1))), vector: exact(vector.sub(scope.vector.at(-1))) };
}

const PARAMS = {
  on: param.toggle(true),
  other: param.toggle(true),
  amount: param.float(0, { min: -2, max: 2 }),
  list: param.list(param.float(0, { min: -3, max: 3 }), { max: 3 }),
};

/**
 * `isForCpu` allows what only the evaluator defines exactly: any derivative, and the choice of a mip level. It also allows
 * what WebGL2 lacks: gathers and buffers.
 */
export function shaderOf({ first, second }, isForCpu) {
  return fullscreen('random', {
    params: PARAMS,
    platforms: isForCpu ? ['webgpu', 'vulkan-android'] : undefined,
    fragment({ params, fragCoord }) {
      const [x, y] = [fragCoord.x.div(4), fragCoord.y.div(2)];
      const { x: column, y: row } = ivec2(fragCoord.xy);
      const scope = newScope({
        params,
        isForCpu,
        float: [x, y, f32(1), params.amount, x.sub(y)],
        vector: [vec3(1, 0, -1), vec3(params.amount, 1, 2), vec3(x, y, params.amount)],
        int: [i32(2), params.list.count, row, column],
        bool: [params.on, row.gt(1), column.bitAnd(1).eq(1)],
        uniformTests: [params.on, params.amount.gt(0)],
      });
      play(first, scope);
      play(second, scope);
      const { float, vector } = results(scope);
      return vec4(vector, float);
    },
  });
}

const pattern = (seed) => (u, v) =>
  [3, 5, 7, 1].map((factor) => ((Math.floor(u * 16) * factor + Math.floor(v * 16) * seed) % 32) / 255);
const texturesOf = (mipmaps) => ({
  first: paint(16, pattern(11), { mipmaps }),
  second: paint(16, pattern(13), { mipmaps }),
});
const TEXTURES = { cpu: texturesOf(true), all: texturesOf(false) };

const PAIRS = new Uint32Array(Float32Array.from({ length: 24 }, (_, word) => ((word * 7) % 32) / 8 - 2).buffer);

export const sceneOf = (program, isForCpu) => ({
  width: 4,
  height: 4,
  textures: isForCpu ? TEXTURES.cpu : TEXTURES.all,
  ...(isForCpu && { buffers: { pairs: PAIRS } }),
  draws: [{ shader: shaderOf(program, isForCpu), params: program.params }],
});

/** These are errors of the program's, which the compiler is right to refuse. Any other is a fault of ours. */
const REFUSALS = new Set(['divergent-derivative', 'index-out-of-range']);

export function isLegal({ draws: [{ shader }] }) {
  const { diagnostics } = analyse(shader, { instrumented: true });
  const unexpected = diagnostics.find(({ code }) => !REFUSALS.has(code));
  if (unexpected) throw new Error(unexpected.message);
  return diagnostics.length === 0;
}

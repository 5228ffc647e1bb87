import { printModule } from '@mordant/ir';
import { pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { codesOf, faultsOf, record, screen } from '../../../tests/support/shaders.js';
import {
  array,
  arrayOf,
  base,
  bool,
  effect,
  f32,
  fn,
  fullscreen,
  i32,
  ivec4,
  length,
  loop,
  mat2,
  mat3,
  material,
  normalize,
  param,
  program,
  select,
  struct,
  texture2d,
  textureCube,
  u32,
  uniformBlock,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from './index.js';

const image = texture2d('image');
const printed = (fragment) => printModule(record(screen(fragment)));

test('a value is recorded once, where it is written', () => {
  const text = printed(({ params, uv }) => {
    const texel = image.sample(uv);
    const sum = variable(vec4(0));
    loop(params.count, () => sum.set(texel));
    return sum.get();
  });
  expect(text).toMatchInlineSnapshot(`
    "fragment {
      %0 = load uv
      %1 = image.implicit(%0)
      store state, vec4<f32>(0, 0, 0, 0)
      %2 = load material[3i]
      loop i < %2 {
        store state, %1
      }
      %3 = load state
      store fragColor, %3
    }"
  `);
});

test("a number takes its neighbour's type, and a scalar widens", () => {
  expect(printed(({ params, uv }) => vec4(uv.mul(params.amount), params.any.div(2), u32(params.any).add(1))))
    .toMatchInlineSnapshot(`
    "fragment {
      %0 = load uv
      %1 = load material[2i]
      %2 = vec2<f32>(%1, %1)
      %3 = mul(%0, %2)
      %4 = load material[4i]
      %5 = div(%4, 2i)
      %6 = load material[4i]
      %7 = toU32(%6)
      %8 = add(%7, 1u)
      %9 = toF32(%5)
      %10 = toF32(%8)
      %11 = vec4<f32>(%3, %9, %10)
      store fragColor, %11
    }"
  `);
});

test('arithmetic on constants works outside a shader', () => {
  const up = normalize(vec3(0, 3, 4)).mul(mat3(mat2(5)));
  expect(printed(() => vec4(up, length(-2)))).toContain('vec4<f32>(0, 3, 0.8, 2)');
});

test('an array that is indexed in a loop is stored once, before it', () => {
  const text = printed(({ uv }) => {
    const [taps, sum] = [array([uv.x, 1]), variable(0)];
    loop(2, (i) => sum.set(taps.at(i).add(taps.at(i.oneMinus()))));
    return vec4(sum.get());
  });
  expect(text.match(/store table|loop/g)).toEqual(['store table', 'loop']);
});

test('`select` takes structs apart, and never branches', () => {
  const Light = struct('Light', { color: vec3, range: f32 });
  const text = printed(({ params, uv }) =>
    vec4(select(params.on, Light({ color: uv.x, range: 1 }), Light({ color: 0, range: uv.y })).color, 1),
  );
  expect(text.match(/select|if /g)).toEqual(['select', 'select']);
});

const inFragment = (write) => () => screen((inputs) => [write(inputs), vec4(1)][1]);
const inEffect = (definition, rest) => () =>
  material('test', { base: pbr(), effects: [effect('test', definition)], ...rest });

describe('a fault has a code, a fix and a line in this file:', () => {
  test.each([
    ['a shader value in `Math`', 'javascript-operator', inFragment(({ uv }) => Math.sin(uv.x))],
    ['Math on a variable', 'javascript-operator', inFragment(() => Math.sin(variable(1)))],
    ['mixed scalars', 'type-mismatch', inFragment(({ params, uv }) => uv.x.add(params.any))],
    ['mixed sizes', 'type-mismatch', inFragment(({ uv, fragCoord }) => uv.add(fragCoord))],
    ['a missing operand', 'type-mismatch', inFragment(({ uv }) => uv.add())],
    ['a fraction as an integer', 'not-an-integer', inFragment(({ params }) => params.any.mul(0.5))],
    ['a negative unsigned', 'not-an-integer', inFragment(() => u32(-1))],
    ['too few components', 'type-mismatch', inFragment(({ uv }) => vec4(uv, 1))],
    ['a missing component', 'bad-swizzle', inFragment(({ uv }) => uv.z)],
    ['a number as a test', 'type-mismatch', inFragment(({ uv }) => when(uv.x, () => {}))],
    ['a float as a count', 'type-mismatch', inFragment(({ uv }) => loop(uv.x, () => {}))],
    [
      'a call where a callback goes',
      'not-a-callback',
      inFragment(({ params }) => uniformIf(params.on, variable(1).set(2))),
    ],
    [
      'a value that escapes its branch',
      'escaped-value',
      inFragment(({ params, uv }) => {
        let inner;
        uniformIf(params.on, () => void (inner = uv.mul(2)));
        inner.add(1);
      }),
    ],
    [
      "a loop's exit used after it",
      'escaped-jump',
      inFragment(() => {
        let leave;
        loop(2, (_, { exit }) => (leave = exit));
        leave();
      }),
    ],
    [
      'a function that captures a value',
      'captured-value',
      inFragment(({ uv }) => {
        const outer = uv.x.mul(2);
        fn('inner', { params: {}, returns: f32, body: () => outer.add(1) })();
      }),
    ],
    ['a missing argument', 'bad-option', inFragment(() => fn('inner', { params: { x: f32 }, body() {} })({}))],
    [
      'a wrong result',
      'type-mismatch',
      inFragment(() => fn('inner', { params: {}, returns: f32, body: () => vec2(1) })()),
    ],
    ['an early return', 'ignored-result', inFragment(({ uv }) => when(uv.x.gt(0), () => vec4(1)))],
    [
      'an effect that returns its change',
      'ignored-result',
      inEffect({ apply: ({ surface }) => surface.albedo.mul(2) }),
    ],
    [
      'a blended integer',
      'bad-output',
      () => fullscreen('test', { state: { blend: 'alpha' }, fragment: () => ivec4(1) }),
    ],
    [
      'coverage from no alpha',
      'bad-output',
      () => fullscreen('test', { state: { alphaToCoverage: true }, fragment: () => ({}) }),
    ],
    ['a fetch from a cube', 'type-mismatch', inFragment(() => textureCube('sky').fetch(0))],
    ['a computed offset', 'bad-option', inFragment(({ uv }) => image.sample(uv, { offset: uv }))],
    ["the author's own exception", 'exception', inFragment(({ params }) => params.missing.x)],
    ['a sample outside a shader', 'outside-shader', () => image.sample(vec2(0))],
    ['a vec3 as the colour', 'bad-output', () => fullscreen('test', { fragment: () => vec3(1) })],
    ['a forgotten return', 'bad-output', () => fullscreen('test', { fragment() {} })],
    [
      'a matrix as a varying',
      'type-mismatch',
      () => program('test', { vertex: () => ({ position: vec4(0), varyings: { basis: mat3(1) } }) }),
    ],
    ['a misspelt option', 'bad-option', () => effect('shine', { parasitc: true })],
    ['a misspelt choice', 'bad-option', () => texture2d('image', { colorSpace: 'sRGB' })],
    ['a wrong blend', 'bad-option', () => fullscreen('test', { state: { blend: 'over' }, fragment: () => vec4(1) })],
    ['a default out of range', 'bad-parameter', () => param.float(2, { max: 1 })],
    ['a list of lists', 'bad-parameter', () => param.list(param.list(param.float(0), { max: 2 }), { max: 2 })],
    ['a path as a name', 'bad-name', () => fullscreen('../escape', { fragment: () => vec4(1) })],
    ['an array of arrays', 'type-mismatch', () => arrayOf(arrayOf(f32, 2), 2)],
    ['a bool in a block', 'bad-layout', () => uniformBlock('Flags', { group: 0, binding: 0, fields: { on: bool } })],
    [
      'a misaligned offset',
      'bad-layout',
      () => uniformBlock('Frame', { group: 0, binding: 0, fields: { at: vec3 }, offsets: { at: 4 } }),
    ],
    ['a misspelt surface field', 'unknown-field', inEffect({ apply: ({ surface }) => (surface.albido = 1) })],
    ['a field that the base lacks', 'unknown-field', inEffect({ fields: { strand: vec3 } })],
    [
      'two effects of one name',
      'duplicate-name',
      () => material('test', { base: pbr(), effects: [effect('glow', {}), effect('glow', {})] }),
    ],
    ['a base with no engine', 'bad-option', () => material('test', { base: base('bare', { surface: () => ({}) }) })],
    [
      'two masks pinned together',
      'mask-conflict',
      inEffect({ masks: ['a', 'b'] }, { masks: { a: { texture: 0, channel: 'g' }, b: { texture: 0, channel: 'g' } } }),
    ],
    ['an effect without its list', 'bad-option', () => material('test', { base: pbr(), effects: effect('glow', {}) })],
    ['an option that the engine lacks', 'bad-option', inEffect({}, { options: [['tessellation']] })],
  ])('%s', (_, code, declare) => {
    expect(faultsOf(declare)).toMatchObject([
      { code, fix: expect.stringMatching(/\w/), position: { file: expect.stringMatching(/dsl\.test\.ts$/) } },
    ]);
  });
});

test('without a guarding loader, a JavaScript test gives itself away by its unused condition', () => {
  const declare = () => screen(({ uv }) => (uv.x.gt(0.5) ? vec4(1) : vec4(0)));
  expect(faultsOf(declare, { instrumented: false })).toMatchObject([
    { code: 'javascript-test', position: { file: expect.stringMatching(/dsl\.test\.ts$/) } },
  ]);
  expect(codesOf(() => screen(({ params }) => (params.on ? vec4(1) : vec4(0))), { instrumented: false })).toEqual([
    'javascript-test',
  ]);
});

test('size and nesting are accepted up to their limits, and refused past them', () => {
  const nested = (depth) => () =>
    screen(({ uv }) => {
      const state = variable(0);
      const descend = (level) => (level === depth ? state.set(1) : when(uv.x.gt(level), () => descend(level + 1)));
      descend(0);
      return vec4(state.get());
    });
  expect([codesOf(nested(60)), codesOf(nested(61))]).toEqual([[], ['too-deep']]);
  expect(
    codesOf(
      inFragment(({ params }) => {
        for (let count = i32(params.any); ;) count = count.add(1);
      }),
    ),
  ).toEqual(['too-large']);
});

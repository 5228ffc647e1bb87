import * as m from 'mordant';
import { dispatch, render } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { bundleOf, faultsOf, screen } from '../../../../tests/support/shaders.js';

const writable = (name, element, length) => m.storageBuffer(name, { element, length, access: 'read-write' });
const kernel = (main, more) => m.compute('test', { workgroupSize: [4], main, ...more });
const single = (main, more) => kernel(main, { workgroupSize: [1], ...more });

/** Gives the storage as plain lists. */
function run(shader, storageBuffers, workgroups = [1]) {
  dispatch(shader, { workgroups, storageBuffers });
  return Object.fromEntries(Object.entries(storageBuffers).map(([name, data]) => [name, [...data]]));
}

describe.each([
  ['a buffer', (integer) => integer, (place) => place, 0],
  [
    'a struct of its own type',
    (integer) => m.struct('One', { pad: m.f32, n: integer }),
    (place) => place.field('n'),
    1,
  ],
  [
    'a struct of both types',
    (integer) => m.struct('Both', { a: m.atomic(m.i32), b: m.atomic(m.u32), n: integer }),
    (place) => place.field('n'),
    2,
  ],
])('an atomic in %s', (_, elementOf, reach, word) => {
  test.each([
    ['u32', 'add', 2 ** 32 - 1, [3], 2],
    ['u32', 'sub', 1, [3], 2 ** 32 - 2],
    ['u32', 'min', 2 ** 31 + 5, [3], 3],
    ['u32', 'max', 3, [2 ** 31 + 5], 2 ** 31 + 5],
    ['i32', 'add', 2 ** 31 - 1, [1], -(2 ** 31)],
    ['i32', 'min', 3, [-5], -5],
    ['i32', 'max', -5, [3], 3],
    ['u32', 'and', 2 ** 31 + 6, [2 ** 31 + 3], 2 ** 31 + 2],
    ['i32', 'or', 6, [-5], -1],
    ['u32', 'xor', 6, [3], 5],
    ['i32', 'exchange', 6, [-3], -3],
    ['u32', 'compareExchange', 6, [6, 9], 9],
    ['i32', 'compareExchange', 6, [5, 9], 6],
    ['i32', 'load', -6, [], -6],
  ])('%s %s of %d with %j leaves %d, and gives what was there', (scalar, operation, before, values, after) => {
    const View = scalar === 'u32' ? Uint32Array : Int32Array;
    const [cells, out] = [writable('cells', elementOf(m.atomic(m[scalar])), 1), writable('out', m[scalar], 1)];
    const shader = single(({ globalId }) => out.set(0, reach(cells.at(globalId.x))[operation](...values)));
    const results = run(shader, { cells: new View(word + 1).fill(before), out: new View(1) });
    expect(results).toEqual({ cells: [...Array(word).fill(before), after], out: [before] });
  });

  test.each([2, undefined])('is left alone out of range, and gives 0, with the length %s', (length) => {
    const [cells, out] = [writable('cells', elementOf(m.atomic(m.u32)), length), writable('out', m.u32, 8)];
    const shader = kernel(({ localIndex }) => {
      const cell = reach(cells.at(m.i32(localIndex).sub(1)));
      out.set(localIndex, cell.add(1));
      m.barrier();
      out.set(localIndex.add(4), cell.load());
    });
    const results = run(shader, { cells: new Uint32Array(2 * (word + 1)).fill(7), out: new Uint32Array(8) });
    expect(results.out).toEqual([0, 7, 7, 0, 8, 8, 8, 8]);
  });
});

test('a kernel appends to a list and counts its instances for an indirect draw', () => {
  const [list, draw] = [writable('list', m.u32), writable('draw', m.DrawArguments, 1)];
  const cull = kernel(({ globalId: { x } }) =>
    m.when(x.mod(3).eq(0), () => list.set(draw.at(0).field('instanceCount').add(1), x)),
  );
  const results = run(cull, { list: new Uint32Array(5), draw: Uint32Array.of(6, 0, 0, 0) }, [3]);
  expect(results).toEqual({ list: [0, 3, 6, 9, 0], draw: [6, 4, 0, 0] });
  const strides = [m.DrawArguments, m.DrawIndexedArguments, m.DispatchArguments].map(
    (element) => writable('a', element).stride,
  );
  expect(strides).toEqual([16, 20, 12]);
});

test('workgroup atomics start at zero in each workgroup, in a struct and in an array too', () => {
  const out = writable('out', m.ivec4, 2);
  const Tile = m.struct('Tile', { seen: m.bool, least: m.atomic(m.i32), bins: m.arrayOf(m.atomic(m.u32), 2) });
  const shader = kernel(
    ({ localIndex, workgroupId, workgroup: { sum, bins, tile } }) => {
      sum.add(localIndex);
      bins.at(localIndex).add(5);
      tile.field('least').min(m.i32(localIndex).neg());
      m.when(localIndex.gt(0), () => tile.field('bins').at(localIndex.bitAnd(1)).add(1));
      m.barrier();
      const parts = [sum.load(), bins.get().at(2), tile.get().least, tile.get().bins.at(1)];
      out.set(workgroupId.x, m.ivec4(...parts.map((part) => m.i32(part))));
    },
    { workgroup: { sum: m.atomic(m.u32), bins: m.arrayOf(m.atomic(m.u32), 3), tile: Tile } },
  );
  expect(run(shader, { out: new Int32Array(8) }, [2]).out).toEqual([6, 5, -3, 2, 6, 5, -3, 2]);
});

test('a place touches its own words alone, and an inner index never reaches the next element', () => {
  const Cell = m.struct('Cell', { weight: m.f32, ids: m.arrayOf(m.u32, 2) });
  const cells = writable('cells', Cell, 2);
  const shader = kernel(({ localIndex }) => cells.at(0).field('ids').at(localIndex).set(localIndex.add(10)));
  expect(run(shader, { cells: new Uint32Array(6).fill(1) }).cells).toEqual([1, 10, 11, 1, 1, 1]);
});

test("a buffer of the host's length counts whole elements, and clamps to the last of them", () => {
  const points = m.storageBuffer('points', { element: m.vec3 });
  const out = writable('out', m.vec2, 4);
  const shader = kernel(({ localIndex }) =>
    out.set(localIndex, m.vec2(points.get(localIndex.mul(2 ** 30).add(localIndex.bitAnd(1))).z, m.f32(points.count()))),
  );
  const results = run(shader, { points: Float32Array.of(1, 2, 3, 0, 4, 5, 6, 0, 7, 8), out: new Float32Array(8) });
  expect(results.out).toEqual([3, 2, 6, 2, 6, 2, 6, 2]);
  expect(() => run(shader, { points: new Float32Array(2), out: new Float32Array(8) })).toThrow('needs 16 bytes');
});

describe('one declaration serves a kernel and a draw', () => {
  const Quad = m.struct('Quad', { left: m.f32, hits: m.atomic(m.u32) });
  const quads = writable('quads', Quad);
  const fill = single(({ globalId: { x } }) => {
    quads.at(x).field('left').set(m.f32(x).sub(1));
    quads.at(x).field('hits').add(x.add(1));
  });
  const draw = m.program('draw', {
    platforms: ['webgpu'],
    state: { cull: 'none' },
    vertex({ vertexIndex, instanceIndex }) {
      const corner = m.array([m.vec2(0, -1), m.vec2(1, -1), m.vec2(0, 3)]).at(vertexIndex);
      const position = m.vec4(corner.x.add(quads.get(instanceIndex).left), corner.y, 0.5, 1);
      return { position, varyings: { id: instanceIndex } };
    },
    fragment: ({ varyings }) => m.vec4(m.f32(quads.at(varyings.id).field('hits').load()).div(4), 0, 0, 1),
  });

  test('the draw sees what the kernel wrote', () => {
    const storageBuffers = { quads: new Uint32Array(4) };
    dispatch(fill, { workgroups: [2], storageBuffers });
    const { pixels } = render(draw, {
      width: 2,
      height: 1,
      storageBuffers,
      mesh: { vertexCount: 3, instanceCount: 2 },
    });
    expect([pixels[0], pixels[4]]).toEqual([0.25, 0.5]);
  });

  test('a draw binds it as read-only, and a kernel as it is declared', async () => {
    const out = writable('out', m.u32, 1);
    const reader = m.compute('reader', {
      workgroupSize: [1],
      main: () => out.set(0, quads.at(0).field('hits').load()),
    });
    const { files } = await bundleOf([fill, draw, reader], 'wgsl');
    const accesses = [...files].flatMap(([file, text]) =>
      file.endsWith('.wgsl') ? [[file, text.match(/var<storage, (\w+)> quads/)[1]]] : [],
    );
    expect(Object.fromEntries(accesses)).toEqual({
      'test.default.compute.wgsl': 'read_write',
      'reader.default.compute.wgsl': 'read_write',
      'draw.default.vertex.wgsl': 'read',
      'draw.default.fragment.wgsl': 'read',
    });
  });
});

describe('storage textures', () => {
  const image = (data) => ({ width: 2, height: 1, data });

  test('a kernel reads its own stores, the nearest texel outside, and constants in missing channels', () => {
    const counts = m.storageTexture2d('counts', { format: 'r32uint', access: 'read-write' });
    const out = writable('out', m.uvec4, 1);
    const shader = single(() => {
      counts.store(m.ivec2(1, 0), counts.load(m.ivec2(1, 0)).add(2 ** 31));
      out.set(0, counts.load(m.ivec2(5, -1)));
    });
    const storageBuffers = { out: new Uint32Array(4) };
    dispatch(shader, {
      workgroups: [1],
      storageBuffers,
      storageTextures: { counts: image(new Uint32Array(8).fill(3)) },
    });
    expect([...storageBuffers.out]).toEqual([2 ** 31 + 3, 0, 0, 1]);
  });

  test('an integer saturates in a narrow channel', () => {
    const bytes = m.storageTexture2d('bytes', { format: 'rgba8sint' });
    const data = new Int32Array(8);
    const shader = single(() => bytes.store(m.ivec2(0), m.ivec4(-300, 300, -128, 5)));
    dispatch(shader, { workgroups: [1], storageTextures: { bytes: image(data) } });
    expect([...data.subarray(0, 4)]).toEqual([-128, 127, -128, 5]);
  });
});

const counter = writable('counter', m.atomic(m.u32), 1);
const plain = writable('plain', m.u32);
const colors = m.storageTexture2d('colors', { format: 'rgba8unorm', access: 'read-write' });
const origin = m.ivec2(0);

test.each([
  ['wrong-stage', 'only in a kernel', () => screen(() => m.vec4(m.f32(counter.at(0).add(1))))],
  ['wrong-stage', 'only in a kernel', () => screen(() => colors.load(origin))],
  ['type-mismatch', '`add` needs an atomic', () => kernel(() => plain.at(0).add(1))],
  ['type-mismatch', 'f32 cannot be atomic', () => m.atomic(m.f32)],
  ['type-mismatch', 'the expected value and a new one', () => kernel(() => counter.at(0).compareExchange(1))],
  ['type-mismatch', 'must be u32, but is i32', () => kernel(() => counter.at(0).add(m.i32(1)))],
  ['type-mismatch', 'no field `count`', () => kernel(() => writable('d', m.DrawArguments).at(0).field('count'))],
  [
    'read-only',
    '`in` cannot be written',
    () =>
      kernel(() =>
        m
          .storageBuffer('in', { element: m.atomic(m.u32) })
          .at(0)
          .add(1),
      ),
  ],
  ['index-out-of-range', 'Index -1', () => kernel(() => plain.set(-1, 0))],
  ['bad-option', 'The host chooses the length', () => kernel(() => plain.set(0, plain.length))],
  [
    'bad-option',
    'cannot be read',
    () => kernel(() => void m.storageTexture2d('t', { format: 'r32float' }).load(origin)),
  ],
  ['unsupported', 'both read and write `colors`', () => kernel(() => colors.store(origin, colors.load(origin)))],
  ['divergent-barrier', 'may not reach', () => kernel(() => m.when(counter.at(0).add(1).eq(0), m.barrier))],
  [
    'not-bakeable',
    'storage buffer `plain`',
    () => m.bake('baked', { width: 1, texel: () => m.vec4(m.f32(plain.get(0))) }),
  ],
])("%s, at the author's line: %s", (code, words, declare) => {
  const faults = faultsOf(declare);
  expect(faults).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  expect(faults[0].position.file).toContain('atomics.test.ts');
});

test('a read-only buffer may decide whether a barrier runs, and one that is declared writable may not', () => {
  const faultsWith = (rounds) =>
    faultsOf(() => kernel(() => m.loop(rounds.get(0), () => (m.barrier(), void counter.at(0).add(1)))));
  expect(faultsWith(m.storageBuffer('plain', { element: m.u32 }))).toEqual([]);
  expect(faultsWith(plain)).toMatchObject([{ code: 'divergent-barrier' }]);
});

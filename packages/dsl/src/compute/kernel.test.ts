import * as m from 'mordant';
import { dispatch, render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { bundleOf, faultsOf, screen, variantOf } from '../../../../tests/support/shaders.js';

const out = m.storageBuffer('out', { element: m.u32, length: 4, access: 'read-write' });
const image = m.texture2d('image');
const kernel = (main, more) => m.compute('test', { workgroupSize: [4], main, ...more });

test.each([
  ['a test of the invocation', ({ localIndex }) => m.when(localIndex.lt(2), m.barrier), 'the input `localIndex`'],
  [
    'a test of the workgroup and the invocation',
    ({ workgroupId, globalId }) => m.when(workgroupId.x.eq(globalId.x), m.barrier),
    'the input `globalId`',
  ],
  ['a count from memory', () => m.loop(out.get(0), () => (m.barrier(), out.set(1, 1))), 'this read of `out`'],
  [
    'an exit after it',
    ({ localIndex }) =>
      m.loop(m.u32(4), (iteration, { exit }) => {
        m.barrier();
        m.when(iteration.eq(localIndex), exit);
      }),
    'the input `localIndex`',
  ],
  [
    'a call under a test',
    ({ localIndex }) => m.when(localIndex.lt(2), () => m.fn('wait', { params: {}, body: () => m.barrier() })()),
    'the input `localIndex`',
  ],
])('a barrier is refused under %s, with the cause', (_, main, cause) => {
  const [fault] = faultsOf(() => kernel(main));
  expect(fault.code).toBe('divergent-barrier');
  expect(fault.position.file).toContain('kernel.test.ts');
  expect(fault.notes.at(-1).message).toBe(`It depends on ${cause}.`);
});

test.each([
  ['wrong-stage', () => screen(() => (out.set(0, 1), m.vec4(0)))],
  ['wrong-stage', () => screen(() => (m.barrier(), m.vec4(0)))],
  ['wrong-stage', () => kernel(() => out.set(0, m.u32(image.sample(m.vec2(0)).r)))],
  ['wrong-stage', () => kernel(() => m.discard())],
  ['read-only', () => kernel(() => m.storageBuffer('input', { element: m.f32, length: 1 }).set(0, 1))],
  ['index-out-of-range', () => kernel(() => out.set(4, 1))],
  ['ignored-result', () => kernel(({ globalId }) => globalId.x)],
  ['varying-uniform-if', () => kernel(({ workgroupId }) => m.uniformIf(workgroupId.x.eq(1), () => out.set(1, 1)))],
  ['varying-uniform-if', () => kernel(() => m.uniformIf(out.get(0).eq(1), () => out.set(1, 1)))],
  ['type-mismatch', () => m.storageBuffer('flags', { element: m.arrayOf(m.bvec2, 2), length: 1 })],
  ['bad-option', () => m.storageBuffer('huge', { element: m.vec4, length: 2 ** 23 + 1 })],
  ['bad-option', () => m.storageTexture2d('image', { format: 'rgba8unorm-srgb' })],
  ['bad-option', () => kernel(() => {}, { workgroupSize: [0] })],
  ['bad-option', () => kernel(() => {}, { workgroupSize: [4096, 4096] })],
  ['duplicate-name', () => kernel(() => out.set(0, m.storageBuffer('out', { element: m.u32, length: 4 }).get(0)))],
])('%s: %s', (code, declare) => {
  expect(faultsOf(declare)).toMatchObject([{ code }]);
});

test('the largest buffer builds, and its length costs nothing', async () => {
  const huge = m.storageBuffer('huge', { element: m.vec3, length: 2 ** 23, access: 'read-write' });
  const { manifest } = await bundleOf(
    kernel(({ globalId }) => huge.set(globalId.x, huge.get(0))),
    'wgsl',
  );
  expect(manifest.shaders[0].variants[0].kernels[0].storageBuffers).toMatchObject([{ byteLength: 2 ** 27 }]);
});

test('`dispatch` and `render` say what is missing', () => {
  const shader = kernel(({ localIndex }) => out.set(localIndex, 1));
  const run =
    (storageBuffers, workgroups = [1]) =>
    () =>
      dispatch(shader, { workgroups, storageBuffers });
  expect(run({})).toThrow('The shader needs the storage buffer out.');
  expect(run({ out: new Uint32Array(3) })).toThrow('needs 16 bytes');
  expect(run({ out: new Uint32Array(4) }, [0.5])).toThrow('whole numbers');
  expect(() => render(shader)).toThrow('Run it with `dispatch`.');
  expect(() =>
    dispatch(
      screen(() => m.vec4(0)),
      { workgroups: [1] },
    ),
  ).toThrow('has no kernel');
});

test('on the CPU, a read of workgroup memory that nothing wrote is NaN', () => {
  const floats = m.storageBuffer('floats', { element: m.f32, length: 1, access: 'read-write' });
  const shader = kernel(({ workgroup }) => floats.set(0, workgroup.sum.get()), {
    workgroup: { sum: m.f32 },
    zeroWorkgroup: false,
  });
  const storageBuffers = { floats: new Float32Array(1) };
  dispatch(shader, { workgroups: [1], storageBuffers });
  expect(storageBuffers.floats[0]).toBeNaN();
});

test("clearing workgroup memory is no branch of the author's", () => {
  const shader = kernel(({ workgroup }) => out.set(0, workgroup.sum.get()), { workgroup: { sum: m.u32 } });
  expect(variantOf(shader).branches).toEqual([]);
});

import { printModule, validate } from '@mordant/ir';
import { atomic, compute, i32, ivec2, storageBuffer, storageTexture2d, texture2d, u32, uvec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter, record } from '../../../../tests/support/shaders.js';
import { defineEdges } from './define-edges.js';

// The evaluator keeps every access in range by itself, so only the code shows that a GPU would too.
const define = (body) => defineEdges(body, () => undefined);

function defined(main) {
  const module = record(compute('test', { workgroupSize: [1], main }), 'compute');
  const result = { ...module, body: define(module.body) };
  validate(result);
  return printModule(result);
}

test("the host's length clamps a read, and drops an atomic, which then gives 0", () => {
  const counts = storageBuffer('counts', { element: atomic(u32), access: 'read-write' });
  expect(defined(({ localIndex }) => counts.set(0, counts.at(localIndex).add(counts.get(i32(localIndex))))))
    .toMatchInlineSnapshot(`
    "compute {
      %0 = load localIndex
      %1 = load localIndex
      %2 = toI32(%1)
      %3 = extent counts()
      %4 = sub(%3, 1u)
      %5 = toI32(%4)
      %6 = max(%2, 0i)
      %7 = min(%6, %5)
      %8 = read counts(%7)
      %9 = extent counts()
      %10 = lt(%0, %9)
      store old, 0u
      if %10 {
        %11 = atomic add counts(%0, %8)
        store old, %11
      }
      %12 = load old
      write counts(0i, %12)
    }"
  `);
});

test('a storage texture clamps a load, and saturates and guards a store', () => {
  const from = storageTexture2d('from', { format: 'r32uint', access: 'read' });
  const to = storageTexture2d('to', { format: 'rgba8uint' });
  expect(defined(() => to.store(ivec2(1), uvec4(from.load(ivec2(2)))))).toMatchInlineSnapshot(`
    "compute {
      %0 = extent from()
      %1 = %0.xy
      %2 = sub(%1, vec2<i32>(1, 1))
      %3 = min(vec2<i32>(2, 2), %2)
      %4 = max(%3, vec2<i32>(0, 0))
      %5 = read from(%4)
      %6 = extent to()
      %7 = toU32(%6)
      %8 = lt(vec2<u32>(1, 1), %7)
      %9 = all(%8)
      %10 = min(%5, vec4<u32>(255, 255, 255, 255))
      if %9 {
        write to(vec2<i32>(1, 1), %10)
      }
    }"
  `);
});

const image = texture2d('image');

test("a fetch's level is clamped before it chooses the size", () => {
  expect(printAfter(define, ({ params }) => image.fetch(ivec2(1), params.any))).toMatchInlineSnapshot(`
    "fragment {
      %0 = load material[4i]
      %1 = image.levels()
      %2 = sub(%1, 1i)
      %3 = min(%0, %2)
      %4 = max(%3, 0i)
      %5 = image.size(%4)
      %6 = %5.xy
      %7 = sub(%6, vec2<i32>(1, 1))
      %8 = min(vec2<i32>(1, 1), %7)
      %9 = max(%8, vec2<i32>(0, 0))
      %10 = image.fetch(%9, %4)
      store fragColor, %10
    }"
  `);
});

test('it leaves the size of the first level', () => {
  expect(leavesAlone(define, () => uvec4(u32(image.size().x)))).toBe(true);
});

import { f32, i32, loop, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { removeDeadInstructions } from '../optimise/dead-code.js';
import { fold } from '../optimise/fold.js';
import { countLoops } from './count-loops.js';

/** As another language's `for` arrives. */
const looping = (start, goesOn, step) => (inputs) => {
  const [counter, sum] = [variable(start, 'counter'), variable(f32(0), 'sum')];
  loop(Infinity, (_, { exit }) => {
    when(goesOn(counter.get(), inputs), () => {}, exit);
    sum.set(sum.get().add(f32(counter.get())));
    step(counter, inputs);
  });
  return vec4(sum.get());
};

const by = (amount) => (counter) => counter.set(counter.get().add(amount));

test('an integer that counts to a computed limit becomes the index', () => {
  const fragment = looping(i32(2), (i, { params }) => i.le(params.any), by(1));
  expect(printAfter([countLoops, fold, removeDeadInstructions], fragment)).toMatchInlineSnapshot(`
    "fragment {
      store sum, 0
      %0 = load material[4i]
      %1 = add(%0, 1i)
      %2 = max(%1, 2i)
      %3 = sub(%2, 2i)
      loop counter < %3 {
        %4 = load sum
        %5 = add(2i, counter)
        %6 = toF32(%5)
        %7 = add(%4, %6)
        store sum, %7
      }
      %8 = load sum
      %9 = vec4<f32>(%8, %8, %8, %8)
      store fragColor, %9
    }"
  `);
});

test('a float is counted by running it', () => {
  expect(
    printAfter(
      countLoops,
      looping(f32(0), (t) => t.le(1), by(0.1)),
    ),
  ).toContain('loop counter < 10i');
});

test('it leaves a counter that may step over its limit, or that does not step in every iteration', () => {
  const stepsOver = looping(i32(0), (i, { params }) => i.ne(params.any), by(2));
  const sometimes = looping(
    i32(0),
    (i) => i.lt(4),
    (counter, { uv }) => when(uv.x.gt(0), () => by(1)(counter)),
  );
  expect(printAfter(countLoops, stepsOver)).toContain('< 2147483647i');
  expect(leavesAlone(countLoops, sometimes)).toBe(true);
});

test('it leaves a test of what the counter held before the loop', () => {
  const fragment = ({ params }) => {
    const counter = variable(params.any);
    const before = counter.get();
    loop(Infinity, (_, { exit }) => {
      when(i32(1).lt(before), () => {}, exit);
      by(-1)(counter);
      when(counter.get().lt(-9), exit);
    });
    return vec4(f32(counter.get()));
  };
  expect(printAfter(countLoops, fragment)).toContain('< 2147483647i');
});

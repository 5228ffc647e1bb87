import { expect, test } from 'vitest';
import { HOOKS, instrument } from './instrument.js';

/** Runs a script with hooks that change nothing, and returns its `result` with the values that were tested. */
function run(source) {
  const tested = [];
  const hooks = {
    test: (value) => (tested.push(value), value),
    compare: (a, b, operator) => operator(a, b),
    name: (value) => value,
    predicate: (callback) => callback,
    home: () => undefined,
    confine: (_, value) => value,
    reassign: (_, name, before, result) => (tested.push(name), result),
  };
  return [new Function(HOOKS, `${instrument('/a.js', source)}\nreturn result;`)(hooks), tested];
}

test.each([
  ['var result = 1 && 2 ? !3 : 4', false, [1, 2, 3]],
  ['var result = (() => {return"a"?1:2})()', 1, ['a']],
  ['var result = 0; if (5, 0) result = 1; else!6', 0, [0, 6]],
  ['var result = null == undefined === true', true, []],
  ['var result = 1 /* one */ !== // two\n 2', true, []],
  ['var result = 0\nresult ||= 7\nresult &&= result + 1', 8, [0, 7]],
  ['var result = null ?? 9', 9, []],
  ['var result = ((a) => (b) => [1, 2].map((c) => (b += a++ + c--)))(10)(0)', [11, 24], ['a', 'b', 'a', 'b']],
  ['var result = (function ({ a: [b] }) {let c; (() => { let b; b = c = 3; })(); return b + c})({ a: [1] })', 4, ['c']],
  ['var 𝒙 = "🎨"; var result = 𝒙 || 1', '🎨', ['🎨']],
])('`%s` means the same once guarded', (source, result, tested) => {
  expect(run(source)).toEqual([result, tested]);
});

import type { Scalar } from '@mordant/format';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Builder } from './builder.js';
import { BUILTINS, findOverload, type BuiltinName } from './builtins/table.js';
import type { Value } from './instructions.js';
import { isWithin, RANGE_RULES, Ranges, SCALAR_RANGES, spanOf, type Range, type RangeRule } from './ranges.js';
import { scalarOf, vectorType } from './types.js';

const NAMES = [...Object.keys(RANGE_RULES), 'mix', 'shiftLeft', 'shiftRight'] as BuiltinName[];

const NUMBERS: Record<Scalar, fc.Arbitrary<number>> = {
  bool: fc.integer({ min: 0, max: 1 }),
  i32: fc.oneof(fc.integer({ min: -9, max: 9 }), fc.integer({ min: 0, max: 31 }), fc.integer()),
  u32: fc.oneof(fc.nat(31), fc.nat(2 ** 16), fc.integer({ min: 0, max: 2 ** 32 - 1 })),
  f32: fc.oneof(
    fc.nat(100).map((count) => Math.fround(count / 100)),
    fc.integer({ min: -40, max: 40 }).map((count) => count / 4),
    fc.float({ noNaN: true, noDefaultInfinity: true }),
  ),
};

/** An input's value is the first of its numbers, and its range spans them all. So it is often at a bound. */
const inputs = fc.tuple(
  ...(['bool', 'i32', 'i32', 'u32', 'u32', 'f32', 'f32', 'f32'] as const).map((scalar) =>
    fc.record({ scalar: fc.constant(scalar), numbers: fc.array(NUMBERS[scalar], { minLength: 1, maxLength: 3 }) }),
  ),
);

const choice = fc.noBias(fc.nat(1000));
const steps = fc.array(fc.tuple(choice, choice, choice, choice), { minLength: 100, maxLength: 100 });

test('a range holds the value, through chains of operations with rounding and wrapping', () => {
  const bounded = new Set<string>();
  const property = fc.property(inputs, steps, (given, chosen) => {
    const builder = new Builder();
    const [values, declared] = [new Map<Value, number>(), new Map<Value, Range>()];
    for (const { scalar, numbers } of given) {
      const load = builder.load({ space: 'local', name: 'input', type: vectorType(scalar, 1) });
      values.set(load, numbers[0]!);
      declared.set(load, spanOf(numbers));
    }
    const ranges = new Ranges([], (load) => declared.get(load));
    for (const [which, ...picks] of chosen) {
      const name = NAMES[which % NAMES.length]!;
      const pool = [...values.keys()];
      const last = pool[picks[0] % pool.length]!;
      const alike = pool.filter(({ type }) => type === last.type);
      const three = [
        name === 'select' ? pool[0]! : alike[picks[2] % alike.length]!,
        alike[picks[1] % alike.length]!,
        last,
      ];
      const operands = [0, 1, 2].map((start) => three.slice(start)).find((some) => findOverload(name, some));
      if (!operands) continue;
      const numbers = operands.map((operand) => values.get(operand)!) as [number, number, number];
      const value = BUILTINS[name].scalars![scalarOf(last.type)]!(...numbers);
      // The targets leave such a result undefined.
      if (!Number.isFinite(value)) continue;
      const result = builder.apply(name, ...operands);
      const range = ranges.of(result);
      values.set(result, value);
      if (!isWithin([value, value], range))
        throw new Error(`${name}(${numbers.join()}) = ${value}, not in ${range.join()}`);
      if (!isWithin(SCALAR_RANGES[scalarOf(result.type)], range)) bounded.add(`${name} ${scalarOf(result.type)}`);
    }
  });
  fc.assert(property, { numRuns: 1000, seed: 1 });
  expect(bounded.size).toBeGreaterThanOrEqual(60);
});

test.each(Object.keys(RANGE_RULES) as (keyof typeof RANGE_RULES)[])('the rule for %s holds the exact value', (name) => {
  const { f32, i32 } = BUILTINS[name].scalars!;
  const rule: RangeRule = RANGE_RULES[name];
  const number = fc.integer({ min: -16, max: 16 }).map((count) => (f32 ? count / 4 : count));
  const operand = fc.array(number, { minLength: 1, maxLength: 3 });
  let defined = 0;
  const property = fc.property(operand, operand, operand, (a, b, c) => {
    const value = (f32 ?? i32!)(a[0]!, b[0]!, c[0]!);
    if (!Number.isFinite(value) || (name === 'pow' && a[0]! < 0)) return true;
    defined++;
    const [min, max] = rule(spanOf(a), spanOf(b), spanOf(c));
    return isWithin([value, value], [Math.fround(min), Math.fround(max)]);
  });
  fc.assert(property, { numRuns: 500, seed: 1 });
  expect(defined).toBeGreaterThan(50);
});

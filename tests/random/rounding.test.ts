import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { REDUCTIONS } from '../../packages/passes/src/hoist/reduce-strength.js';
import { DEFINITIONS } from '../../packages/passes/src/legalise/definitions.js';
import { FINITE_IDENTITIES, IDENTITIES } from '../../packages/passes/src/optimise/algebra.js';
import { formulas, picturesOf } from './formulas.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

/** The manual's promise, as a share of the colour, or of 1 if that is larger. */
const BOUND = 2 ** -10;

/** Makes each rule of a table add its name to `fired` when it rewrites something. Gives all the names. */
function watch(table, prefix, fired) {
  return Object.entries(table).flatMap(([key, rule]) => {
    const name = `${prefix} ${key}`;
    if (typeof rule !== 'function') return watch(rule, prefix, fired);
    table[key] = (...given) => {
      const result = rule(...given);
      if (result) fired.add(name);
      return result;
    };
    return name;
  });
}

/** Now and then a formula folds to `pow(0, 0)` or the like, which the compiler is right to refuse. */
function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    fc.pre(!error.diagnostics?.every(({ code }) => code === 'undefined-constant'));
    throw error;
  }
}

test('optimised arithmetic stays within its bound, and is exact before a jump', NO_TIME_LIMIT, () => {
  const fired = new Set();
  const tables = { reduce: REDUCTIONS, define: DEFINITIONS, always: IDENTITIES, finite: FINITE_IDENTITIES };
  const names = Object.entries(tables).flatMap(([prefix, table]) => watch(table, prefix, fired));
  const counts = Object.fromEntries(names.map((name) => [name, 0]));
  const seen = { all: 0, landed: 0, rounded: 0, largestError: 0 };

  const property = fc.property(formulas, (formula) => {
    fired.clear();
    const { optimised, recorded, hasJump, hasLanded } = unlessRefused(() => picturesOf(formula));
    const errors = Array.from(
      recorded,
      (value, index) => Math.abs(optimised[index] - value) / Math.max(Math.abs(value), 1),
    );
    const allowedAt = (index) => (hasJump && index % 4 === 3 ? 0 : BOUND);
    expect(
      errors.flatMap((error, index) => (error <= allowedAt(index) ? [] : [[index, optimised[index], recorded[index]]])),
    ).toEqual([]);
    for (const name of fired) counts[name]++;
    seen.all++;
    seen.landed += Number(hasLanded);
    seen.rounded += Number(errors.some((error) => error > 0));
    seen.largestError = Math.max(seen.largestError, ...errors);
  });
  fc.assert(property, settingsFor(600));

  console.info('rounding:', seen, counts);
  expect(names.filter((name) => counts[name] < seen.all / 300)).toEqual([]);
  expect(seen.landed).toBeGreaterThan(seen.all * 0.8);
  expect(seen.rounded).toBeGreaterThan(seen.all / 10);
});

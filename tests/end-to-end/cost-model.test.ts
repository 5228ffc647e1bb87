import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyse, compareWithBaseline } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { CORPUS } from '../support/cost-corpus.js';
import { ROOT } from '../support/project.js';

const readJson = (file) => JSON.parse(readFileSync(join(ROOT, file), 'utf8'));

const report = analyse(CORPUS, { instrumented: true, costs: true });

test("a report has the package's version", () => {
  expect(report.mordantVersion).toBe(readJson('package.json').version);
});

test('the cost model has a new identity whenever its figures change', () => {
  const figures = report.shaders
    .flatMap(({ variants }) => variants)
    .map(({ uniformBytes, platforms, passes, bandwidth }) => [
      uniformBytes,
      bandwidth?.bytes,
      platforms.map(({ limits }) => Object.values(limits).map(({ used }) => used)),
      passes.flatMap(({ stages }) => Object.values(stages)).map(({ samples, estimates }) => [samples, estimates]),
    ]);
  const digest = createHash('sha256').update(JSON.stringify(figures)).digest('hex').slice(0, 8);
  expect(report.costModel, `Set COST_MODEL in packages/analysis/src/costs/model.ts to ${digest}`).toBe(digest);
});

test('nothing that we have changed since 0.1.0 counts as a regression', () => {
  const old = readJson('tests/fixtures/0.1.0/corpus-baseline.json');
  const strictest = { arithmetic: 0, registers: 0, uniformBytes: 0, variants: 0 };
  expect(compareWithBaseline(report, old, strictest).diagnostics).toEqual([]);
  // The same figures would fail, if they were said to come from today's model.
  const { mordantVersion, costModel } = report;
  const { changes } = compareWithBaseline(report, { ...old, mordantVersion, costModel });
  expect(changes.filter(({ regression }) => regression).length).toBeGreaterThan(20);
});

import { expect, test } from 'vitest';
import { findBrokenArrows } from './arrows.js';

test.each([
  ['packages/dsl/src/a.ts', "import { x } from '@mordant/compiler';"],
  ['packages/dsl/src/a.ts', "export * from '@mordant/spirv';"],
  ['packages/dsl/src/a.ts', "await import('@mordant/targets');"],
  ['packages/materials/src/a.ts', "import type { Type } from '@mordant/ir';"],
  ['packages/materials/src/a.ts', "import { wrap } from '@mordant/dsl/src/values/objects.js';"],
  ['packages/materials/src/a.ts', "import { wrap } from '../../dsl/src/values/objects.js';"],
  ['packages/compiler/src/a.ts', "import { readFileSync } from 'node:fs';"],
  ['packages/utils/src/a.ts', ''],
])('%s may not hold %s', (file, source) => {
  expect(findBrokenArrows(file, source)).toHaveLength(1);
});

test('imports along the arrows pass', () => {
  expect(
    findBrokenArrows(
      'packages/cli/src/a/b.ts',
      "import 'node:fs'; import '@mordant/dsl'; import '../c.js'; import 'esbuild';",
    ),
  ).toEqual([]);
});

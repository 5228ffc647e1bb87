import { expect, test } from 'vitest';
import { ARROWS, findBrokenArrows } from './arrows.js';
import { findCircles } from './circles.js';

test.each([
  ['packages/dsl/src/a.ts', "import { x } from '@mordant/compiler';"],
  ['packages/dsl/src/a.ts', "export * from '@mordant/spirv';"],
  ['packages/dsl/src/a.ts', "await import('@mordant/targets');"],
  ['packages/materials/src/a.ts', "import type { Type } from '@mordant/ir';"],
  ['packages/materials/src/a.ts', "import { importHooks } from '@mordant/dsl';"],
  ['packages/materials/src/a.ts', "import { wrap } from '@mordant/dsl/src/values/objects.js';"],
  ['packages/materials/src/a.ts', "import { wrap } from '../../dsl/src/values/objects.js';"],
  ['packages/compiler/src/a.ts', "import { readFileSync } from 'node:fs';"],
  ['packages/analysis/src/a.ts', "import { analyse } from '@mordant/compiler';"],
  ['packages/ir/src/a.ts', "import type { Material } from '@mordant/runtime';"],
  ['packages/preview/src/page/a.ts', "import 'node:fs';"],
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

test('each package imports only those before it', () => {
  const names = Object.keys(ARROWS);
  for (const [index, name] of names.entries())
    expect(names.slice(0, index)).toEqual(expect.arrayContaining(ARROWS[name]));
});

test('a circle is found even if it is of types alone, and a diamond is none', () => {
  const files = {
    'p/a.ts': "import './b.js'; import './d/c.js';",
    'p/b.ts': "export * from './d/c.js';",
    'p/d/c.ts': '',
  };
  expect(findCircles(new Map(Object.entries(files)))).toEqual([]);
  files['p/d/c.ts'] = "import type { A } from '../a.js';";
  expect(findCircles(new Map(Object.entries(files)))).toEqual([
    'These import each other in a circle: p/a.ts, p/b.ts, p/d/c.ts.',
  ]);
});

/** From starting Node to its exit, for one material. Mordant starts from TypeScript, and TSL from JavaScript. */

import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { printTable } from './print-table.js';
import { MORDANT, ScratchProject } from './scratch-project.js';
import { race } from './timing.js';

const BASELINE = 'TSL: dye to WGSL';

const read = (file: string): string => readFileSync(`tools/bench/${file}`, 'utf8');

const project = new ScratchProject('dye', {
  'empty.js': '',
  'tsl.js': transformSync(`${read('peers/tsl.ts')}\nconsole.log(buildWithTsl());`, { loader: 'ts' }).code,
  'dye.ts': `${read('dye-material.ts')}\nexport default declareDye();`,
  'with-three.ts': `import 'three';\nexport { default } from './dye.js';`,
});

let builds = 0;

/** Each into a new folder, so that every file is written. */
const building =
  (file: string, ...options: string[]) =>
  (): Promise<void> =>
    project.node(MORDANT, 'build', file, '--out', `out/${builds++}`, '--no-cache', ...options);

const times = await race(
  {
    'Node, with an empty module': () => project.node('empty.js'),
    [BASELINE]: () => project.node('tsl.js'),
    'mordant build: dye to msl': building('dye.ts', '--target', 'msl'),
    'mordant build: dye to wgsl': building('dye.ts', '--target', 'wgsl'),
    'mordant build: dye to all four': building('dye.ts'),
    'The same, importing three.js': building('with-three.ts'),
  },
  { warmUps: 1, runs: 15 },
);
project.remove('.');

printTable(
  ['Whole process, no cache', 'Median, ms', 'Against TSL'],
  [...times].map(([name, time]) => [name, time.toFixed(0), (time / times.get(BASELINE)!).toFixed(2)]),
);

/** `mordant render` as a whole process, beside a picture so small that only starting up and compiling count. */

import { readFileSync } from 'node:fs';
import { printTable } from './print-table.js';
import { MORDANT, ScratchProject } from './scratch-project.js';
import { race } from './timing.js';

const project = new ScratchProject('render', { 'master.ts': readFileSync('examples/commercial-master.ts', 'utf8') });

const rendering = (size: number) => (): Promise<void> =>
  project.node(MORDANT, 'render', 'master.ts', '--out', 'master.png', '--size', String(size));

const times = await race({ '1×1': rendering(1), '512×512': rendering(512) }, { warmUps: 1, runs: 5 });
project.remove('.');

printTable(
  ['mordant render: commercialMaster', 'Median, ms', 'Against 1×1'],
  [...times].map(([name, time]) => [name, time.toFixed(0), (time / times.get('1×1')!).toFixed(1)]),
);

/** What the dye pass costs a GPU, beside the same pass written literally and tuned by hand. */

import { mkdirSync } from 'node:fs';
import { timeOnGpu } from './dye/gpu-times.js';
import { dyePasses } from './dye/passes.js';
import { machineCodeOf } from '../isa-stats/machine-code.js';
import { printTable } from './print-table.js';

const DIRECTORY = 'out/bench/dye';

mkdirSync(DIRECTORY, { recursive: true });
const passes = await dyePasses(DIRECTORY);
printTable(
  ['Dye pass', 'Instructions', 'Vector registers'],
  passes.map(({ name, spirv }) => [name, ...Object.values(machineCodeOf(spirv)).map(String)]),
);

const times = await timeOnGpu(passes);
if (times) printTable([times.gpu, 'Median, ms', 'Against tuned', 'Largest difference, of 255'], times.rows);
else console.log('The dye pass was not timed: this machine has no GPU with timestamp queries.');

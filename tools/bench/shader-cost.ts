/** What the dye pass costs a GPU, beside the same pass written literally and tuned by hand. */

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { timeOnGpu } from './dye/gpu-times.js';
import { dyePasses } from './dye/passes.js';
import { printTable } from './print-table.js';

const DIRECTORY = 'out/bench/dye';

function machineCodeOf(spirv: Uint8Array): string[] {
  const file = join(DIRECTORY, 'fragment.spv');
  writeFileSync(file, spirv);
  const output = execFileSync('tools/isa-stats/isa-stats', [file], { encoding: 'utf8' });
  const { Instructions, VGPRs } = JSON.parse(output) as Record<string, number>;
  return [Instructions, VGPRs].map(String);
}

mkdirSync(DIRECTORY, { recursive: true });
const passes = await dyePasses(DIRECTORY);
printTable(
  ['Dye pass', 'Instructions', 'Vector registers'],
  passes.map(({ name, spirv }) => [name, ...machineCodeOf(spirv)]),
);

const times = await timeOnGpu(passes);
if (times) printTable([times.gpu, 'Median, ms', 'Against tuned', 'Largest difference, of 255'], times.rows);
else console.log('The dye pass was not timed: this machine has no GPU with timestamp queries.');

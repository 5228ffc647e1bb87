/** What the loader's rewriting costs plain JavaScript that runs hot in an author's module, and in a package that it imports. */

import { readFileSync } from 'node:fs';
import { printTable } from './print-table.js';
import { MORDANT, ScratchProject } from './scratch-project.js';
import { median } from './timing.js';

const WORK = `export const work = {
  'Floats: a Mandelbrot set'() {
    let total = 0;
    for (let pixel = 0; pixel < 250000; pixel++) {
      const a = (pixel % 500) / 200 - 2, b = pixel / 125000 - 1;
      for (let x = 0, y = 0, n = 0; n < 50 && x * x + y * y < 4; n++, total++) {
        const next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
      }
    }
    return total;
  },
  'Integers: xorshift'() {
    let x = 1;
    for (let n = 0; n < 1e7; n++) { x ^= x << 13; x ^= x >>> 17; x ^= x << 5; }
    return x;
  },
  'Reads: a dot product'() {
    const values = new Float64Array(1000).fill(0.5);
    let sum = 0;
    for (let n = 0; n < 1e7; n++) sum += values[n % 1000] * values[(n + 1) % 1000];
    return sum;
  },
  'Writes: filling a table'() {
    const table = new Float32Array(1024);
    for (let n = 0; n < 2e6; n++) table[n & 1023] += n * 0.5;
    return table[0];
  },
};`;

/** It counts processor time, which other work on the machine changes little. */
const timing = (from: string): string => `import { writeFileSync } from 'node:fs';
import { fullscreen, vec4 } from 'mordant';
import { work } from '${from}';
const timeOf = (run) => { const start = process.cpuUsage(); run(); return process.cpuUsage(start).user / 1000; };
const times = Object.entries(work).map(([name, run]) => [name, Array.from({ length: 7 }, () => timeOf(run))]);
writeFileSync('times.json', JSON.stringify(times));
export default fullscreen('empty', { fragment: () => vec4(1) });`;

const project = new ScratchProject('operators', {
  'work.js': WORK,
  'own.js': timing('./work.js'),
  'installed.js': timing('work'),
  'plain.js': timing('./work.js').replace(/.*fullscreen.*/g, ''),
  'node_modules/work/package.json': '{ "type": "module", "exports": "./index.js" }',
  'node_modules/work/index.js': WORK,
});

async function timesOf(...args: string[]): Promise<[string, number][]> {
  await project.node(...args);
  const times = JSON.parse(readFileSync(`${project.folder}/times.json`, 'utf8')) as [string, number[]][];
  return times.map(([name, samples]) => [name, median(samples)]);
}

const plain = await timesOf('plain.js');
const loaded = [await timesOf(MORDANT, 'report', 'own.js'), await timesOf(MORDANT, 'report', 'installed.js')];
project.remove('.');

printTable(
  ['Plain numbers', 'Node, ms', 'In your module, ms', 'In a library, ms'],
  plain.map(([name, time], row) => [
    name,
    ...[time, ...loaded.map((times) => times[row]![1])].map((ms) => ms.toFixed(0)),
  ]),
);

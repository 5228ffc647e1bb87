import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { findBrokenArrows } from './arrows.js';
import { findCircles } from './circles.js';

const files = globSync('packages/*/src/**/*.ts', { ignore: '**/*.test.ts' }).toSorted();
const sources = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]));
const problems = [...[...sources].flatMap(([file, source]) => findBrokenArrows(file, source)), ...findCircles(sources)];
console.log(
  problems.length > 0 ? problems.join('\n') : `The imports of ${files.length} files follow the arrows, in no circle.`,
);
process.exitCode = problems.length > 0 || files.length === 0 ? 1 : 0;

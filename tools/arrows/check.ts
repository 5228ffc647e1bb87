import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { findBrokenArrows } from './arrows.js';

const files = globSync('packages/*/src/**/*.ts', { ignore: '**/*.test.ts' });
const problems = files.flatMap((file) => findBrokenArrows(file, readFileSync(file, 'utf8')));
console.log(
  problems.length > 0 ? problems.join('\n') : `The imports of ${files.length} files follow the package arrows.`,
);
process.exitCode = problems.length > 0 || files.length === 0 ? 1 : 0;

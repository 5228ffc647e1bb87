import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../../tests/support/project.js';
import { DiskCache } from './disk-cache.js';

const filesOf = (project) => Object.keys(project.snapshot('.')).map((name) => join(project.folder, name));

test('an entry is read only by the compiler that wrote it', () => {
  const { folder } = new Project();
  new DiskCache(folder, 'one').write('key', { text: 'é', limit: Infinity });
  expect(new DiskCache(folder, 'one').read('key')).toEqual({ text: 'é', limit: Infinity });
  expect(new DiskCache(folder, 'another').read('key')).toBeUndefined();
});

test('an entry that is cut short, altered or under the wrong name is a miss', () => {
  const project = new Project();
  const cache = new DiskCache(project.folder, '');
  cache.write('key', 'first');
  const [file] = filesOf(project);
  cache.write('other', 'second');
  const bytes = readFileSync(file);
  const altered = Buffer.from(bytes.toString('latin1').replace('first', 'worst'), 'latin1');
  const misplaced = readFileSync(filesOf(project).find((path) => path !== file));
  for (const damaged of ['', bytes.subarray(0, -1), altered, misplaced]) {
    writeFileSync(file, damaged);
    expect(cache.read('key')).toBeUndefined();
  }
});

test("trimming keeps the size, the entries in use and other people's files", () => {
  const project = new Project({ '0/notes.txt': 'mine' });
  const cache = new DiskCache(project.folder, '', 40_000);
  for (let key = 0; key < 200; key++) cache.write(String(key), 'x'.repeat(1000));
  for (const file of filesOf(project)) utimesSync(file, 1, 1);
  cache.read('7');
  cache.trim();
  expect(filesOf(project).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(40_000);
  expect(cache.read('7')).toHaveLength(1000);
  expect(project.read('0/notes.txt')).toBe('mine');
});

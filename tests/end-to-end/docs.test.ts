import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as dsl from 'mordant';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const PAGES = ['README.md', ...globSync('docs/*.md', { cwd: ROOT })];
const listingsOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

test.each(PAGES)('each listing in %s is part of an example, and each link leads somewhere', (page) => {
  const examples = globSync('examples/**/*.ts', { cwd: ROOT }).map((file) => squeezed(read(file)));
  expect(
    listingsOf(page, 'ts').filter((listing) => !examples.some((source) => source.includes(squeezed(listing)))),
  ).toEqual([]);
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) => path);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
});

test("the README's report is what its material gives", () => {
  const { stdout } = new Project({ 'scarf.ts': example('scarf.ts') }).run('report', 'scarf.ts');
  expect(listingsOf('README.md', 'text')).toContain(stdout);
});

test('the manual mentions everything that `mordant` exports', () => {
  const words = new Set(PAGES.flatMap((page) => read(page).match(/\w+/g)));
  const isConstructor = (name) => /^([biu]?vec|mat)\d/.test(name);
  expect(Object.keys(dsl).filter((name) => !words.has(name) && !isConstructor(name))).toEqual([]);
});

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as dsl from 'mordant';
import * as library from 'mordant/materials';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';
import { rowsOf } from '../support/reference.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const PAGES = ['README.md', ...globSync('docs/*.md', { cwd: ROOT })];
const listingsOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

test.each(PAGES)('each listing in %s is part of an example, and each link leads somewhere', (page) => {
  const examples = globSync('examples/**/*.ts', { cwd: ROOT }).map((file) => squeezed(read(file)));
  // The tutorial's own test runs its listings.
  const listings = page === 'docs/tutorial.md' ? [] : listingsOf(page, 'ts');
  expect(listings.filter((listing) => !examples.some((source) => source.includes(squeezed(listing))))).toEqual([]);
  const links = [...read(page).matchAll(/(?:\]\(|<img src=")(?!https?:)([^)#"]+)/g)].map(([, path]) => path);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
});

test("the README's report is what its material gives", () => {
  const { stdout } = new Project({ 'scarf.ts': example('scarf.ts') }).run('report', 'scarf.ts');
  expect(listingsOf('README.md', 'text')).toContain(stdout);
});

test('the manual mentions everything that `mordant` and its library export', () => {
  const words = new Set(PAGES.flatMap((page) => read(page).match(/\w+/g)));
  const isConstructor = (name) => /^([biu]?vec|mat)\d/.test(name);
  expect(Object.keys({ ...dsl, ...library }).filter((name) => !words.has(name) && !isConstructor(name))).toEqual([]);
});

const PARTS = [
  ...['pbr', 'toon', 'hair', 'unlit', 'dye', 'silk', 'shine', 'glow', 'flow', 'sway'].map((name) => [
    name,
    library[name](),
  ]),
  ['dye', library.dye({ mode: 'shift' })],
  ['overlays', library.overlays({ layers: { layer: { hueShift: true, ramp: ['#000', '#fff'] } } })],
];

test.each(PARTS)('the reference has the parameters, the cost and a picture of %s', (name, { parameters }) => {
  const sectionOf = (title) =>
    read('docs/library.md')
      .split('\n## ')
      .find((section) => section.startsWith(title));
  const entry = squeezed(name === 'overlays' ? read('docs/overlays.md') : sectionOf(`\`${name}\``));
  const described = entry + squeezed(sectionOf('Every base'));
  expect(rowsOf(parameters).filter((row) => !row.includes('`enabled` | true') && !described.includes(row))).toEqual([]);
  expect(entry).toContain(`pictures/${name}.png`);
  expect(entry).toContain('Cost');
});

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as dsl from 'mordant';
import { LINT_NAMES } from '@mordant/analysis';
import { PROFILES } from '@mordant/targets';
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
  const examples = globSync('examples/**/*.{ts,mts}', { cwd: ROOT }).map((file) => squeezed(read(file)));
  // The tutorial's own test runs its listings.
  const listings = page === 'docs/tutorial.md' ? [] : listingsOf(page, 'ts');
  expect(listings.filter((listing) => !examples.some((source) => source.includes(squeezed(listing))))).toEqual([]);
  const links = [...read(page).matchAll(/(?:\]\(|<img src=")(?!https?:)([^)#"]+)/g)].map(([, path]) => path);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
});

test("the README's report is what its material gives", () => {
  const { stdout } = new Project({ 'scarf.ts': example('scarf.ts') }).run('build', 'scarf.ts', '--out', 'out');
  expect(listingsOf('README.md', 'text')).toContain(stdout.slice(0, stdout.indexOf('\nRecorded')));
});

test('the manual mentions everything that `mordant` and its library export', () => {
  const words = new Set(PAGES.flatMap((page) => read(page).match(/\w+/g)));
  const isConstructor = (name) => /^([biu]?vec|mat)\d/.test(name);
  expect(Object.keys({ ...dsl, ...library }).filter((name) => !words.has(name) && !isConstructor(name))).toEqual([]);
});

test('each name that the manual places in an entry point is exported there', () => {
  const claims = PAGES.flatMap((page) => [
    ...squeezed(read(page)).matchAll(/((?:`\w+(?:\([^`]*\))?`(?:, | and )?)+) (?:in|from) `mordant\/(\w+)`/g),
  ]).flatMap(([, names, entry]) => [...names.matchAll(/(?:^| )`(\w+)[(`]/g)].map(([, name]) => [entry, name]));
  expect(claims.length).toBeGreaterThan(10);
  const isExported = ([entry, name]) =>
    new RegExp(`^### (?:type )?${name}$`, 'm').test(read(`docs/api/mordant.${entry}.md`));
  expect(claims.filter((claim) => !isExported(claim))).toEqual([]);
});

// A parameter is declared only where the options give it work.
const map = dsl.texture2d('map', { colorSpace: 'linear' });
const surface = { normal: map, alpha: 'test' };
const OPTIONS = {
  pbr: { ...surface, emissive: map },
  toon: surface,
  hair: { ...surface, shift: map },
  unlit: surface,
  eye: { ...surface, iris: map },
  clearCoat: { normal: map },
};

const PARTS = [
  ...[
    'pbr',
    'toon',
    'hair',
    'unlit',
    'dye',
    'silk',
    'shine',
    'glow',
    'flow',
    'sway',
    'eye',
    'animeFace',
    'clearCoat',
    'matcap',
    'dissolve',
  ].map((name) => [name, library[name](OPTIONS[name])]),
  ['dye', library.dye({ mode: 'shift' })],
  [
    'overlays',
    library.overlays({ layers: { layer: { hueShift: true, scrolls: true, warp: 'radial', ramp: ['#000', '#fff'] } } }),
  ],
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

test('the legacy character fails with the advice that the manual shows, and the one that follows it passes', () => {
  const [before, after] = ['before', 'after'].map((name) =>
    new Project().run('report', join(ROOT, `examples/legacy/${name}.ts`), '--json', '--no-cache'),
  );
  expect([before.status, after.status, after.stderr]).toEqual([1, 0, '']);
  const [{ diagnostics }] = [before, after].map(({ stdout }) => JSON.parse(stdout));
  const [{ message, advice }] = diagnostics;
  expect(listingsOf('docs/budgets.md', 'text')).toEqual([
    [`error[texture-budget]: ${message}`, ...advice.map((line) => `  advice: ${line}`), ''].join('\n'),
  ]);

  const costs = [before, after].map(({ stdout }) => JSON.parse(stdout).shaders[0].variants[0].costs);
  const rowOf = (name, partOf) =>
    `| ${name} | ${costs
      .map(partOf)
      .flatMap(({ textures, samples, instructions }) => [textures, samples, instructions])
      .join(' | ')} |`;
  const rows = [
    rowOf('(base and engine)', ({ base }) => base),
    ...costs[0].effects.map(({ name }, index) => rowOf(name, ({ effects }) => effects[index])),
    rowOf('(shared)', ({ shared }) => shared),
    rowOf('Total', ({ total }) => total),
  ];
  expect(squeezed(read('docs/budgets.md'))).toContain(rows.join(' '));
});

test('the manual has every lint and every profile', () => {
  expect(LINT_NAMES.filter((name) => !read('docs/lints.md').includes(`| \`${name}\``))).toEqual([]);
  const profiles = Object.values(PROFILES).flatMap(Object.keys);
  expect(profiles.filter((name) => !read('docs/budgets.md').includes(`| \`${name}\``))).toEqual([]);
});

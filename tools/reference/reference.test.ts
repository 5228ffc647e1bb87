import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ENTRY_POINTS } from '../build/entry-points.js';
import { REFERENCE_FOLDER, writeReference } from './reference.js';
import { summaryOf } from './spelling.js';

const folder = mkdtempSync(join(tmpdir(), 'mordant-reference-'));
const pagesIn = (path) =>
  Object.fromEntries(readdirSync(path).map((file) => [file, readFileSync(join(path, file), 'utf8')]));

let project;
beforeAll(async () => void (project = await writeReference(folder)));
afterAll(() => rmSync(folder, { recursive: true }));

test('the reference is what `npm run reference` writes', () => {
  expect(pagesIn(REFERENCE_FOLDER)).toEqual(pagesIn(folder));
});

test.each(Object.entries(ENTRY_POINTS))('%s lists its exports by name, and each has a doc comment', (name, file) => {
  expect(readFileSync(file, 'utf8')).not.toMatch(/^export (?:type )?\*/m);
  const { children } = project.getChildByName([name]);
  expect(children.length).toBeGreaterThan(0);
  const described = (child) => summaryOf(child.isReference() ? child.getTargetReflectionDeep() : child);
  expect(children.filter((child) => !described(child)).map((child) => child.name)).toEqual([]);
});

test('the reference says what callbacks receive', () => {
  const entries = pagesIn(folder)['mordant.md'].split('\n### ');
  const entryOf = (name) => entries.find((entry) => entry.startsWith(`type ${name}\n`));
  expect(entryOf('Geometry')).toMatch(/`fragCoord: Vec4` \| \w/);
  expect(entryOf('Light')).toMatch(/`shadow\?: .*visibility: F32.*` \| \w/);
  expect(entryOf('BaseDefinition')).toMatch(/`ambient\?\(context: .*environment: Environment/);
  expect(entryOf('Environment')).toContain('`diffuse(normal: Formula<Vec3>): Vec3`');
});

test('each link of the reference leads to one entry', () => {
  const pages = pagesIn(folder);
  const anchors = Object.entries(pages).flatMap(([page, text]) =>
    [...text.matchAll(/^### (.*)/gm)].map(([, title]) => `${page}#${title.toLowerCase().replace(' ', '-')}`),
  );
  const links = Object.entries(pages).flatMap(([page, text]) =>
    [...text.matchAll(/\]\(([\w.]*)(#[\w-]+)\)/g)].map(([, to, hash]) => (to || page) + hash),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => anchors.filter((anchor) => anchor === link).length !== 1)).toEqual([]);
});

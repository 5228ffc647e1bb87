import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.js';

const TARBALL = expect.stringMatching(/^file:vendor\/mordant-[\d.]+\.tgz$/);
const FROM_GIT = 'git+https://example.invalid/mordant.git';

test('it writes a project whose shader builds, and which carries a Mordant that needs no script to install', () => {
  const project = new Project();
  expect(project.run('init', 'game')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('  npm install\n  npm run dev '),
  });
  const { scripts, dependencies, devDependencies } = JSON.parse(project.read('game/package.json'));
  expect(scripts).toMatchObject({ dev: 'vite', build: 'vite build && tsc' });
  expect(dependencies).toEqual({ mordant: TARBALL });
  expect(Object.keys(devDependencies)).toEqual(['typescript', 'vite']);
  const tarball = dependencies.mordant.replace('file:', 'game/');
  const packed = JSON.parse(project.exec('tar', '-xzOf', tarball, 'package/package.json').stdout);
  expect([packed.name, packed.scripts]).toEqual(['mordant', undefined]);
  expect(project.run('build', '--config', 'game/mordant.config.ts', '--no-cache').stdout).toContain('to game/bundles');
});

test('it overwrites nothing, hides no config, and says what it kept', () => {
  const mine = { 'src/main.ts': '// mine', '.gitignore': '', 'mordant.config.js': '', 'vite.config.cts': '' };
  const project = new Project({ ...mine, 'package.json': `{ "devDependencies": { "mordant": "${FROM_GIT}" } }` });
  symlinkSync('nowhere', join(project.folder, 'index.html'));
  expect(project.run('init').stdout.match(/^Kept.*/gm)).toEqual([
    'Kept your .gitignore',
    'Kept your index.html',
    'Kept your mordant.config.js',
    'Kept your src/main.ts',
    "Kept your vite.config.cts; add `mordant()` from 'mordant/vite' to its plugins",
  ]);
  const written = project.snapshot('.');
  expect(written).toMatchObject(mine);
  expect(Object.keys(written).filter((name) => /config\.m?ts|nowhere|vendor/.test(name))).toEqual([]);
  expect(lstatSync(join(project.folder, 'index.html')).isSymbolicLink()).toBe(true);
  expect(project.run('init').stdout).not.toMatch(/Wrote|Added|Changed/);
  expect(project.snapshot('.')).toEqual(written);
});

test("it adds to a package.json in the file's own style, and keeps its scripts and versions", () => {
  const lines = (...texts) => `\uFEFF{\r\n${texts.map((text) => `\t${text}\r\n`).join('')}}\r\n`;
  const head = ['"files": ["a", "b"],', '"scripts": {'];
  const tail = [
    '},',
    '"dependencies": {',
    '\t"mordant": "file:libs/m.tgz",',
    '\t"vite": "7",',
    '\t"typescript": "5"',
    '}',
  ];
  const project = new Project({ 'package.json': lines(...head, '\t"dev": "mine"', ...tail) });
  expect(project.run('init').stdout).toMatch(/Added scripts\.build to your package\.json[^]*npx vite /);
  expect(project.read('package.json')).toBe(
    lines(...head, '\t"dev": "mine",', '\t"build": "vite build && tsc",', '\t"report": "mordant report"', ...tail),
  );
});

test('it brings in a Mordant that lies outside the project, and says so', () => {
  const project = new Project({ 'vendor/other.txt': '' });
  for (const outside of ['file:../m.tgz', '../m', 'file:/opt/m', 'git+file:///opt/m', 'file:node_modules/mordant']) {
    project.write({ 'package.json': JSON.stringify({ devDependencies: { mordant: outside } }) });
    expect(project.run('init').stdout).toContain(`since a copy of the project would not have ${outside}\n`);
    expect(JSON.parse(project.read('package.json')).devDependencies.mordant).toEqual(TARBALL);
  }
});

test.each(['{ "name": ', '[]', '{ "scripts": "vite" }'])('it writes nothing beside the package.json %s', (text) => {
  const project = new Project({ 'package.json': text });
  expect(project.run('init')).toMatchObject({ status: 2, stderr: expect.stringContaining('package.json') });
  expect(project.snapshot('.')).toEqual({ 'package.json': text });
});

test('every command has help with an example of it', () => {
  const project = new Project();
  const commands = project
    .run('--help')
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})(?!help)\w+/gm);
  expect(commands).toEqual([
    'build',
    'report',
    'export',
    'cross',
    'render',
    'bake',
    'preview',
    'declare',
    'assets',
    'init',
  ]);
  for (const command of commands)
    expect(project.run(command, '--help').stdout).toContain(`Example:\n  mordant ${command} `);
});

import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { example, MAIN, Project, ROOT } from '../support/project.js';

const CACHE = 'node_modules/.cache/mordant';

const installed = (files = {}) =>
  new Project({ 'package.json': '{}', 'node_modules/.keep': '', 'shaders/dress.ts': example('dress.ts'), ...files });

const entriesOf = (project) => Object.keys(project.snapshot(CACHE));

function expectSameAsWithoutCache(project, ...options) {
  const outcome = (...more) => [
    project.run('build', 'shaders', '--out', 'out', ...more),
    project.run('report', 'shaders', '--json', ...more),
    project.snapshot('out'),
  ];
  const cached = outcome(...options);
  expect(cached[0].status).toBe(0);
  expect(cached).toEqual(outcome('--no-cache'));
}

test('--no-cache writes none', () => {
  const project = installed();
  expect(project.run('build', 'shaders', '--out', 'out', '--no-cache').status).toBe(0);
  expect(existsSync(join(project.folder, CACHE))).toBe(false);
});

test('a shader that has moved is found in the cache, and reported where it is now', () => {
  const project = installed();
  project.run('build', 'shaders', '--out', 'out');
  project.run('report', 'shaders');
  const inodes = () => entriesOf(project).map((name) => statSync(join(project.folder, CACHE, name)).ino);
  const before = inodes();
  project.write({ 'shaders/dress.ts': '', 'shaders/moved.ts': `\n\n${example('dress.ts')}` });
  expect(project.run('build', 'shaders', '--out', 'out').stdout).toContain('shaders/moved.ts:12:27');
  expectSameAsWithoutCache(project);
  expect(inodes()).toEqual(before);
  expect(before).toHaveLength(2);
});

test('a change in a file that a module reads is built, and only its files are written', () => {
  const project = installed({
    'level.txt': '0.25',
    'shaders/grey.ts': `
      import { readFileSync } from 'node:fs';
      import { fullscreen, vec4 } from 'mordant';
      export default fullscreen('grey', { fragment: () => vec4(Number(readFileSync('level.txt', 'utf8'))) });`,
  });
  const dateOfDress = () => statSync(join(project.folder, 'out/msl/dress.default.fragment.metal')).mtimeMs;
  project.run('build', 'shaders', '--out', 'out');
  const before = dateOfDress();
  project.write({ 'level.txt': '0.75' });
  project.run('build', 'shaders', '--out', 'out');
  expect(project.read('out/msl/grey.default.fragment.metal')).toContain('0.75');
  expect(dateOfDress()).toBe(before);
  expect(entriesOf(project)).toHaveLength(3);
});

test('a damaged cache, or a place where none can be made, changes nothing', () => {
  const project = installed({ 'a-file': '' });
  project.run('build', 'shaders', '--out', 'out');
  for (const [name, bytes] of Object.entries(project.snapshot(CACHE)))
    project.write({ [`${CACHE}/${name}`]: Buffer.from(bytes.replaceAll('float', 'bloat'), 'latin1') });
  expectSameAsWithoutCache(project);
  expectSameAsWithoutCache(project, '--cache-dir', 'a-file');
});

test('builds can share a cache at the same time', async () => {
  const project = installed();
  const build = (out) =>
    promisify(execFile)(process.execPath, [MAIN, 'build', 'shaders', '--out', out], { cwd: project.folder });
  await Promise.all(['a', 'b', 'c'].map(build));
  project.run('build', 'shaders', '--out', 'plain', '--no-cache');
  for (const out of ['a', 'b', 'c']) expect(project.snapshot(out)).toEqual(project.snapshot('plain'));
  expect(entriesOf(project)).toHaveLength(1);
});

test('nx rebuilds only the part of the large example that has changed', () => {
  const project = new Project({ '.gitignore': 'node_modules\nout\n.nx\n' }, 'mordant-nx-');
  cpSync(join(ROOT, 'examples/large-project'), project.folder, { recursive: true });
  mkdirSync(join(project.folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(MAIN, join(project.folder, 'node_modules/.bin/mordant'));
  for (const name of ['nx', '.bin/nx'])
    symlinkSync(join(ROOT, 'node_modules', name), join(project.folder, 'node_modules', name));
  const reused = () => {
    // Without the variables of the nx that may be running this test.
    const env = [
      '-i',
      `PATH=${process.env.PATH}`,
      `HOME=${project.folder}/out`,
      'NX_DAEMON=false',
      'NO_COLOR=1',
      'npm_config_update_notifier=false',
    ];
    const { status, stdout, stderr } = project.exec(
      'env',
      ...env,
      'npm',
      'run',
      'build',
      '--',
      '--output-style=static',
    );
    expect(status, stdout + stderr).toBe(0);
    return ['costumes', 'scenery'].filter((part) => new RegExp(`game-shaders:${part} .*cache`).test(stdout));
  };
  const edit = (file, from, to) => project.write({ [file]: project.read(file).replace(from, to) });
  expect(reused()).toEqual([]);
  edit('scenery/cobbles.ts', "'cobbles'", "'flagstones'");
  expect(reused()).toEqual(['costumes']);
  expect(project.read('out/scenery/msl/manifest.json')).toContain('flagstones');
  edit('shared/wetness.ts', '0.6', '0.5');
  expect(reused()).toEqual([]);
});

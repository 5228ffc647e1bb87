import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAIN, Project } from '../support/project.js';

const shader = (name, value) => `import { fullscreen, vec4 } from 'mordant';
import { level } from '../shared/level.js';
export default fullscreen('${name}', { fragment: () => vec4(${value}) });`;

function watching(files, ...args) {
  const project = new Project({ 'package.json': '{}', ...files });
  const watcher = project.start(MAIN, 'build', '--watch', '--no-cache', ...args);
  return {
    project,
    watcher,
    nextBuild: () => watcher.next(/Watching for changes/),
    code: (name) => project.read(`out/glsl-es/${name}.default.fragment.glsl`),
  };
}

const ARGUMENTS = ['shaders', '--out', 'out', '--target', 'glsl-es'];

test('it follows imports, new modules and saves by renaming, and a fault leaves the last bundle', async () => {
  const { project, nextBuild, code } = watching(
    { 'shaders/a.ts': shader('a', 'level'), 'shared/level.ts': 'export const level = 0.125;' },
    ...ARGUMENTS,
  );
  await nextBuild();
  expect(code('a')).toContain('0.125');

  for (const level of ['0.25', '0.375']) {
    project.write({ 'shared/level.tmp': `export const level = ${level};` });
    renameSync(join(project.folder, 'shared/level.tmp'), join(project.folder, 'shared/level.ts'));
    await nextBuild();
    expect(code('a')).toContain(level);
  }

  project.write({ 'shaders/a.ts': shader('a', 'levle') });
  expect(await nextBuild()).toContain('shaders/a.ts:3:');
  project.write({ 'shaders/a.ts': shader('a', 'process.exit(3)') });
  expect(await nextBuild()).toContain('stopped early (status 3)');
  expect(code('a')).toContain('0.375');

  project.write({ 'shaders/a.ts': shader('a', 'level') });
  await nextBuild();
  project.write({ 'shaders/b.ts': shader('b', 'level * 2') });
  await nextBuild();
  expect(code('b')).toContain('0.75');
});

test('it recovers when a missing import appears, and follows the config that names its inputs', async () => {
  const config = (target) => `export default { inputs: ['shaders'], out: 'out', targets: ['${target}'] };`;
  const { project, nextBuild } = watching({
    'shaders/a.ts': shader('a', 'level').replace('../shared/', '../'),
    'mordant.config.ts': config('spirv'),
  });
  expect(await nextBuild()).toContain('Could not resolve');
  project.write({ 'level.ts': 'export const level = 1;' });
  expect(await nextBuild()).toContain('Wrote spirv');
  project.write({ 'mordant.config.ts': config('msl') });
  expect(await nextBuild()).toContain('Wrote msl');
});

test('a module that never ends gives way to the next save, and does not outlive the command', async () => {
  const endless = 'console.log("stuck"); for (;;); export const level = 0;';
  const { project, watcher, nextBuild, code } = watching(
    { 'shaders/a.ts': shader('a', 'level'), 'shared/level.ts': endless },
    ...ARGUMENTS,
  );
  await watcher.next(/stuck/);
  project.write({ 'shared/level.ts': 'export const level = 0.125;' });
  expect(await nextBuild()).not.toContain('error');
  expect(code('a')).toContain('0.125');

  project.write({ 'shared/level.ts': endless });
  await watcher.next(/stuck/);
  // The build shares the command's output, which stays open for as long as either runs.
  await watcher.stop();
});

test('with nothing to build it does not wait', () => {
  expect(new Project().run('build', '--watch', '--out', 'out')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Name some files'),
  });
});

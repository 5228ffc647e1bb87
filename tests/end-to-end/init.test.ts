import { expect, test } from 'vitest';
import { Project } from '../support/project.js';

test('it writes a project whose shader builds, and whose package has what its scripts need', () => {
  const project = new Project();
  expect(project.run('init', 'game')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('  npm install\n'),
  });
  const { dependencies, devDependencies } = JSON.parse(project.read('game/package.json'));
  expect(Object.keys({ ...dependencies, ...devDependencies })).toEqual(['mordant', 'typescript', 'vite']);
  expect(project.run('build', '--config', 'game/mordant.config.ts', '--no-cache').stdout).toContain('to game/bundles');
});

test('it overwrites nothing, and says what it kept', () => {
  const mine = { 'package.json': '{ "name": "mine" }', 'src/main.ts': '// mine', '.gitignore': '' };
  const project = new Project(mine);
  const { stdout } = project.run('init');
  expect(stdout.match(/^Kept.*/gm)).toEqual([
    'Kept your package.json',
    'Kept your .gitignore',
    'Kept your src/main.ts',
  ]);
  expect(stdout).toContain('npm install --save-dev');
  const written = project.snapshot('.');
  expect(written).toMatchObject(mine);
  expect(project.run('init').stdout).not.toContain('Wrote');
  expect(project.snapshot('.')).toEqual(written);
});

test('every command has help with an example of it', () => {
  const project = new Project();
  const commands = project
    .run('--help')
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})(?!help)\w+/gm);
  expect(commands).toEqual(['build', 'report', 'cross', 'render', 'bake', 'preview', 'declare', 'assets', 'init']);
  for (const command of commands)
    expect(project.run(command, '--help').stdout).toContain(`Example:\n  mordant ${command} `);
});

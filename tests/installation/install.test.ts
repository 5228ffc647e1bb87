import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';

function succeed(project, command, ...args) {
  const { status, stdout, stderr } = project.exec(command, ...args);
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** The working tree as a repository of its own, with nothing built or installed. */
function freshRepository() {
  const repository = new Project({}, 'mordant-repository-');
  const files = succeed(repository, 'git', '-C', ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter(Boolean);
  for (const file of files) cpSync(join(ROOT, file), join(repository.folder, file));
  succeed(repository, 'git', 'init', '-q');
  succeed(repository, 'git', 'add', '-A');
  succeed(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '-qm',
    'Snapshot',
  );
  return repository;
}

const API = `import { compile } from 'mordant/compiler';
import { pack } from 'mordant/runtime';
import dress from './dress.js';
const { bundles } = await compile(dress, { targets: ['wgsl'] });
console.log(pack(bundles.wgsl!.manifest, 'dress').byteLength);`;

function expectToWork(specifier, typescriptVersions) {
  const compilerOptions = {
    strict: true,
    module: 'NodeNext',
    target: 'ES2023',
    types: [],
    outDir: 'js',
    rootDir: '.',
    declaration: true,
  };
  const project = new Project(
    {
      'package.json': '{ "private": true, "type": "module" }',
      'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts', 'out'] }),
      'dress.ts': example('dress.ts'),
      'steps.ts': example('steps.ts'),
      'api.ts': API,
    },
    'mordant-user-',
  );
  succeed(
    project,
    'npm',
    'install',
    specifier,
    ...typescriptVersions.map((version, index) => `tsc${index}@npm:typescript@${version}`),
  );
  expect(succeed(project, 'npx', '--no', 'mordant', 'build', 'dress.ts', 'steps.ts', '--out', 'out')).toContain(
    'proved: shine adds no samples',
  );
  expect(Object.keys(project.snapshot('out'))).toHaveLength(30);
  typescriptVersions.forEach((_, index) => succeed(project, process.execPath, `node_modules/tsc${index}/bin/tsc`));
  expect(Number(succeed(project, process.execPath, 'js/api.js'))).toBeGreaterThan(0);
}

test('the tarball from `npm pack` installs, type-checks under TypeScript 5.9, 6 and 7, and builds', () => {
  const packed = new Project({}, 'mordant-tarball-');
  const [{ filename }] = JSON.parse(succeed(packed, 'npm', 'pack', '--json', ROOT));
  expectToWork(join(packed.folder, filename), ['5.9', '6', '7']);
});

test('a git URL installs, type-checks and builds', () => {
  expectToWork(`git+${pathToFileURL(freshRepository().folder).href}`, ['6']);
});

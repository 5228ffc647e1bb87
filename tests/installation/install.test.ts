import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { addressIn, expectSoon, near, pixelsOf } from '../support/pages.js';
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
  expect(Object.keys(project.snapshot('out'))).toHaveLength(33);
  typescriptVersions.forEach((_, index) => succeed(project, process.execPath, `node_modules/tsc${index}/bin/tsc`));
  expect(Number(succeed(project, process.execPath, 'js/api.js'))).toBeGreaterThan(0);
}

function tarball() {
  const packed = new Project({}, 'mordant-tarball-');
  const [{ filename }] = JSON.parse(succeed(packed, 'npm', 'pack', '--json', ROOT));
  return join(packed.folder, filename);
}

test('the tarball from `npm pack` installs, type-checks under TypeScript 5.9, 6 and 7, and builds', () => {
  expectToWork(tarball(), ['5.9', '6', '7']);
});

test('from an empty folder, `init` and Vite give a page with the pixels of `render`, on both back ends', async () => {
  const project = new Project({}, 'mordant-starter-');
  succeed(project, 'npm', 'install', '--prefix', '.', tarball());
  const [, ...advised] = /npm install .*/.exec(succeed(project, 'npx', '--no', 'mordant', 'init'))[0].split(' ');
  succeed(project, 'npm', ...advised);
  succeed(project, 'npx', '--no', 'tsc');
  succeed(project, 'npx', '--no', 'vite', 'build');
  const values = '{ "pbr": { "color": "#b3122e", "roughness": 0.35 } }';
  succeed(
    project,
    'npx',
    '--no',
    '--',
    'mordant',
    'render',
    'src/satin.ts',
    '--params',
    values,
    '--out',
    'expected.png',
  );
  const expected = await pixelsOf(join(project.folder, 'expected.png'));
  const points = [
    [256, 256],
    [180, 170],
    [340, 340],
    [256, 45],
    [460, 256],
  ];

  const address = await addressIn(
    project.start('node_modules/vite/bin/vite.js', 'preview', '--host', '127.0.0.1', '--port', '0'),
  );
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  for (const [query, title] of [
    ['', 'Satin on WebGPU'],
    ['?webgl2', 'Satin on WebGL2'],
  ]) {
    await page.goto(address + query);
    await expectSoon(() => page.title()).toBe(title);
    await expectSoon(async () => points.map(await pixelsOf(await page.locator('canvas').screenshot()))).toEqual(
      points.map((point) => near(expected(point), 4)),
    );
  }
});

test('a git URL installs, type-checks and builds', () => {
  expectToWork(`git+${pathToFileURL(freshRepository().folder).href}`, ['6']);
});

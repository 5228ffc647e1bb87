import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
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

/** Plain Node has no loader. The library's operators were rewritten when it was built, but those of `dress.ts` were not. */
const API = `import { material } from 'mordant';
import { compile } from 'mordant/compiler';
import { dye, pbr } from 'mordant/materials';
import { pack } from 'mordant/runtime';
import dress from './dress.js';
const { bundles } = await compile(material('coat', { base: pbr(), effects: [dye()] }), { targets: ['wgsl'] });
const [{ code, fix }] = (await compile(dress, { targets: ['wgsl'] })).report.diagnostics;
console.log(JSON.stringify({ bytes: pack(bundles.wgsl!.manifest, 'coat').byteLength, code, fix }));`;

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
  const { bytes, ...fault } = JSON.parse(succeed(project, process.execPath, 'js/api.js'));
  expect(bytes).toBeGreaterThan(0);
  expect(fault).toEqual({ code: 'javascript-operator', fix: expect.stringContaining("Mordant's loader") });
}

let packed, tarball;
beforeAll(() => {
  packed = mkdtempSync(join(tmpdir(), 'mordant-tarball-'));
  const [{ filename }] = JSON.parse(execFileSync('npm', ['pack', '--json', ROOT], { cwd: packed, encoding: 'utf8' }));
  tarball = join(packed, filename);
}, 300_000);
afterAll(() => rmSync(packed, { recursive: true }));

test('the tarball from `npm pack` installs, type-checks under TypeScript 5.9, 6 and 7, and builds', () => {
  expectToWork(tarball, ['5.9', '6', '7']);
});

const QUICKLY = ['--prefer-offline', '--no-audit', '--no-fund'];

/** Installs `game`, and then again from its lock file on a machine that has nothing else of the first. */
function buildElsewhere(machine) {
  succeed(machine, 'npm', 'install', '--prefix', 'game', ...QUICKLY);
  const copy = new Project({}, 'mordant-copy-');
  cpSync(join(machine.folder, 'game'), copy.folder, {
    recursive: true,
    filter: (path) => basename(path) !== 'node_modules',
  });
  rmSync(machine.folder, { recursive: true });
  // npm would find a missing tarball in its cache.
  for (const file of ['package.json', 'package-lock.json'])
    expect(new Set(copy.read(file).match(/(?<=")(?:file:|\.\.\/)[^"]*/g))).toEqual(
      new Set([`file:vendor/${basename(tarball)}`]),
    );
  succeed(copy, 'npm', 'ci', ...QUICKLY);
  succeed(copy, 'npm', 'run', 'build');
  return copy;
}

test('`init` from a local install gives a project that can be copied', () => {
  const machine = new Project({ 'game/package.json': '{ "type": "commonjs" }' }, 'mordant-local-');
  cpSync(tarball, join(machine.folder, 'download.tgz'));
  succeed(machine, 'sh', '-c', 'cd game && npm install ../download.tgz && npx --no mordant init');
  expect(buildElsewhere(machine).read('dist/index.html')).toContain('<canvas');
});

test('`init` from a global install or through npx gives a page with the pixels of `render`, on both back ends', async () => {
  const machine = new Project({}, 'mordant-global-');
  succeed(machine, 'npm', 'install', '--global', '--prefix', 'global', tarball);
  succeed(machine, 'sh', '-c', 'mkdir game && cd game && ../global/bin/mordant init');
  succeed(machine, 'npx', '--yes', `file:${tarball}`, 'init', 'named');
  expect(machine.snapshot('named')).toEqual(machine.snapshot('game'));
  const project = buildElsewhere(machine);
  succeed(project, 'npx', '--no', '--', 'mordant', 'render', 'src/satin.ts', '--out', 'expected.png');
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

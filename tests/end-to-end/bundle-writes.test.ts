/** A bundle is the old one or the new one, whole, however its build ends. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { watch } from 'chokidar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { faultArguments, FULL_DISK, runWithFault } from '../support/file-faults.js';
import { example, Project } from '../support/project.js';

const shaders = (names, level) => `import { fullscreen, vec4 } from 'mordant';
export default [...'${names}'].map((name) => fullscreen(name, { fragment: () => vec4(${level}) }));`;

const build = (file, out = 'out') => ['build', file, '--out', out, '--target', 'wgsl', '--no-cache'];

/** The new bundle changes a file, keeps one, adds some and lacks some. Both have a file of the user's. */
function built(...options) {
  const project = new Project({ 'old.ts': shaders('ab', 1), 'new.ts': shaders('ac', 2) });
  for (const name of ['old', 'new']) {
    project.write({ [`${name}/wgsl/mine/notes.txt`]: 'mine' });
    expect(project.run(...build(`${name}.ts`, name), ...options).status).toBe(0);
  }
  const path = (name) => join(project.folder, name);
  function reset() {
    rmSync(path('out'), { recursive: true, force: true });
    cpSync(path('old'), path('out'), { recursive: true });
  }
  reset();
  const visible = () =>
    Object.fromEntries(Object.entries(project.snapshot('out')).filter(([name]) => !name.includes('.mordant-')));
  function rebuild() {
    utimesSync(path('out/.mordant-writing'), 0, 0);
    expect(project.run(...build('new.ts')).status).toBe(0);
    return project.snapshot('out');
  }
  return { project, path, reset, visible, rebuild, old: project.snapshot('old'), fresh: project.snapshot('new') };
}

const signalIf = (condition, signal) => `if (${condition}) process.kill(process.pid, '${signal}')`;

const IMMOVABLE =
  "if (/swap|rename/.test(name) && args.some((path) => path.endsWith('wgsl') && !path.endsWith('.wgsl'))) fail('EBUSY')";

test('after a kill before each change to the disk, and the next build tidies up', () => {
  const { project, reset, visible, rebuild, old, fresh } = built();
  const [found, rebuilt] = [[], []];
  for (let call = 1; ; call++) {
    reset();
    if (runWithFault(project, { fault: signalIf(`calls === ${call}`, 'SIGKILL') }, ...build('new.ts')).status === 0)
      break;
    expect([old, fresh]).toContainEqual(visible());
    found.push(visible()['wgsl/manifest.json'] === old['wgsl/manifest.json'] ? 'old' : 'new');
    if (call % 8 === 0) rebuilt.push(rebuild());
  }
  expect(rebuilt).toEqual(rebuilt.map(() => fresh));
  expect(found.join(' ')).toMatch(/^(old ){8,}(new ?){8,}$/);
}, 300_000);

test('where folders are exchanged by renaming, the next build recovers from a kill between the renames', () => {
  const { project, visible, rebuild, fresh } = built();
  const fault = signalIf("name === 'renameSync' && /out.wgsl$/.test(args[1])", 'SIGKILL');
  runWithFault(project, { fault, isNative: false }, ...build('new.ts'));
  expect(visible()).toEqual({});
  expect(rebuild()).toEqual(fresh);
});

test.each([
  ['Ctrl-C', { fault: signalIf('calls === 9', 'SIGINT') }, 'fresh'],
  ['a full disk', { fault: FULL_DISK }, 'old'],
  [
    'a fault in the second target',
    { fault: "if (/swap|rename/.test(name) && args.some((path) => /out.wgsl$/.test(path))) fail('EIO')" },
    'old',
  ],
  ['renames in place of an exchange', { fault: '', isNative: false }, 'fresh'],
  ['copies in place of hard links', { fault: "if (name === 'linkSync') fail('EPERM')" }, 'fresh'],
  ['an update of a folder that cannot be moved', { fault: IMMOVABLE }, 'fresh'],
])('after %s, with nothing left over', (_, options, expected) => {
  const { project, path, ...bundles } = built('--target', 'msl');
  runWithFault(project, options, ...build('new.ts'), '--target', 'msl');
  expect(project.snapshot('out')).toEqual(bundles[expected]);
  expect(readdirSync(path('out'))).toEqual(['msl', 'wgsl']);
});

test('a folder that cannot be moved has no manifest that loads until it is whole, and the next build finishes it', () => {
  const { project, rebuild, fresh } = built();
  const fault = `${IMMOVABLE}; ${signalIf("name === 'renameSync' && /c.default.fragment/.test(args[1])", 'SIGKILL')}`;
  runWithFault(project, { fault }, ...build('new.ts'));
  expect(JSON.parse(project.read('out/wgsl/manifest.json')).formatVersion).toBe(0);
  expect(rebuild()).toEqual(fresh);
});

const pause = (milliseconds) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${milliseconds})`;

test('when two builds write at once, also through a link', async () => {
  const { project, path, old, fresh } = built();
  project.write({ 'both/wgsl/mine/notes.txt': 'mine' });
  mkdirSync(path('linked'));
  symlinkSync('../both/wgsl', path('linked/wgsl'));
  // Each change takes a while, so the two overlap unless one waits.
  const start = (file, out) =>
    once(
      spawn(process.execPath, [...faultArguments({ fault: pause(100) }), ...build(file, out)], { cwd: project.folder }),
      'close',
    );
  const ended = await Promise.all([start('old.ts', 'both'), start('new.ts', 'linked')]);
  expect(ended.map(([status]) => status)).toEqual([0, 0]);
  expect([old, fresh]).toContainEqual(project.snapshot('both'));
});

test('a slow build renews its lock, and one that has lost it stops', () => {
  const { project, visible, old } = built();
  const age = "Date.now() - fs.statSync('out/.mordant-writing').mtimeMs";
  const later = 'const now = Date.now; Date.now = () => now() + 60_000';
  const lost = `if (calls === 2) { ${later}; fs.utimesSync('out/.mordant-writing', 1, 1); }`;
  expect(runWithFault(project, { fault: lost }, ...build('new.ts')).stderr).toContain('another took over');
  expect(visible()).toEqual(old);
  const slow = `if (calls === 2) { ${later}; } if (name === 'swapSync') console.error(${age} < 30_000 ? 'renewed' : 'stale')`;
  expect(runWithFault(project, { fault: slow }, ...build('new.ts')).stderr).toMatch(/^(renewed\n)+$/);
});

test('the folder stays the same one, so a watcher of it hears of every build', async () => {
  const { project, path } = built();
  const [{ ino }, changed] = [statSync(path('out/wgsl')), new Set()];
  const watcher = watch(path('out/wgsl'), { ignoreInitial: true }).on('all', (_, file) => changed.add(file));
  onTestFinished(() => watcher.close());
  await once(watcher, 'ready');
  for (const [file, added] of [
    ['new.ts', 'c'],
    ['old.ts', 'b'],
    ['new.ts', 'c'],
  ]) {
    changed.clear();
    await project.start(...faultArguments({ fault: '' }), ...build(file)).next(/Wrote/);
    const expected = ['manifest.json', `${added}.default.fragment.wgsl`].map((name) => path(`out/wgsl/${name}`));
    await vi.waitFor(() => expect([...changed]).toEqual(expect.arrayContaining(expected)), { timeout: 30_000 });
    expect(statSync(path('out/wgsl')).ino).toBe(ino);
  }
});

test('a file that is put in the folder during the build is kept', () => {
  const { project, fresh } = built();
  const fault = "if (name === 'swapSync') fs.writeFileSync(`out/wgsl/${calls}.meta`, '')";
  expect(runWithFault(project, { fault }, ...build('new.ts')).status).toBe(0);
  const added = Object.keys(project.snapshot('out')).filter((name) => !(name in fresh));
  expect(added).toHaveLength(2);
});

test("a folder that has taken a stale file's name is kept", () => {
  const { project, path } = built();
  rmSync(path('out/wgsl/b.default.vertex.wgsl'));
  project.write({ 'out/wgsl/b.default.vertex.wgsl/mine.txt': 'mine' });
  expect(project.run(...build('new.ts')).status).toBe(0);
  expect(project.read('out/wgsl/b.default.vertex.wgsl/mine.txt')).toBe('mine');
});

test("a target's folder may be a link, and its unchanged files keep their dates", () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  const path = (name) => join(project.folder, name);
  for (const folder of ['out', 'game']) mkdirSync(path(folder));
  symlinkSync('../game', path('out/msl'));
  const run = () => project.run('build', 'dress.ts', '--out', 'out', '--target', 'msl');
  run();
  utimesSync(path('game/dress.default.vertex.metal'), 5, 5);
  project.write({ 'dress.ts': example('dress.ts').replace('0.001', '0.002') });
  expect(run().status).toBe(0);
  expect(project.read('game/dress.default.fragment.metal')).toContain('0.002');
  expect(statSync(path('game/dress.default.vertex.metal')).mtimeMs).toBe(5000);
  expect(lstatSync(path('out/msl')).isSymbolicLink()).toBe(true);
  expect(readdirSync(project.folder).filter((name) => name.startsWith('.'))).toEqual([]);
});

import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FULL_DISK, runWithFault } from '../support/file-faults.js';
import { example, MAIN, Project, ROOT } from '../support/project.js';

const IMPORTS = "import * as m from 'mordant';\nimport { f32, fn, vec2 } from 'mordant';\n";
const scaling = (name, factor = 2) =>
  `${IMPORTS}export const ${name} = fn('${name}', { params: { x: f32 }, returns: f32, body: ({ x }) => x * ${factor} });`;

describe('an include file', () => {
  test('has the signatures that the manual shows', () => {
    const { stdout, stderr } = new Project({ 'dye.ts': example('export/dye.ts') }).run(
      'export',
      'dye.ts',
      '--to',
      'hlsl',
    );
    const [, listing] = /```hlsl\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/export.md'), 'utf8'));
    expect(
      listing
        .trim()
        .split('\n')
        .filter((line) => !stdout.includes(line.replace(/;$/, ' {'))),
    ).toEqual([]);
    expect(stderr).toBe('');
  });

  test('keeps parameters and textures that the optimiser finds unused, and has a shared helper once', () => {
    const project = new Project({
      'a.ts': `${IMPORTS}import { hash } from 'mordant/materials';
const [b, a] = [m.texture2d('b'), m.texture2d('a')];
export const dead = fn('dead', { params: { uv: vec2, x: f32 }, returns: f32, body: ({ uv }) => vec2(b.sample(uv).x + a.fetch(m.ivec2(0)).x, 1).y });
const jitter = (by) => fn('jitter', { params: { cell: m.ivec2 }, returns: vec2, body: ({ cell }) => hash({ cell }) * by });
export const [fine, coarse] = [jitter(2), jitter(3)];`,
    });
    const { stdout } = project.run('export', 'a.ts', '--to', 'wgsl', '--prefix', 'my_');
    expect(stdout.match(/^fn .*/gm)).toEqual([
      expect.stringMatching(/^fn hash_[\da-f]{6}\(/),
      'fn my_coarse(cell: vec2i) -> vec2f {',
      'fn my_dead(uv: vec2f, x: f32, a: texture_2d<f32>, b: texture_2d<f32>, b_sampler: sampler) -> f32 {',
      'fn my_fine(cell: vec2i) -> vec2f {',
    ]);
    expect(stdout).not.toContain('textureSample');
  });

  test("refuses what it cannot hold, each at the author's line", () => {
    const project = new Project({
      'a.ts': `${IMPORTS}const one = (name, body) => fn(name, { params: { uv: vec2 }, returns: f32, body });
export const a = one('a', () => m.uniformBlock('Frame', { fields: { time: f32 } }).time + 1);
export const b = one('b', () => m.storageBuffer('heights', { element: f32 }).get(0));
export const c = one('c', ({ uv }) => m.depthTexture2d('shadow').sample(uv));
export const d = one('d', () => f32(m.texture2d('cloth').levels()));
export const e = one('e', () => (m.discard(), 1));
export const f = one('f', ({ uv }) => (uv.x > 0 ? 1 : 2));
export const g = [one('g', () => 1), one('g', () => 2)];`,
    });
    const { status, stdout, stderr } = project.run('export', 'a.ts', '--to', 'glsl', '--out', 'out');
    expect(
      [...stderr.matchAll(/^error\[(.+?)\]: (\S+ \S+ \S+ \S+).*\n {2}at a.ts:(\d+)/gm)].map(([, ...parts]) =>
        parts.join(' '),
      ),
    ).toEqual([
      'unsupported `a` reads the uniform 4',
      'unsupported `b` uses storage, but 5',
      'unsupported `c` reads the depth 6',
      'unsupported `d` needs the number 7',
      'unsupported `e` always discards, so 8',
      expect.stringMatching(/^javascript-test .* 9$/),
      'duplicate-name More than one function 3',
    ]);
    expect([status, stdout, existsSync(join(project.folder, 'out'))]).toEqual([1, '', false]);
  });

  test.each([
    [['build', 'a.ts', '--out', 'out'], 'only functions. `mordant export`'],
    [['export', 'plain.ts', '--to', 'hlsl'], 'It has `dyeColor`. A JavaScript function states no types.'],
    [['export', 'a.ts', 'more/a.ts', '--to', 'hlsl', '--out', 'a.hlsl'], 'Name a folder with --out.'],
    [['export', 'a.ts', 'more/a.ts', '--to', 'hlsl', '--out', 'out'], 'would both be written as a.hlsl'],
    [['export', 'a.ts', '--to', 'hlsl', '--out', 'a.wgsl'], 'a.wgsl is named for wgsl'],
    [['export', 'a.ts', '--to', 'hlsl', '--out', 'plain.ts'], 'it is not a folder'],
    [['export', 'a.ts', '--to', 'hlsl', '--out', 'mine.hlsl'], 'Mordant did not write it'],
    [['export', 'a.ts', '--to', 'hlsl', '--prefix', 'a b'], '--prefix must'],
    [['export', 'a.ts', '--to', 'hlsl', '--watch'], 'needs --out'],
    [['export', 'a.ts', '--to', 'unity'], 'Allowed choices'],
  ])('%j is a wrong call', (args, message) => {
    const project = new Project({
      'a.ts': scaling('a'),
      'more/a.ts': scaling('b'),
      'plain.ts': "export { dyeColor } from 'mordant/materials';",
      'mine.hlsl': '// mine',
    });
    const before = project.snapshot('.');
    expect(project.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(project.snapshot('.')).toEqual(before);
  });
});

describe('an output folder', () => {
  const EXPORT = ['export', 'src', '--to', 'hlsl', '--out', 'out'];

  function exported() {
    const project = new Project({ 'src/a.ts': scaling('a'), 'src/b.ts': scaling('b'), 'src/c.ts': scaling('c') });
    expect(project.run(...EXPORT).stdout).toBe('Wrote a.hlsl, b.hlsl, c.hlsl to out\n');
    const path = (name) => join(project.folder, name);
    return { project, path, names: () => Object.keys(project.snapshot('out')).toSorted() };
  }

  test("loses what is no longer exported, and keeps others' files and what other modules export", () => {
    const { project, path, names } = exported();
    const theirs = { 'out/a.hlsl.meta': 'guid', 'out/b.hlsl.meta': 'guid', 'out/mine.hlsl': 'mine' };
    project.write({ ...theirs, 'src/a.ts': scaling('a', 7), 'src/b.ts': 'export const b = 1;', 'd.ts': scaling('d') });
    // Version control has changed the line ends.
    for (const name of ['out/a.hlsl', 'out/b.hlsl'])
      project.write({ [name]: project.read(name).replaceAll('\n', '\r\n') });
    const date = statSync(path('out/c.hlsl')).mtimeMs;
    expect(project.run('export', 'd.ts', ...EXPORT.slice(2)).stdout).toBe('Wrote d.hlsl to out\n');
    expect(project.run(...EXPORT).stdout).toBe(
      'Removed b.hlsl, which nothing exports any more.\nWrote a.hlsl to out\n',
    );
    expect(project.read('out/a.hlsl')).toContain('7.0f');
    expect(statSync(path('out/c.hlsl')).mtimeMs).toBe(date);
    rmSync(path('src/c.ts'));
    project.run(...EXPORT);
    expect(names()).toEqual(['.mordant-hlsl.json', 'a.hlsl', 'a.hlsl.meta', 'b.hlsl.meta', 'd.hlsl', 'mine.hlsl']);
  });

  test("does not replace one module's file with that of another of the same name", () => {
    const { project } = exported();
    project.write({ 'more/a.ts': scaling('other') });
    const { status, stderr } = project.run(...EXPORT.with(1, 'more'));
    expect([status, stderr]).toEqual([2, expect.stringContaining('it was exported from src/a.ts')]);
  });

  test('never loses an edit, nor a file that no export lists', () => {
    const { project, path } = exported();
    project.write({ 'out/a.hlsl': '// edited', 'out/b.hlsl': '// edited' });
    rmSync(path('src/b.ts'));
    const { status, stderr } = project.run(...EXPORT);
    expect(status).toBe(0);
    expect(stderr).toMatch(/b.hlsl is no longer exported, but it has been edited[^]*a.hlsl has been edited. It stays/);
    const before = project.snapshot('out');
    expect([before['a.hlsl'], before['b.hlsl']]).toEqual(['// edited', '// edited']);

    project.write({ 'src/a.ts': scaling('a', 7), 'src/c.ts': scaling('c', 7) });
    expect(project.run(...EXPORT)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('edited since it was exported'),
    });
    project.write({ 'src/a.ts': scaling('a'), 'src/b.ts': scaling('b') });
    expect(project.run(...EXPORT)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no earlier export lists it'),
    });
    expect(project.snapshot('out')).toEqual(before);

    project.write({ 'out/.mordant-hlsl.json': before['.mordant-hlsl.json'].replace('"c.hlsl"', '"../src/c.ts"') });
    expect(project.run(...EXPORT)).toMatchObject({ status: 2, stderr: expect.stringContaining('is damaged') });
  });

  test('is as it was after a failed write, and a kill leaves files that the next export knows', () => {
    const { project, path } = exported();
    const before = project.snapshot('out');
    project.write({ 'src/a.ts': scaling('a', 7), 'src/c.ts': scaling('c', 7), 'src/d.ts': scaling('d') });
    rmSync(path('src/b.ts'));
    const placing = (file) => `/swap|rename/.test(name) && args[1].endsWith('${file}')`;
    for (const fault of [FULL_DISK, `if (${placing('d.hlsl')}) fail('EIO')`]) {
      expect(runWithFault(project, { fault }, ...EXPORT).status).toBe(2);
      expect(project.snapshot('out')).toEqual(before);
    }
    runWithFault(project, { fault: `if (${placing('c.hlsl')}) process.kill(process.pid, 'SIGKILL')` }, ...EXPORT);
    expect([project.read('out/a.hlsl').includes('7.0f'), project.read('out/c.hlsl')]).toEqual([true, before['c.hlsl']]);
    // The next run would otherwise wait until the lock is stale.
    rmSync(path('out/.mordant-writing'), { recursive: true });
    project.write({ 'src/a.ts': scaling('a', 9) });
    expect(project.run(...EXPORT).stdout).toBe('Wrote a.hlsl, c.hlsl, d.hlsl to out\n');
    project.run(...EXPORT.slice(0, -1), 'new');
    expect(project.snapshot('out')).toEqual(project.snapshot('new'));
  });

  test('follows the modules with --watch, and a fault leaves the last export', async () => {
    const project = new Project({ 'package.json': '{}', 'src/a.ts': scaling('a') });
    const watcher = project.start(MAIN, ...EXPORT, '--watch');
    const next = (files = {}) => (project.write(files), watcher.next(/Watching for changes/));
    await next();
    expect(await next({ 'src/a.ts': scaling('a', 'nothing') })).toContain('src/a.ts:3:');
    expect(project.read('out/a.hlsl')).toContain('2.0f');
    await next({ 'src/a.ts': scaling('a', 7) });
    expect(project.read('out/a.hlsl')).toContain('7.0f');
    expect(await next({ 'src/b.ts': scaling('b') })).toContain('Wrote b.hlsl');
  });
});

import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

const [LOCK, MAIN] = ['mordant.lock.json', join(ROOT, 'dist/cli/src/main.js')];

const coat = (masks, { name = 'coat', more = '' } = {}) => `import { material } from 'mordant';
import { glow, unlit } from 'mordant/materials';
const effects = ${JSON.stringify(masks)}.map((name) => glow({ name }));
export default material('${name}', { base: unlit(), effects, ${more} });`;

const packageWith = (masks) => new Project({ 'package.json': '{}', 'shaders/coat.ts': coat(masks) });
const build = (project, ...options) =>
  project.run('build', 'shaders', '--out', 'out', '--target', 'glsl-es', ...options);
const PACK = 'assets pack shaders/coat.ts shaders --out packed --fill a=0 --fill b=1'.split(' ');
const RENDER = 'render shaders/coat.ts --out a.png --size 1'.split(' ');
const MOVED = { status: 1, stderr: expect.stringContaining('`b` would move from masks0.g to masks0.r') };
const spell = (masks) => masks.map(({ name, texture, channel }) => `${name} ${texture}.${channel}`).join(', ');

function mapAfter(project, masks, options) {
  project.write({ 'shaders/coat.ts': coat(masks, options) });
  const { status, stderr } = build(project);
  expect(status, stderr).toBe(0);
  return spell(JSON.parse(project.read('out/glsl-es/manifest.json')).shaders[0].masks);
}

test('a build records the map, and keeps to it through reordering, additions and removals', () => {
  const project = packageWith(['a', 'b', 'c']);
  expect(build(project).stdout).toMatch(/masks0: a in r, b in g, c in b\n[^]*Recorded new masks in mordant.lock.json/);
  expect(JSON.parse(project.read(LOCK))).toEqual({
    formatVersion: 1,
    masks: { coat: { a: 'masks0.r', b: 'masks0.g', c: 'masks0.b' } },
  });
  expect(mapAfter(project, ['d', 'c', 'b', 'a'])).toBe('a masks0.r, b masks0.g, c masks0.b, d masks0.a');
  expect(mapAfter(project, ['e', 'c'])).toBe('c masks0.b, e masks1.r');
  expect(project.read('out/glsl-es/coat.default.fragment.glsl')).toMatch(/masks1Texel\.x[^]*masks0Texel\.z/);
  expect(mapAfter(project, ['b'])).toBe('b masks0.g');
  expect(build(project).stdout).not.toContain('Recorded');
});

test('the lock follows the package, not the folder that a build starts in or that a module lies in', () => {
  const project = packageWith(['a', 'b']);
  build(project);
  project.write({ 'moved/deep/coat.ts': coat(['b']) });
  const { stdout } = new Project().run('report', join(project.folder, 'moved/deep/coat.ts'), '--json');
  expect(spell(JSON.parse(stdout).shaders[0].masks)).toBe('b masks0.g');
  expect(
    spell(JSON.parse(project.run('report', 'moved', '--json', '--lock', 'other.json').stdout).shaders[0].masks),
  ).toBe('b masks0.r');
});

test('a package that is split off below the lock keeps it, and its new materials get one of their own', () => {
  const project = packageWith(['a', 'b']);
  build(project);
  rmSync(join(project.folder, 'out'), { recursive: true });
  project.write({ 'shaders/package.json': '{}', 'shaders/hat.ts': coat(['z'], { name: 'hat' }) });
  expect(mapAfter(project, ['c', 'b'])).toBe('b masks0.g, c masks0.b');
  const recorded = (file) => Object.keys(JSON.parse(project.read(file)).masks);
  expect([recorded(LOCK), recorded(`shaders/${LOCK}`)]).toEqual([['coat'], ['hat']]);
});

describe('the bundle that a build would replace', () => {
  function painted() {
    const project = packageWith(['a', 'b']);
    build(project);
    return project;
  }

  test.each([
    ['the lock is deleted', ['b', 'a'], 'coat', '`b` would move from masks0.g to masks0.r'],
    ['the lock is deleted', ['c', 'b'], 'coat', '`c` would take masks0.r, where `a` is painted'],
    ['the lock is deleted and a material renamed', ['b', 'a'], 'cloak', 'if it is `coat` renamed: `b` would move'],
  ])('keeps masks from moving when %s: %s', (_, masks, name, message) => {
    const project = painted();
    rmSync(join(project.folder, LOCK));
    project.write({ 'shaders/coat.ts': coat(masks, { name }) });
    const before = project.snapshot('.');
    const { status, stderr } = build(project, '--no-cache');
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(project.snapshot('.')).toEqual(before);

    const [, entry] = /put `(.*?)` under/.exec(stderr);
    project.write({ [LOCK]: `{ "formatVersion": 1, "masks": { ${entry} } }` });
    expect(mapAfter(project, masks, { name })).toContain('b masks0.g');
  });

  test('does not object where nothing moves, to another material, or once it is deleted', () => {
    const project = painted();
    rmSync(join(project.folder, LOCK));
    expect(mapAfter(project, ['a', 'b', 'c'], { name: 'cloak' })).toBe('a masks0.r, b masks0.g, c masks0.b');
    expect(mapAfter(project, ['x', 'y'], { name: 'hat' })).toBe('x masks0.r, y masks0.g');
    for (const name of ['out', LOCK]) rmSync(join(project.folder, name), { recursive: true });
    expect(mapAfter(project, ['y', 'x'], { name: 'hat' })).toBe('y masks0.r, x masks0.g');
  });

  test('counts for any target, and for every command if the config names its folder', () => {
    const project = painted();
    rmSync(join(project.folder, LOCK));
    project.write({ 'shaders/coat.ts': coat(['b', 'a']) });
    expect(project.run('build', 'shaders', '--out', 'out', '--target', 'msl')).toMatchObject(MOVED);
    project.write({ 'mordant.config.ts': "export default { out: 'out' };" });
    for (const command of [PACK, RENDER]) expect(project.run(...command)).toMatchObject(MOVED);
  });
});

test('a packed texture keeps its masks from moving when there is no lock and no bundle', () => {
  const project = packageWith(['a', 'b']);
  expect(project.run(...PACK).status).toBe(0);
  rmSync(join(project.folder, LOCK));
  project.write({ 'shaders/coat.ts': coat(['b', 'a']) });
  const before = project.snapshot('.');
  expect(project.run(...PACK).stderr).toContain('painted for packed/masks0.png: `b` would move');
  expect(project.snapshot('.')).toEqual(before);
});

describe('with no bundle', () => {
  const RECORDED = '{ "formatVersion": 1, "masks": { "coat": { "a": "masks0.r", "b": "masks0.g" } } }';
  const withLock = (files) => new Project({ 'package.json': '{}', [LOCK]: RECORDED, ...files });
  const HOST = "import { draw } from './game.js'; draw('coat');";

  test('every command notices a renamed material by the entry that it leaves, and both fixes work', () => {
    const project = withLock({ 'shaders/coat.ts': coat(['b', 'a'], { name: 'cloak' }), 'host.ts': HOST });
    const before = project.snapshot('.');
    for (const command of [['build', 'shaders', '--out', 'out'], ['report', 'shaders'], PACK, RENDER])
      expect(project.run(...command).stderr).toMatch(/if it is `coat` renamed: `b` would move[^]*Rename the entry/);
    expect(project.snapshot('.')).toEqual(before);
    project.write({ [LOCK]: RECORDED.replace('"coat"', '"cloak": {}, "coat"') });
    expect(mapAfter(project, ['b', 'a'], { name: 'cloak' })).toBe('b masks0.r, a masks0.g');
    rmSync(join(project.folder, 'out'), { recursive: true });
    project.write({ [LOCK]: RECORDED.replace('coat', 'cloak') });
    expect(mapAfter(project, ['b', 'a'], { name: 'cloak' })).toBe('a masks0.r, b masks0.g');
  });

  test('a renamed material whose masks stay keeps the channels that it had reserved', () => {
    const project = withLock({});
    expect(mapAfter(project, ['a'], { name: 'cloak' })).toBe('a masks0.r');
    expect(mapAfter(project, ['a', 'c'], { name: 'cloak' })).toBe('a masks0.r, c masks0.b');
  });

  const made = (name) => `import { costume } from '../costume.js'; export default costume(${name}, ['b', 'a']);`;

  test.each([
    ['directly', coat(['a', 'b']), 0],
    ['through a function', made("'coat'"), 0],
    ['under a computed name', made('`co${ending}`'), 0],
    ['only in a comment', `// ${made("'coat'")}`, 1],
  ])('a material that another module declares %s is told from one that has gone', (_, other, status) => {
    const project = withLock({
      'costume.ts': `import { material } from 'mordant'; import { glow, unlit } from 'mordant/materials';
export const costume = (id, masks) => material(id, { base: unlit(), effects: masks.map((name) => glow({ name })) });`,
      'shaders/hat.ts': made("'hat'"),
      'others/coat.ts': other,
    });
    expect(build(project).status).toBe(status);
  });
});

test("a module keeps to its own config's lock in any run", () => {
  const project = packageWith(['b', 'a']);
  project.write({
    'shaders/mordant.config.ts': "export default { lock: 'paint.json' };",
    'shaders/paint.json': '{ "formatVersion": 1, "masks": { "coat": { "a": "masks0.r", "b": "masks0.g" } } }',
    'app/all.ts': "export { default } from '../shaders/coat.js';",
  });
  for (const input of ['.', 'app'])
    expect(project.run('report', input, '--target', 'msl', '--locked').stdout).toContain('masks0: a in r, b in g');
});

test("it is an error if a module's own config would lose the lock that the run's config names", () => {
  const project = packageWith(['a']);
  project.write({
    'mordant.config.ts': "export default { lock: 'paint.json' };",
    'shaders/mordant.config.ts': 'export default {};',
  });
  expect(project.run('report', '.').stderr).toContain('disagrees with mordant.config.ts about `lock`');
});

test('a build whose bundle is refused records nothing', () => {
  const project = packageWith(['a']);
  project.write({ 'out/glsl-es/index.ts': 'mine' });
  expect([build(project).status, existsSync(join(project.folder, LOCK))]).toEqual([2, false]);
});

test('a material keeps its lock when another package exports it', () => {
  const project = packageWith(['a', 'b']);
  build(project);
  project.write({
    'shaders/coat.ts': coat(['b', 'a']),
    'app/package.json': '{}',
    'app/all.ts': "export { default } from '../shaders/coat.js';",
  });
  expect(project.run('build', 'app', '--out', 'app/out', '--locked').stdout).toContain('masks0: a in r, b in g');
});

test('`render` keeps to it too', async () => {
  const project = packageWith(['a', 'b']);
  build(project);
  project.write({ 'shaders/coat.ts': coat(['b']) });
  await sharp({ create: { width: 1, height: 1, channels: 3, background: '#00ff00' } }).toFile(
    join(project.folder, 'mask.png'),
  );
  const params = '{"unlit":{"color":"#000"},"b":{"color":"#00f"}}';
  project.run(
    'render',
    'shaders/coat.ts',
    '--out',
    'a.png',
    '--size',
    '1',
    '--texture',
    'masks0=mask.png',
    '--params',
    params,
  );
  expect([...(await sharp(join(project.folder, 'a.png')).raw().toBuffer())]).toEqual([0, 0, 255, 255]);
});

test('--locked fails instead of changing it, and a report or a failed build never writes it', () => {
  const project = packageWith(['a']);
  expect(build(project, '--locked')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--locked forbids: a in masks0.r.\n {2}at shaders\/coat.ts:4/),
  });
  project.run('report', 'shaders');
  project.write({ 'shaders/coat.ts': coat(['a'], { more: 'budget: { textures: 0 }' }) });
  expect(build(project).status).toBe(1);
  expect([LOCK, 'out'].filter((name) => existsSync(join(project.folder, name)))).toEqual([]);

  mapAfter(project, ['a', 'b']);
  const before = [project.read(LOCK), project.snapshot('out')];
  project.write({ 'shaders/coat.ts': coat(['c', 'a']) });
  expect([build(project, '--locked').status, project.run('report', 'shaders', '--locked').status]).toEqual([1, 1]);
  expect([project.read(LOCK), project.snapshot('out')]).toEqual(before);
  project.write({ 'shaders/coat.ts': coat(['b']) });
  expect(build(project, '--locked').status).toBe(0);
});

test('a pin chooses a free channel, but cannot move a mask or take the channel of another', () => {
  const project = packageWith([]);
  const pin = (name, channel) => ({ more: `masks: { ${name}: { texture: 0, channel: '${channel}' } }` });
  expect(mapAfter(project, ['a', 'b'], pin('b', 'r'))).toBe('b masks0.r, a masks0.g');
  expect(mapAfter(project, ['a', 'b'])).toBe('b masks0.r, a masks0.g');
  for (const [name, channel, clash] of [
    ['a', 'b', '`a` in masks0.g'],
    ['c', 'r', '`b` in masks0.r'],
  ]) {
    project.write({ 'shaders/coat.ts': coat(['a', 'c'], pin(name, channel)) });
    expect(build(project)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`the lock file has ${clash}.\n  at shaders/coat.ts:4`),
    });
  }
});

test("builds that run side by side lose none of each other's masks", async () => {
  const names = ['a', 'b', 'c', '__proto__'];
  const project = new Project({
    'package.json': '{}',
    ...Object.fromEntries(names.map((name) => [`${name}.ts`, coat([name], { name })])),
  });
  const run = (name) =>
    promisify(execFile)(process.execPath, [MAIN, 'build', `${name}.ts`, '--out', name, '--target', 'spirv'], {
      cwd: project.folder,
    });
  await Promise.all(names.map(run));
  expect(Object.keys(JSON.parse(project.read(LOCK)).masks)).toEqual(names.toSorted());
});

describe('a lock file as users save it', () => {
  const GOOD = '{\n  "formatVersion": 1,\n  "masks": { "coat": { "a": "masks1.b" } }\n}\n';

  test('may have a byte-order mark and CRLF, and is left alone', () => {
    const [project, saved] = [packageWith([]), `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`];
    project.write({ [LOCK]: saved });
    expect([mapAfter(project, ['a']), project.read(LOCK)]).toEqual(['a masks1.b', saved]);
  });

  test.each([
    ['is not JSON in UTF-8', `<<<<<<< HEAD\n${GOOD}`],
    ['is not JSON in UTF-8', ''],
    ['is not JSON in UTF-8', Buffer.from(`\uFEFF${GOOD}`, 'utf16le')],
    ['has `a` twice', GOOD.replace('"a"', '"a": "masks0.r", "a"')],
    ['has `coat` twice', GOOD.replace('"coat"', '"coat": {}, "coat"')],
    ['has no `formatVersion`', '[]'],
    ['has format 2', GOOD.replace('1', '2')],
    ['puts `a` of `coat` in "masks1.x"', GOOD.replace('1.b', '1.x')],
    ['puts both `b` and `a` of `coat` in masks1.b', GOOD.replace('"a"', '"b": "masks1.b", "a"')],
  ])('is refused and kept if it %s', (message, content) => {
    const project = packageWith(['a', 'new']);
    project.write({ [LOCK]: content });
    const before = project.snapshot('.');
    expect(build(project, '--no-cache')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`The lock file ${LOCK} ${message}`),
    });
    expect(project.snapshot('.')).toEqual(before);
  });
});

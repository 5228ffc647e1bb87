/** No command loses a file, and none leaves half of its output. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { example, MAIN, Project } from '../support/project.js';

const REFUSED = { status: 2, stderr: expect.stringContaining('would be overwritten') };

const grey = (level) =>
  sharp({ create: { width: 2, height: 2, channels: 3, background: { r: level, g: level, b: level } } })
    .png()
    .toBuffer();

/** Sources whose every output depends on `level`. */
async function sourcesAt(level) {
  const document = new Document();
  const position = document.createAccessor().setType('VEC3').setBuffer(document.createBuffer());
  position.setArray(new Float32Array([0, 0, 0, level, 0, 0, 0, 1, 0]));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', position));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  return {
    'model.glb': await new NodeIO().writeBinary(document),
    'paint/hem.png': await grey(level),
    'a.frag': `#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(${level}); }`,
    'a.hlsl': `float f${level}(float x) { return x; }`,
    'flat.ts': `import { bake, fullscreen, vec4 } from 'mordant';
export const flat = fullscreen('flat${level}', { fragment: () => vec4(${level / 255}) });
export const baked = bake('baked', { width: 1, format: 'rgba8unorm', texel: () => vec4(${level / 255}) });`,
    'coat.ts': `import { material } from 'mordant'; import { glow, unlit } from 'mordant/materials';
export default material('coat', { base: unlit(), effects: [glow({ name: 'hem' })] });`,
  };
}

test.each([
  ['render flat.ts --shader flatLEVEL --size 1 --out o/a.png', 'o/a.png'],
  ['bake flat.ts --out o/a.png', 'o/a.png'],
  ['bake flat.ts --out o/a.ktx2', 'o/a.ktx2'],
  ['cross a.frag --to glsl-es --out o/a.glsl', 'o/a.glsl'],
  ['cross a.frag --to spirv --out o/a.spv', 'o/a.spv'],
  ['declare a.hlsl --out o/a.ts', 'o/a.ts'],
  ['report flat.ts --target msl --html o/a.html', 'o/a.html'],
  ['assets pack coat.ts paint --out o', 'o/masks0.png'],
  ['assets optimize model.glb --out o/a.gltf', 'o/a.bin'],
  ['assets optimize model.glb --out o/a.glb', 'o/a.glb'],
])("`%s` replaces its own %s, and nobody else's", async (command, output) => {
  const project = new Project({ ...(await sourcesAt(1)), [output]: await grey(9) });
  const run = (level) =>
    project.run(...command.replace('LEVEL', level).split(' '), ...(command.startsWith('report') ? ['--no-cache'] : []));
  const before = project.snapshot('.');
  expect(run(1)).toMatchObject(REFUSED);
  expect(project.snapshot('.')).toEqual(before);

  project.write({ [output]: '' });
  expect(run(1).status).toBe(0);
  const first = project.snapshot('o');
  project.write(await sourcesAt(200));
  expect(run(200).status).toBe(0);
  expect(project.snapshot('o')[output.slice(2)]).not.toBe(first[output.slice(2)]);
  expect(readdirSync(join(project.folder, 'o')).filter((name) => name.startsWith('.'))).toEqual([]);
});

test('code that has been edited is kept, and other line ends are no edit', async () => {
  const project = new Project(await sourcesAt(1));
  const convert = () => project.run('cross', 'a.frag', '--to', 'ts', '--out', 'a.ts');
  convert();
  project.write({ 'a.ts': project.read('a.ts').replaceAll('\n', '\r\n') });
  expect(convert().status).toBe(0);
  project.write({ 'a.ts': `// Mine now.\n${project.read('a.ts')}` });
  expect(convert()).toMatchObject(REFUSED);
});

test('a picture of our own is kept while it is an input, by any path', async () => {
  const source = `import { fullscreen, texture2d } from 'mordant';
export default fullscreen('copy', { fragment: ({ uv }) => texture2d('c').sample(uv).mul(0.5) });`;
  const project = new Project({ 'copy.ts': source });
  const render = (...args) => project.run('render', 'copy.ts', '--size', '1', '--out', 'art/c.png', ...args);
  expect(render().status).toBe(0);
  symlinkSync('art', join(project.folder, 'tex'));
  expect(render('--texture', 'c=tex/c.png')).toMatchObject({ status: 2, stderr: expect.stringContaining('an input') });
});

/** Runs a command with one of Node's file functions replaced, where `real` is the original and `calls` counts from 1. */
function withFaulty(project, name, body, ...args) {
  project.write({
    'fault.cjs': `const fs = require('node:fs'), real = fs.${name}; let calls = 0;
fs.${name} = (...args) => { calls++; ${body}; return real(...args); };`,
  });
  return project.exec(process.execPath, '--require', './fault.cjs', MAIN, ...args);
}

const FULL_DISK = `if (String(args[0]).includes('.mordant-')) { real(args[0], 'half'); throw new Error('ENOSPC'); }`;

test('a full disk leaves the last picture whole, and no texture is packed if its lock cannot be written', async () => {
  const project = new Project(await sourcesAt(1));
  const bake = ['bake', 'flat.ts', '--out', 'o/a.png'];
  project.run(...bake);
  project.write(await sourcesAt(200));
  const before = project.snapshot('o');
  expect(withFaulty(project, 'writeFileSync', FULL_DISK, ...bake).stderr).toContain('ENOSPC');
  const lockFails = `if (String(args[1]).includes('formatVersion')) throw new Error('EACCES')`;
  const pack = ['assets', 'pack', 'coat.ts', 'paint', '--out', 'o'];
  expect(withFaulty(project, 'writeFileSync', lockFails, ...pack).stderr).toContain('EACCES');
  expect(project.snapshot('o')).toEqual(before);
});

describe('a bundle is the old one or the new one', () => {
  const many = (level) => `import { fullscreen, vec4 } from 'mordant';
export default Array.from({ length: 20 + ${level} }, (_, i) => fullscreen('s' + i, { fragment: () => vec4(${level}) }));`;
  const build = (file, out = 'out') => ['build', file, '--out', out, '--target', 'glsl-es', '--no-cache'];

  function built() {
    const project = new Project({ 'old.ts': many(2), 'new.ts': many(1) });
    project.run(...build('old.ts'));
    project.run(...build('new.ts', 'expected'));
    return { project, old: project.snapshot('out'), fresh: project.snapshot('expected') };
  }

  test.each([
    ['Ctrl-C', 'writeFileSync', "if (calls === 9) process.kill(process.pid, 'SIGINT')", 'fresh'],
    ['a full disk', 'writeFileSync', FULL_DISK, 'old'],
    ['a failed rename', 'renameSync', "if (calls === 2) throw new Error('EBUSY')", 'old'],
  ])('after %s, with nothing left over', (_, name, body, expected) => {
    const { project, ...bundles } = built();
    withFaulty(project, name, body, ...build('new.ts'));
    expect(project.snapshot('out')).toEqual(bundles[expected]);
    expect(readdirSync(join(project.folder, 'out'))).toEqual(['glsl-es']);
  });

  test.each([
    ['writeFileSync', 9, true],
    ['renameSync', 2, false],
  ])('after a kill in %s, and the next build tidies up', (name, call, isThere) => {
    const { project, old, fresh } = built();
    project.write({ 'out/glsl-es/mine/notes.txt': 'mine' });
    withFaulty(project, name, `if (calls === ${call}) process.kill(process.pid, 'SIGKILL')`, ...build('new.ts'));
    const mine = { 'glsl-es/mine/notes.txt': 'mine' };
    const visible = Object.entries(project.snapshot('out')).filter(([path]) => !path.startsWith('.'));
    expect(Object.fromEntries(visible)).toEqual(isThere ? { ...old, ...mine } : {});
    utimesSync(join(project.folder, 'out/.mordant-writing'), 0, 0);
    expect(project.run(...build('new.ts')).status).toBe(0);
    expect(project.snapshot('out')).toEqual({ ...fresh, ...mine });
  });

  test('when two builds write at once', async () => {
    const { project, old, fresh } = built();
    // Each write takes a while, so the two overlap unless one waits.
    project.write({
      'slow.cjs': `const fs = require('node:fs'), real = fs.writeFileSync;
fs.writeFileSync = (...args) => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20), real(...args));`,
    });
    const start = (file) =>
      once(
        spawn(process.execPath, ['-r', './slow.cjs', MAIN, ...build(file, 'both')], { cwd: project.folder }),
        'close',
      );
    expect((await Promise.all(['old.ts', 'new.ts'].map(start))).map(([status]) => status)).toEqual([0, 0]);
    expect([old, fresh]).toContainEqual(project.snapshot('both'));
  });
});

test("a target's folder may be a link, and its unchanged files keep their dates", () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  const path = (name) => join(project.folder, name);
  for (const folder of ['out', 'game']) mkdirSync(path(folder));
  symlinkSync('../game', path('out/msl'));
  const build = () => project.run('build', 'dress.ts', '--out', 'out', '--target', 'msl');
  build();
  utimesSync(path('game/dress.default.vertex.metal'), 5, 5);
  project.write({ 'dress.ts': example('dress.ts').replace('0.001', '0.002') });
  expect(build().status).toBe(0);
  expect(readFileSync(path('game/dress.default.fragment.metal'), 'utf8')).toContain('0.002');
  expect(statSync(path('game/dress.default.vertex.metal')).mtimeMs).toBe(5000);
  expect([lstatSync(path('out/msl')).isSymbolicLink(), existsSync(path('.mordant-old-game'))]).toEqual([true, false]);
});

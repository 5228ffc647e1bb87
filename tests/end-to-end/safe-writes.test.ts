/** No command loses a file, and none leaves half of its output. */

import { existsSync, linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { FULL_DISK, runWithFault } from '../support/file-faults.js';
import { MAIN, Project } from '../support/project.js';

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

test('a full disk leaves the last picture whole, and no texture is packed if its lock cannot be written', async () => {
  const project = new Project(await sourcesAt(1));
  const bake = ['bake', 'flat.ts', '--out', 'o/a.png'];
  project.run(...bake);
  project.write(await sourcesAt(200));
  const before = project.snapshot('o');
  expect(runWithFault(project, { fault: FULL_DISK }, ...bake).stderr).toContain('ENOSPC');
  const fault = `if (String(args[1]).includes('formatVersion')) fail('EACCES')`;
  const pack = ['assets', 'pack', 'coat.ts', 'paint', '--out', 'o'];
  expect(runWithFault(project, { fault }, ...pack).stderr).toContain('EACCES');
  expect(project.snapshot('o')).toEqual(before);
});

test('a limit on the size of files, which cuts a write short, leaves the last picture whole', () => {
  const source = `import { fract, fullscreen, vec4 } from 'mordant';
export default fullscreen('noise', { fragment: ({ uv }) => vec4(fract(uv.mul(uv.y).mul(9173.7)), 0, 1) });`;
  const project = new Project({ 'noise.ts': source });
  const render = ['render', 'noise.ts', '--out', 'o/a.png', '--size'];
  expect(project.run(...render, '1').status).toBe(0);
  const before = project.snapshot('o');
  const { stderr } = project.exec(
    'sh',
    '-c',
    'ulimit -f 32; exec "$@"',
    'sh',
    process.execPath,
    MAIN,
    ...render,
    '256',
  );
  expect(stderr).toContain('Cannot write in o, so nothing has changed (EFBIG');
  expect(project.snapshot('o')).toEqual(before);
});

test.each([
  ['', true],
  [' without an atomic exchange', false],
])(
  'if the last file cannot take its place%s, the lock file and the other files are taken back',
  async (_, isNative) => {
    const source = (names) => `import { material } from 'mordant'; import { glow, unlit } from 'mordant/materials';
export default material('coat', { base: unlit(), effects: [...'${names}'].map((name) => glow({ name })) });`;
    const project = new Project({ 'coat.ts': source('a'), 'paint/a.png': await grey(1) });
    const pack = ['assets', 'pack', 'coat.ts', 'paint', '--out', 'o'];
    expect(project.run(...pack).status).toBe(0);
    project.write({ 'coat.ts': source('abcde') });
    const before = project.snapshot('.');
    const fills = [...'bcde'].flatMap((name) => ['--fill', `${name}=1`]);
    const fault = "if (name === 'renameSync' && args[1].endsWith('masks1.png')) fail('EPERM')";
    expect(runWithFault(project, { fault, isNative }, ...pack, ...fills).stderr).toContain(
      'nothing has changed (EPERM',
    );
    expect(project.snapshot('.')).toEqual(before);
  },
);

test('a link to a file that is not there yet stays a link, and a hard link to an input is refused', async () => {
  const project = new Project(await sourcesAt(1));
  const path = (name) => join(project.folder, name);
  symlinkSync('second.png', path('first.png'));
  symlinkSync('far/a.png', path('second.png'));
  expect(project.run('bake', 'flat.ts', '--out', 'first.png').status).toBe(0);
  expect([lstatSync(path('second.png')).isSymbolicLink(), existsSync(path('far/a.png'))]).toEqual([true, true]);
  linkSync(path('a.frag'), path('twin.glsl'));
  expect(project.run('cross', 'a.frag', '--to', 'glsl-es', '--out', 'twin.glsl').stderr).toContain('it is an input');
});

test('an unmarked file is replaced only by the same with its mark, and the refusal says what to do', async () => {
  const project = new Project(await sourcesAt(1));
  const convert = ['cross', 'a.frag', '--to', 'glsl-es'];
  const unmarked = project.run(...convert).stdout;
  project.write({ 'same.glsl': unmarked, 'other.glsl': unmarked.replace('1.0', '2.0') });
  expect(project.run(...convert, '--out', 'same.glsl').status).toBe(0);
  expect(project.run(...convert, '--out', 'other.glsl').stderr).toMatch(
    /other.glsl would be overwritten.*0\.1\.0.*delete/,
  );
});

test('a page with our title and no seal is replaced, and a sealed one that has been edited is kept', async () => {
  const project = new Project(await sourcesAt(1));
  const report = () => project.run('report', 'flat.ts', '--target', 'msl', '--html', 'a.html');
  report();
  const edited = project.read('a.html').replace('<h1', '<p>More</p><h1');
  project.write({ 'a.html': edited });
  expect(report()).toMatchObject(REFUSED);
  project.write({ 'a.html': edited.replace(/<!-- Written by.*\n/, '') });
  expect(report().status).toBe(0);
});

test('a file beside our model is kept once it has been changed', async () => {
  const project = new Project(await sourcesAt(1));
  const optimize = () => project.run('assets', 'optimize', 'model.glb', '--out', 'o/a.gltf');
  expect(optimize().status).toBe(0);
  project.write({ 'o/a.bin': 'by hand' });
  expect(optimize()).toMatchObject(REFUSED);
});

test.each(['a.gltf', 'a.glb'])('our own %s is valid, and is kept once it has been edited', async (name) => {
  const project = new Project(await sourcesAt(1));
  const optimize = () => project.run('assets', 'optimize', 'model.glb', '--out', name);
  expect(optimize().status).toBe(0);
  const path = join(project.folder, name);
  expect((await new NodeIO().read(path)).getRoot().listAccessors()[0].getElement(1, [])).toEqual([1, 0, 0]);
  const edited = Buffer.from(readFileSync(path, 'latin1').replace(/("mode": ?)4/, '$11'), 'latin1');
  project.write({ [name]: edited });
  expect(optimize()).toMatchObject(REFUSED);
  expect(readFileSync(path)).toEqual(edited);
});

test('other line ends are no edit of a glTF', async () => {
  const project = new Project(await sourcesAt(1));
  const optimize = () => project.run('assets', 'optimize', 'model.glb', '--out', 'a.gltf');
  expect(optimize().status).toBe(0);
  project.write({ ...(await sourcesAt(2)), 'a.gltf': project.read('a.gltf').replaceAll('\n', '\r\n') });
  expect(optimize().status).toBe(0);
});

test('a bundle whose manifest a merge has spoilt is kept, and the refusal says to delete it whole', async () => {
  const project = new Project(await sourcesAt(1));
  const build = () => project.run('build', 'coat.ts', '--target', 'wgsl', '--out', 'o');
  expect(build().status).toBe(0);
  project.write({ 'o/wgsl/manifest.json': `<<<<<<< HEAD\n${project.read('o/wgsl/manifest.json')}` });
  expect(build()).toMatchObject({ status: 2, stderr: expect.stringMatching(/lost or damaged.*delete o.wgsl\./) });
});

test('code of our own is kept while it is included', async () => {
  const project = new Project(await sourcesAt(1));
  const convert = () => project.run('cross', 'a.frag', '--to', 'glsl-es', '--out', 'a.glsl');
  project.write({ 'a.glsl': '', 'a.frag': project.read('a.frag').replace('\n', '\n#include "a.glsl"\n') });
  expect(convert().stderr).toContain('it is an input');
});

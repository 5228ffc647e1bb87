import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ktx from 'ktx-parse';
import { halfBitsToFloat } from '@mordant/format';
import sharp from 'sharp';
import { HalfFloatType, LinearSRGBColorSpace, SRGBColorSpace, UnsignedByteType } from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

const BAKES = `import { bake, f32, fullscreen, param, texture2d, vec4 } from 'mordant';
const photo = texture2d('photo', { colorSpace: 'srgb' });
export const tinted = bake('tinted', {
  width: 2, height: 1, format: 'rgba8unorm-srgb', params: { tint: param.color([1, 1, 1]) },
  texel: ({ params, read }) => read(photo).mul(vec4(params.tint, 1)),
});
export const cube = bake('cube', {
  dimension: 'cube', width: 2, mipmaps: 'computed', texel: ({ layer, level }) => vec4(f32(layer), f32(level), -300, 1),
});
export const shown = fullscreen('shown', { fragment: ({ uv }) => tinted.texture.sample(uv) });`;

const PHOTO = [10, 120, 250, 0, 200, 100, 50, 255];

async function start() {
  const photo = await sharp(Uint8Array.from(PHOTO), { raw: { width: 2, height: 1, channels: 4 } })
    .png()
    .toBuffer();
  const project = new Project({ 'bakes.ts': BAKES, 'photo.png': photo });
  const path = (name) => join(project.folder, name);
  return { project, path, bake: (...args) => project.run('bake', 'bakes.ts', ...args) };
}

const texelsOf = async (file) => [...(await sharp(file).raw().toBuffer())];

test('a bake is written as PNG and as KTX2, in its colour space', async () => {
  const { path, bake } = await start();
  const inputs = ['--shader', 'tinted', '--texture', 'photo=photo.png', '--params', '{"tint":[1,0,1]}'];
  const expected = [10, 0, 250, 0, 200, 0, 50, 255];
  expect(bake(...inputs, '--out', 'out/a.png')).toEqual({ status: 0, stdout: 'Wrote out/a.png\n', stderr: '' });
  expect(await texelsOf(path('out/a.png'))).toEqual(expected);
  bake(...inputs, '--out', 'out/a.ktx2');
  const { vkFormat, levels } = ktx.read(readFileSync(path('out/a.ktx2')));
  expect([vkFormat, levels.length, [...levels[0].levelData]]).toEqual([ktx.VK_FORMAT_R8G8B8A8_SRGB, 2, expected]);
  expect(readdirSync(path('out'))).toEqual(['a.ktx2', 'a.png']);
});

test('a bake may use what the smallest profiles lack, since it runs on the CPU', async () => {
  const project = new Project({
    'a.ts': `import { bake, texture2d } from 'mordant';
const map = texture2d('map');
export const reds = bake('reds', { width: 1, format: 'rgba8unorm', texel: ({ uv }) => map.gather(uv) });`,
  });
  expect(project.run('bake', 'a.ts', '--out', 'a.png')).toMatchObject({ status: 0, stderr: '' });
  expect(await texelsOf(join(project.folder, 'a.png'))).toEqual([255, 255, 255, 255]);
});

test('a cube keeps its faces, its computed levels and its half floats', async () => {
  const { path, bake } = await start();
  bake('--shader', 'cube', '--out', 'cube.ktx2');
  const { faceCount, typeSize, levels } = ktx.read(readFileSync(path('cube.ktx2')));
  const smallest = [...new Uint16Array(Uint8Array.from(levels[1].levelData).buffer)].map(halfBitsToFloat);
  expect([faceCount, typeSize, smallest]).toEqual([6, 2, [0, 1, 2, 3, 4, 5].flatMap((face) => [face, 1, -300, 1])]);
});

test.each([
  ['tinted', { colorSpace: SRGBColorSpace, type: UnsignedByteType }, [8, 4]],
  ['cube', { colorSpace: LinearSRGBColorSpace, type: HalfFloatType }, [192, 48]],
])(
  "the KTX2 file of %s keeps the specification's layout, and three.js reads its format",
  async (name, format, sizes) => {
    const { path, bake } = await start();
    bake('--shader', name, '--out', 'a.ktx2');
    const file = readFileSync(path('a.ktx2'));
    const [descriptorAt, descriptorLength, keysAt, keysLength] = [48, 52, 56, 60].map((at) => file.readUInt32LE(at));
    expect([descriptorAt, descriptorLength, file.readUInt32LE(descriptorAt)]).toEqual([80 + 2 * 24, 92, 92]);
    expect(keysAt).toBe(descriptorAt + descriptorLength);
    // Levels lie from the smallest up, each at a multiple of the texel's size and of 4.
    const texelBytes = 4 * file.readUInt32LE(16);
    const smallestAt = Math.ceil((keysAt + keysLength) / texelBytes) * texelBytes;
    const index = Array.from({ length: 6 }, (_, field) => Number(file.readBigUInt64LE(80 + 8 * field)));
    expect(index).toEqual([smallestAt + sizes[1], sizes[0], sizes[0], smallestAt, sizes[1], sizes[1]]);
    expect(file.length).toBe(smallestAt + sizes[0] + sizes[1]);
    const loader = Object.assign(new KTX2Loader(), { workerConfig: {} });
    const texture = await new Promise((resolve, reject) => loader.parse(Uint8Array.from(file).buffer, resolve, reject));
    expect({ colorSpace: texture.colorSpace, type: texture.type }).toEqual(format);
  },
);

test('a wrong call writes nothing, and no input is overwritten under another name', async () => {
  const { project, path, bake } = await start();
  linkSync(path('photo.png'), path('alias.png'));
  const before = project.snapshot('.');
  for (const [args, message] of [
    ['--shader tinted --texture photo=photo.png --out alias.png', 'it is an input'],
    ['--shader tinted --texture foto=photo.png --out new.png', 'photo'],
    ['--shader tinted --params {"tint":3} --out alias.png', 'tint must be'],
    ['--shader cube --out new.png', 'A PNG cannot hold the layers or half floats or computed mipmaps of cube'],
    ['--out new.ktx2', 'The choices are: cube, tinted.'],
    ['--out new.jpg', '.png or .ktx2'],
  ])
    expect(bake(...args.split(' '))).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(project.snapshot('.')).toEqual(before);
});

test('`render` first runs the bakes that a shader reads', async () => {
  const { project, path } = await start();
  project.run(...'render bakes.ts --shader shown --texture photo=photo.png --size 2x1 --out shown.png'.split(' '));
  expect((await texelsOf(path('shown.png'))).slice(4)).toEqual([147, 32, 8, 255]);
});

const PRIVATE = `import { bake, f32, fullscreen, lookupTable, material, vec3, vec4 } from 'mordant';
import { pbr } from 'mordant/materials';
const table = (name, body) => lookupTable(name, { inputs: { x: { size: 2 } }, returns: f32, body });
const fifth = table('fifth', ({ x }) => x.div(5));
const unused = table('unused', ({ x }) => x);
const paint = bake('paint', { width: 1, format: 'rgba8unorm', texel: () => vec4(vec3(fifth.lookup({ x: 1 })), 1) });
export const wall = fullscreen('wall', { fragment: ({ uv }) => (unused.lookup({ x: uv.x }), paint.texture.sample(uv)) });
export const cheek = material('cheek', { base: pbr({ skin: true }) });`;

test('a bake is built with its reader, from the cache too, unless its sample is dead', () => {
  const project = new Project({ 'package.json': '{}', 'wall.ts': PRIVATE });
  for (const out of ['cold', 'warm']) {
    expect(project.run('build', 'wall.ts', '--out', out, '--target', 'wgsl').status).toBe(0);
    const { shaders } = JSON.parse(project.read(`${out}/wgsl/manifest.json`));
    expect(shaders.map(({ name }) => name).toSorted()).toEqual(['cheek', 'fifth', 'paint', 'skinTable', 'wall']);
  }
});

test.each(['render wall.ts --shader wall --size 1', 'bake wall.ts --shader paint'])(
  '`%s` runs bakes that are not exported, and those that they read',
  async (command) => {
    const project = new Project({ 'wall.ts': PRIVATE });
    expect(project.run(...command.split(' '), '--out', 'a.png').stdout).toBe('Wrote a.png\n');
    expect(await texelsOf(join(project.folder, 'a.png'))).toEqual([51, 51, 51, 255]);
  },
);

test.each([
  ["const first = made('twin', () => vec4(0)), second = made('twin', () => vec4(1));", 'written to the same files'],
  [
    "const first = made('hen', ({ read }) => read(second.texture)), second = made('egg', ({ read }) => read(first.texture));",
    'depends on its own result',
  ],
])('bakes that no host could tell apart, or put in order, fail the build: %#', (declarations, message) => {
  const source = `import { bake, fullscreen, vec4 } from 'mordant';
const made = (name, texel) => bake(name, { width: 1, texel });
${declarations}
export default [first, second].map(({ texture }, index) => fullscreen('reader' + index, { fragment: ({ uv }) => texture.sample(uv) }));`;
  const result = new Project({ 'both.ts': source }).run('build', 'both.ts', '--out', 'out');
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('a table that reads a value of the pixel fails the build at that line, by name', () => {
  const source = `import { effect, f32, lookupTable, material } from 'mordant';
import { pbr } from 'mordant/materials';
const rim = effect('rim', { apply({ surface, view }) {
  const body = ({ rough }) => rough.mul(view.z);
  surface.alpha = lookupTable('rimTable', { inputs: { rough: {} }, returns: f32, body }).lookup({ rough: 1 });
} });
export default material('coat', { base: pbr(), effects: [rim] });`;
  const { status, stderr } = new Project({ 'coat.ts': source }).run('build', 'coat.ts', '--out', 'out');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/Table `rimTable` reads `view` from[^]*coat\.ts:4:/)]);
});

test('the make-up example builds a kernel and a pass, and its report shows what baking saves', () => {
  const project = new Project({ 'makeup.ts': example('makeup.ts') });
  const { stdout } = project.run('build', 'makeup.ts', '--out', 'out');
  expect(stdout).toContain('makeup is baked: 1 sample of it stands for 14');
  for (const target of ['msl', 'glsl-es', 'wgsl', 'spirv']) {
    const { bake, variants } = JSON.parse(project.read(`out/${target}/manifest.json`)).shaders.at(-1);
    const [{ passes, kernels }] = variants;
    expect([bake.format, passes.length, kernels.length]).toEqual(['rgba8unorm-srgb', 1, 1]);
  }
});

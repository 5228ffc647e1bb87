import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ktx from 'ktx-parse';
import { halfBitsToFloat } from 'mordant/runtime';
import sharp from 'sharp';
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

test('a cube keeps its faces, its computed levels and its half floats', async () => {
  const { path, bake } = await start();
  bake('--shader', 'cube', '--out', 'cube.ktx2');
  const { faceCount, typeSize, levels } = ktx.read(readFileSync(path('cube.ktx2')));
  const smallest = [...new Uint16Array(Uint8Array.from(levels[1].levelData).buffer)].map(halfBitsToFloat);
  expect([faceCount, typeSize, smallest]).toEqual([6, 2, [0, 1, 2, 3, 4, 5].flatMap((face) => [face, 1, -300, 1])]);
});

test('a wrong call writes nothing, and no input is overwritten under another name', async () => {
  const { project, path, bake } = await start();
  linkSync(path('photo.png'), path('alias.png'));
  const before = project.snapshot('.');
  for (const [args, message] of [
    ['--shader tinted --texture photo=photo.png --out alias.png', 'is one of the inputs'],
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

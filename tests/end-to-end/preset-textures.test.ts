import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Project } from '../support/project.js';

const png = (r, g, b) =>
  sharp({ create: { width: 2, height: 2, channels: 3, background: { r, g, b } } })
    .png()
    .toBuffer();

const gown = (textures) => `import { material, texture2d } from 'mordant';
import { defaultEngine, unlit } from 'mordant/materials';
export default material('gown', { engine: defaultEngine({ output: 'linear' }),
  base: unlit({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }),
  presets: { festival: { $textures: ${JSON.stringify(textures)} } } });`;

const FILES = {
  'shaders/gown.ts': gown({ baseColor: 'art/red.png' }),
  'shaders/art/red.png': await png(200, 0, 0),
  'season/green.png': await png(0, 200, 0),
  'season/spring.json': '\uFEFF{\r\n"$textures": { "baseColor": ".\\\\green.png" }\r\n}',
  'blue.png': await png(0, 0, 200),
};

test("`render` reads a preset's images from its own folder, and each later source replaces them", async () => {
  const project = new Project(FILES);
  async function colorWith(...args) {
    expect(
      project.run('render', 'shaders/gown.ts', '--size', '3', '--out', 'a.png', '--preset', 'festival', ...args).stderr,
    ).toBe('');
    return [...(await sharp(join(project.folder, 'a.png')).raw().toBuffer()).subarray(16, 19)];
  }
  expect(await colorWith()).toEqual([200, 0, 0]);
  expect(await colorWith('--params', 'season/spring.json')).toEqual([0, 200, 0]);
  expect(await colorWith('--params', 'season/spring.json', '--texture', 'baseColor=blue.png')).toEqual([0, 0, 200]);
});

test('a build refuses a preset that names a texture which the material lacks', () => {
  const { status, stderr } = new Project({ 'gown.ts': gown({ baseColour: 'a.png' }) }).run(
    'build',
    'gown.ts',
    '--out',
    'out',
  );
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/Preset `festival`: .* no texture `baseColour`[^]*`baseColor`/),
  ]);
});

test('`report --presets` finds a wrong name, a wrong path and a missing file, each at its line', () => {
  const project = new Project({
    ...FILES,
    'season/name.json': '{\n"$textures": {\n"albedo": "green.png" } }',
    'season/path.json': '{\n"$textures": { "baseColor": [] } }',
    'season/where.json': '{ "$textures": { "baseColor": "red.png" } }',
  });
  const report = JSON.parse(project.run('report', 'shaders/gown.ts', '--presets', 'season', '--json').stdout);
  expect(report.presets.map(({ ok }) => ok)).toEqual([false, false, true, false]);
  expect(report.diagnostics.map(({ message, position }) => [position.line, message])).toEqual([
    [3, 'The material reads no texture `albedo`.'],
    [2, '$textures.baseColor must be a path or a list of paths, but is [].'],
    [1, 'There is no file season/red.png.'],
  ]);
});

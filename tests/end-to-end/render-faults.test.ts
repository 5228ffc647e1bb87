import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fullscreen, material, vec4 } from 'mordant';
import { render } from 'mordant/compiler';
import { unlit } from 'mordant/materials';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { Project } from '../support/project.js';

const FLAT = `import { material } from 'mordant';
import { unlit } from 'mordant/materials';
export default material('flat', { base: unlit() });`;

const CORNERS = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
const INDICES = [0, 1, 2, 0, 2, 3];
const QUAD = { attributes: { position: CORNERS }, indices: INDICES };

const bytesOf = (project, name) => sharp(join(project.folder, name)).raw().toBuffer();

describe('a mesh', () => {
  const flat = material('flat', { base: unlit() });
  const draw = (mesh, shader = flat) => render(shader, { width: 8, mesh, instrumented: true }).pixels;

  test("in the runtime's form is drawn from a scene", async () => {
    const project = new Project({ 'flat.ts': FLAT, 'scene.ts': `export default ${JSON.stringify({ mesh: QUAD })};` });
    expect(project.run('render', 'flat.ts', '--scene', 'scene.ts', '--size', '2', '--out', 'a.png').status).toBe(0);
    expect([...(await bytesOf(project, 'a.png'))]).toEqual(Array(16).fill(255));
  });

  test('gives one picture with indices and without, and with or without a count', () => {
    const position = INDICES.flatMap((index) => CORNERS.slice(3 * index, 3 * index + 3));
    expect(draw({ attributes: { position } })).toEqual(draw(QUAD));
    expect(draw({ attributes: { position }, vertexCount: 6 })).toEqual(draw(QUAD));
    const half = draw({ ...QUAD, vertexCount: 3 });
    expect([half[4 * (8 * 6 + 6) + 3], half[4 * (8 + 1) + 3]]).toEqual([1, 0]);
  });

  test('is ignored by a shader that covers the screen', () => {
    const white = fullscreen('white', { fragment: () => vec4(1) });
    expect(new Set(draw({ attributes: QUAD.attributes }, white))).toEqual(new Set([1]));
  });

  test.each([
    [{ position: CORNERS }, 'There is no mesh field position.'],
    [{ attributes: QUAD.attributes, index: INDICES }, 'There is no mesh field index.'],
    [{ attributes: { positions: CORNERS } }, 'The mesh lacks the attribute position.'],
    [
      {
        attributes: {
          position: [
            [0, 0, 0],
            [1, 0, 0],
            [0, 1, 0],
          ],
        },
      },
      'position must be one flat list',
    ],
    [{ attributes: { position: { array: CORNERS } } }, 'position must be one flat list'],
    [{ ...QUAD, attributes: { position: CORNERS.slice(1) } }, 'for each vertex'],
    [{ ...QUAD, attributes: { position: CORNERS.with(4, NaN) } }, "Number 4 of the mesh's position is NaN."],
    [{ attributes: QUAD.attributes }, "The mesh's 4 vertices do not make whole triangles."],
    [{ ...QUAD, indices: [1, 2, 4] }, 'whole numbers from 0 to 3'],
    [{ ...QUAD, indices: [0, 1, -1] }, 'whole numbers from 0 to 3'],
    [{ ...QUAD, indices: [0, 1, 1.5] }, 'whole numbers from 0 to 3'],
    [{ ...QUAD, indices: [] }, 'The mesh has no triangles.'],
    [{ ...QUAD, vertexCount: 9 }, 'vertexCount is 9, but it has only 6'],
    [{ ...QUAD, instanceCount: 1.5 }, 'instanceCount must be a whole number'],
  ])('%j is refused', (mesh, message) => {
    expect(() => draw(mesh)).toThrow(message);
  });
});

describe('values that a file would hide', () => {
  const SOURCE = `import { bake, fullscreen, postChain, postPass, sqrt, vec4 } from 'mordant';
const root = ({ uv }) => vec4(sqrt(uv.x.add(uv.y).neg().add(1.3)), 0, 0, 1);
export const picture = fullscreen('picture', { fragment: root });
export const chain = postChain('chain', { build: () => postPass('root', { fragment: root }) });
export const bytes = bake('bytes', { width: 4, format: 'rgba8unorm', texel: root });
export const reader = fullscreen('reader', { fragment: ({ uv }) => bytes.texture.sample(uv) });
export const bright = bake('bright', { dimension: 'cube', width: 2, texel: ({ direction }) => vec4(direction().y.mul(1e5), 0, 0, 1) });`;
  const NAN = 'gives NaN in 3 of 16 pixels. The first is at (3, 2), from the top left.';

  test.each([
    [['render', '--shader', 'picture', '--size', '4'], 'a.png', `\`picture\` ${NAN}`],
    [['render', '--shader', 'chain', '--size', '4'], 'a.png', `\`chain\` ${NAN}`],
    [['render', '--shader', 'reader', '--size', '4'], 'a.png', '`reader` gives NaN in'],
    [['bake', '--shader', 'bytes'], 'a.png', `\`bytes\` ${NAN}`],
    [['bake', '--shader', 'bright'], 'a.ktx2', 'half float holds in 8 of 24 pixels. The first is at (0, 0) of layer 2'],
  ])('fail %j, which writes nothing', ([command, ...options], out, message) => {
    const project = new Project({ 'root.ts': SOURCE });
    const { status, stderr } = project.run(command, 'root.ts', '--out', out, ...options);
    expect([status, stderr, existsSync(join(project.folder, out))]).toEqual([
      1,
      expect.stringContaining(message),
      false,
    ]);
  });
});

test('a misspelt surface field fails the picture, as it does the build', () => {
  const project = new Project({
    'lamp.ts': `import { base, material, vec3 } from 'mordant';
import { defaultEngine } from 'mordant/materials';
const glowing = base('glowing', { surface: () => ({ emisive: vec3(1) }), direct: () => vec3(0) });
export default material('lamp', { engine: defaultEngine(), base: glowing });`,
  });
  expect(project.run('render', 'lamp.ts', '--size', '2', '--out', 'a.png')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('emissive'),
  });
});

describe('an image', () => {
  const SOURCE = `import { bake, fullscreen, texture2d, vec4 } from 'mordant';
const height = texture2d('height');
const low = bake('low', { width: 1, texel: ({ read }) => vec4(read(height).rgb.mul(257), 1) });
export default fullscreen('show', { fragment: ({ uv }) => low.texture.sample(uv) });`;
  const deep = () =>
    sharp(Uint16Array.of(0, 51, 102), { raw: { width: 1, height: 1, channels: 3 } })
      .toColourspace('rgb16')
      .png()
      .toBuffer();
  const draw = (project, ...options) => project.run('render', 'show.ts', '--size', '1', '--out', 'a.png', ...options);

  test('keeps all 16 of its bits', async () => {
    const project = new Project({ 'show.ts': SOURCE, 'height.png': await deep() });
    draw(project, '--texture', 'height=height.png');
    expect([...(await bytesOf(project, 'a.png'))]).toEqual([0, 51, 102, 255]);
  });

  test('that only a bake reads is named when it is missing, and cannot be given twice', async () => {
    const project = new Project({ 'show.ts': SOURCE, 'height.png': await deep() });
    expect(draw(project).stdout).toBe('Wrote a.png, with a plain colour for height\n');
    expect(draw(project, '--texture', 'height=height.png', '--texture', 'height=height.png')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('A 2D texture has one layer, not 2.'),
    });
  });
});

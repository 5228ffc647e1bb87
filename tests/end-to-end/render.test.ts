import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

async function pixelsOf(project, name) {
  const { data, info } = await sharp(join(project.folder, name)).raw().toBuffer({ resolveWithObject: true });
  return {
    size: [info.width, info.height],
    at: (x, y) => [...data.subarray((y * info.width + x) * 4, (y * info.width + x + 1) * 4)],
  };
}

const plain = (background, channels = 3) => sharp({ create: { width: 4, height: 4, channels, background } });

const SHOW = `import { fullscreen, texture2d } from 'mordant';
const image = texture2d('image');
export default fullscreen('show', { fragment: ({ uv }) => image.sample(uv) });`;

test('a fullscreen shader, with parameters in place or from a file as Windows saves it', async () => {
  const project = new Project({ 'steps.ts': example('steps.ts'), 'params.json': '\uFEFF{\r\n "width": 0.05\r\n}\r\n' });
  for (const params of ['{"width":0.05}', 'params.json']) {
    expect(project.run('render', 'steps.ts', '--out', 'new/steps.png', '--size', '4x2', '--params', params)).toEqual({
      status: 0,
      stdout: 'Wrote new/steps.png\n',
      stderr: '',
    });
    const { size, at } = await pixelsOf(project, 'new/steps.png');
    expect([size, at(0, 0), at(3, 1)]).toEqual([
      [4, 2],
      [32, 64, 77, 255],
      [223, 191, 77, 255],
    ]);
  }
});

test('a preset chooses among the shaders of a module', async () => {
  const project = new Project({
    'two.ts': `import { fullscreen, param, vec4 } from 'mordant';
      export default [0, 1].map((green) => fullscreen('flat' + green,
        { params: { red: param.float(0) }, fragment: ({ params }) => vec4(params.red, green, 0, 1) }));`,
  });
  project.run('render', 'two.ts', '--out', 'a.png', '--size', '1', '--params', '{"$material":"flat1","red":0.2}');
  expect((await pixelsOf(project, 'a.png')).at(0, 0)).toEqual([51, 255, 0, 255]);
});

test('a material on the sphere, with a texture, and in the tier that is asked for', async () => {
  const source = `import { commercialMaster } from 'mordant/materials';
export default commercialMaster({ tiers: { high: {}, low: { without: ['dye'] } } });`;
  const project = new Project({ 'master.ts': source, 'mask.png': await plain('#ff0000').png().toBuffer() });
  const draw = async (...options) => {
    const { stdout } = project.run(
      'render',
      'master.ts',
      '--out',
      'a.png',
      '--size',
      '32',
      '--texture',
      'masks0=mask.png',
      '--params',
      '{"dye":{"regions":[{"color":"#0000ff"}]}}',
      ...options,
    );
    return { stdout, ...(await pixelsOf(project, 'a.png')) };
  };
  const [high, low] = [await draw(), await draw('--tier', 'low')];
  expect(high.stdout).toBe(
    'Wrote a.png, with a plain colour for baseColor, flowPattern, masks1, masks2, normal, orm\n',
  );
  expect(high.at(0, 0)).toEqual([0, 0, 0, 0]);
  expect(high.at(12, 12)[2]).toBeGreaterThan(3 * high.at(12, 12)[0]);
  expect(low.at(12, 12)[0]).toBeGreaterThan(200);
  expect(low.at(22, 24)[0], 'the light is above and to the left').toBeLessThan(low.at(12, 12)[0] / 1.5);
});

test.each([
  ['grey', () => plain('#505050').toColourspace('b-w').png(), [80, 80, 80, 255]],
  ['a palette', () => plain('#102030').png({ palette: true }), [16, 32, 48, 255]],
  ['16 bits', () => plain('#102030').toColourspace('rgb16').png(), [16, 32, 48, 255]],
  ['colour under no alpha', () => plain({ r: 16, g: 32, b: 48, alpha: 0 }, 4).png(), [16, 32, 48, 0]],
  ['WebP', () => plain('#102030').webp({ lossless: true }), [16, 32, 48, 255]],
])('an image saved as %s is read as it is stored', async (_, image, expected) => {
  const project = new Project({ 'show.ts': SHOW, 'image.png': await image().toBuffer() });
  project.run('render', 'show.ts', '--out', 'a.png', '--size', '1', '--texture', 'image=image.png');
  expect((await pixelsOf(project, 'a.png')).at(0, 0)).toEqual(expected);
});

test("another engine's blocks come from --uniforms", async () => {
  const project = new Project({ 'tree.ts': example('own-engine.ts') });
  expect(project.run('render', 'tree.ts', '--out', 'a.png').stderr).toContain(
    'The uniform block Scene needs values for: worldToClip (mat4x4), eye',
  );
  const Scene = {
    worldToClip: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.5, 0, 0, 0, 0.5, 1],
    eye: [0, 0, 4],
    time: 0,
    sun: [0, 0, -1],
  };
  expect(
    project.run('render', 'tree.ts', '--out', 'a.png', '--size', '8', '--uniforms', JSON.stringify({ Scene })).status,
  ).toBe(0);
  expect((await pixelsOf(project, 'a.png')).at(4, 4)).toEqual([77, 77, 77, 255]);
});

test.each([
  [['--texture', 'imag=image.png'], 'There is no texture imag. The choices are: image.'],
  [['--texture', 'image=show.ts'], 'Cannot read the image show.ts'],
  [['--texture', 'image'], 'NAME=FILE'],
  [['--texture', 'image=image.png', '--out', './image.png'], 'would be overwritten'],
  [['--tier', 'ultra'], 'There is no variant ultra. The choices are: default.'],
  [['--params', '{"width":1}'], 'There is no parameter width.'],
  [['--params', '{width:1}'], '--params takes a JSON object'],
  [['--size', '100000'], 'from 1 to 4096'],
  [['--shader', 'other'], 'The choices are: show.'],
  [['--out', 'show.ts'], 'must name a .png file'],
])('%j is a wrong call, and writes nothing', async (options, message) => {
  const project = new Project({ 'show.ts': SHOW, 'image.png': await plain('#102030').png().toBuffer() });
  const before = project.snapshot('.');
  expect(project.run('render', 'show.ts', '--out', 'a.png', ...options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(project.snapshot('.')).toEqual(before);
});

test('a faulty shader is shown at its line', () => {
  const project = new Project({ 'show.ts': SHOW.replace('image.sample(uv)', 'uv.z') });
  expect(project.run('render', 'show.ts', '--out', 'a.png')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('at show.ts:3:'),
  });
});

test('--half rounds what may run in half precision', async () => {
  const project = new Project({
    'round.ts': `import { fullscreen, half, vec4 } from 'mordant';
      // Between 2048 and 4096 a half holds only even numbers.
      export default fullscreen('round', { fragment: ({ uv }) => vec4(half(() => uv.x.add(2048)).sub(2048), 0, 0, 1) });`,
  });
  const redOf = async (...options) => {
    project.run('render', 'round.ts', '--out', 'round.png', '--size', '1', ...options);
    return (await pixelsOf(project, 'round.png')).at(0, 0)[0];
  };
  expect([await redOf(), await redOf('--half')]).toEqual([128, 0]);
});

test('a preset, a scene and --params each override the one before, on a model and a background', async () => {
  const project = new Project({
    'flag.ts': `import { material, texture2d } from 'mordant';
      import { unlit } from 'mordant/materials';
      const presets = { teal: { unlit: { color: '#00ffff' } } };
      export default material('flag', { base: unlit({ baseColor: texture2d('cloth', { colorSpace: 'linear' }) }), presets });`,
    'scene.ts': `export default ({ name }) => ({ mesh: 'plane', textures: { cloth: [1, 1, 0, 1], other: [0, 0, 0, 0] }, params: { unlit: { color: name === 'flag' ? undefined : '#000' } } });`,
    'odd.ts': 'export default { texture: {} };',
  });
  const draw = async (...options) => {
    const { stderr } = project.run(
      'render',
      'flag.ts',
      '--out',
      'a.png',
      '--size',
      '16',
      '--scene',
      'scene.ts',
      '--background',
      '#000080',
      ...options,
    );
    const { at } = await pixelsOf(project, 'a.png');
    return stderr || [at(0, 0), at(1, 1)];
  };
  const navy = [0, 0, 128, 255];
  expect(await draw('--preset', 'teal')).toEqual([navy, [0, 255, 0, 255]]);
  expect(await draw('--preset', 'teal', '--params', '{"unlit":{"color":"#f00"}}')).toEqual([navy, [255, 0, 0, 255]]);
  expect(await draw('--model', 'cloth')).toEqual([navy, navy]);
  expect(await draw('--model', 'teapot')).toContain('There is no model teapot. The choices are: sphere, cloth, plane.');
  expect(await draw('--preset', 'red')).toContain('There is no preset red. The choices are: teal.');
  expect(await draw('--background', 'blue')).toContain('--background must be');
  expect(await draw('--scene', 'odd.ts')).toContain('A scene has no option `texture`.');
});

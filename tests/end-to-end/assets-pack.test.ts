import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { commercialMaster } from 'mordant/materials';
import { render } from 'mordant/compiler';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { claiming, image, png, withChunk } from '../support/images.js';
import { Project } from '../support/project.js';

const moduleOf = (masks) => `import { effect, material } from 'mordant';
import { unlit } from 'mordant/materials';
export default material('coat', { base: unlit(), effects: [effect('paint', { masks: ${JSON.stringify(masks)}, apply() {} })] });`;

const MASTER = `import { commercialMaster } from 'mordant/materials';\nexport default commercialMaster();`;

const readRaw = async (project, file) => {
  const { data, info } = await sharp(join(project.folder, file))
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
};

const channelOf = ({ data }, channel) => [...data].filter((_, index) => index % 4 === channel);
const pack = (project, ...flags) => project.run('assets', 'pack', 'coat.ts', 'art', '--out', 'out', ...flags);

const RAMP = Array.from({ length: 256 }, (_, code) => code);
const ramp = (channelsOf, Samples) => image(16, 16, channelsOf, Samples);
const grey = (code) => [code, code, code];

async function withWideProfile() {
  const { icc } = await sharp(await ramp(grey).withIccProfile('p3').png().toBuffer()).metadata();
  // Its curve is made linear, so that a reader which applied it would give other numbers.
  const curve = icc.indexOf('para', 128 + 4 + 12 * icc.readUInt32BE(128));
  icc.writeUInt32BE(0x10000, curve + 12);
  return withChunk(
    await ramp(grey).png().toBuffer(),
    'iCCP',
    Buffer.concat([Buffer.from('wide\0\0'), deflateSync(icc)]),
  );
}

test('every way of saving a grey ramp gives the same codes, also under an alpha of zero', async () => {
  const files = {
    'grey.png': await ramp(grey).toColourspace('b-w').png().toBuffer(),
    'RGB.PNG': await ramp(grey).png().toBuffer(),
    'Coat_Opaque.png': await ramp((code) => [...grey(code), 255])
      .png()
      .toBuffer(),
    'palette.png': await ramp(grey).png({ palette: true, dither: 0, colours: 256, effort: 10 }).toBuffer(),
    'deep grey.png': await ramp((code) => grey(Math.max(code * 257 - 100, 0)), Uint16Array)
      .toColourspace('grey16')
      .png()
      .toBuffer(),
    'coat-deep_RGB.Tif': await ramp((code) => grey(code * 257), Uint16Array)
      .toColourspace('rgb16')
      .tiff({ compression: 'lzw' })
      .toBuffer(),
    'gamma.png': withChunk(await ramp(grey).png().toBuffer(), 'gAMA', Buffer.from([0, 1, 0x86, 0xa0])),
    'profile.png': await withWideProfile(),
    'turned.png': await ramp((code) => grey(255 - code))
      .withMetadata({ orientation: 3 })
      .png()
      .toBuffer(),
    'lossless.webp': await ramp(grey).webp({ lossless: true }).toBuffer(),
  };
  const names = [
    'grey',
    'rgb',
    'opaque',
    'palette',
    'deepGrey',
    'deepRgb',
    'gamma',
    'profile',
    'lossless',
    'unpainted',
    'full',
    'clear',
    'turned',
  ];
  const art = Object.entries({ ...files, '._grey.png': 'AppleDouble', 'grey.psd': 'layers' }).map(([name, bytes]) => [
    `art/${name}`,
    bytes,
  ]);
  const project = new Project({ 'coat.ts': moduleOf(names), ...Object.fromEntries(art) });
  expect(await sharp(files['palette.png']).metadata()).toMatchObject({ isPalette: true });
  expect(await sharp(files['deep grey.png']).metadata()).toMatchObject({ depth: 'ushort', channels: 1 });
  expect(pack(project, '--fill', 'unpainted=0.5', '--image', 'full=art/grey.png', '--fill', 'clear=0').stderr).toBe('');

  const { masks } = JSON.parse(project.read('mordant.lock.json'));
  const expected = { unpainted: RAMP.map(() => 128), clear: RAMP.map(() => 0) };
  for (const name of names) {
    const [texture, channel] = masks.coat[name].split('.');
    expect(channelOf(await readRaw(project, `out/${texture}.png`), 'rgba'.indexOf(channel)), name).toEqual(
      expected[name] ?? RAMP,
    );
  }
});

test('masks keep the channels of the lock file', async () => {
  const lock = JSON.stringify({ formatVersion: 1, masks: { coat: { gone: 'masks0.r', silk: 'masks0.b' } } });
  const project = new Project({
    'coat.ts': moduleOf(['silk', 'mud']),
    'mordant.lock.json': lock,
    'art/silk.png': await png(1, 1, () => grey(9)),
    'art/mud.png': await png(1, 1, () => grey(7)),
  });
  expect(pack(project, '--locked').stderr).toContain('lock-outdated');
  expect(pack(project).status).toBe(0);
  expect([...(await readRaw(project, 'out/masks0.png')).data]).toEqual([0, 7, 9, 255]);
});

test('packed masks drive the master material', async () => {
  const names = [...commercialMaster().masks.map(({ name }) => name), 'Robe_AO', 'Robe_Roughness', 'Robe_Metallic'];
  const paint = {
    dye0: [255, 0, 0, 0],
    dye3: [0, 255, 0, 0],
    dye5: [0, 0, 255, 0],
    glow: [0, 0, 0, 255],
    Robe_AO: [255, 255, 255, 255],
    Robe_Roughness: [250, 240, 230, 220],
  };
  const art = await Promise.all(
    names.map(async (name) => [`art/${name}.png`, await png(4, 1, (x) => grey(paint[name]?.[x] ?? 0))]),
  );
  art.push(['art/Robe_OcclusionRoughnessMetallic.png', await png(4, 1, () => [1, 99, 200])]);
  const project = new Project({ 'coat.ts': MASTER, ...Object.fromEntries(art) });
  expect(pack(project).stdout).toMatch(/out\/orm\.png +\| r +\| occlusion +\| art\/Robe_AO\.png +\| +4×1/);
  const textures = Object.fromEntries(
    await Promise.all(
      ['masks0', 'masks1', 'masks2', 'orm'].map(async (name) => [name, await readRaw(project, `out/${name}.png`)]),
    ),
  );
  expect(channelOf(textures.orm, 1)).toEqual(paint.Robe_Roughness);

  // Each column of masks must look as the material does when that column's colour is given it directly.
  const colors = ['#c00000', '#fff', '#fff', '#00c000', '#fff', '#0000c0'];
  const params = {
    dye: { regions: colors.map((color) => ({ color })) },
    glow: { color: '#ff00ff', intensity: 1, pulseDepth: 0 },
  };
  const none = [0, 0, 0, 0];
  const columns = [
    { masks0: [1, 0, 0, 0] },
    { masks0: [0, 0, 0, 1] },
    { masks1: [0, 1, 0, 0] },
    { masks2: [1, 0, 0, 0] },
  ];
  const pixels = columns.map((masks, column) => {
    const uv = [1, 2, 3].flatMap(() => [(column + 0.5) / 4, 0.5]);
    const attributes = {
      position: [-9, -9, 0, 9, -9, 0, 0, 9, 0],
      normal: [0, 0, 1, 0, 0, 1, 0, 0, 1],
      tangent: [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1],
      uv,
    };
    const draw = (given) =>
      [
        ...render(commercialMaster(), { width: 1, mesh: { vertexCount: 3, attributes }, params, textures: given })
          .pixels,
      ].map((value) => Math.round(255 * value));
    const direct = {
      masks0: none,
      masks1: none,
      masks2: none,
      ...masks,
      orm: [1, paint.Robe_Roughness[column] / 255, 0, 1],
    };
    expect(draw(textures)).toEqual(draw(direct));
    return draw(textures);
  });
  expect(pixels.slice(0, 3).map((pixel) => pixel.indexOf(Math.max(...pixel.slice(0, 3))))).toEqual([0, 1, 2]);
  expect(pixels[3][0]).toBeGreaterThan(pixels[3][1]);
});

const good = () => png(2, 2, () => grey(1));

test.each([
  [
    /no image for `d`, which goes in masks0\.a[^]*no image for `e`/,
    async () => ({ 'd.png': undefined, 'e.png': undefined }),
  ],
  [/art\/b\.png is 4×2, but art\/a\.png is 2×2/, async () => ({ 'b.png': await png(4, 2, () => grey(1)) })],
  [
    /new_e\.png and old_e\.png could each be `e`/,
    async () => ({ 'e.png': undefined, 'new_e.png': await good(), 'old_e.png': await good() }),
  ],
  [/E\.tga is in a format that cannot be packed/, async () => ({ 'e.png': undefined, 'E.tga': 'x' })],
  [
    /e\.png must be grey and opaque, but is coloured at column 1, row 1/,
    async () => ({ 'e.png': await png(2, 2, (at) => [at === 3 ? 9 : 0, 0, 0]) }),
  ],
  [/is transparent at column 0, row 0/, async () => ({ 'e.png': await png(2, 2, () => [255, 255, 255, 0]) })],
  [/Cannot read the image art\/e\.png/, async () => ({ 'e.png': (await ramp(grey).png().toBuffer()).subarray(0, 90) })],
  [/Cannot read the image art\/e\.png/, async () => ({ 'e.png': '' })],
  [/9000×9000, which is more than 8192×8192/, async () => ({ 'e.png': claiming(await good(), 9000, 9000) })],
])('%s, and the last output stays', async (message, changes) => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const bytes = await good();
  const art = Object.entries({
    ...Object.fromEntries(names.map((name) => [`${name}.png`, bytes])),
    ...(await changes()),
  });
  const project = new Project({
    'coat.ts': moduleOf(names),
    'out/masks0.png': 'earlier',
    ...Object.fromEntries(art.flatMap(([name, content]) => (content === undefined ? [] : [[`art/${name}`, content]]))),
  });
  const before = project.snapshot('.');
  const { status, stderr } = pack(project);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(project.snapshot('.')).toEqual(before);
});

test('a wrong call is explained, and no source is overwritten', async () => {
  const project = new Project({ 'coat.ts': moduleOf(['silk']), 'out/masks0.png': await good(), 'art/notes.txt': '' });
  expect(pack(project, '--fill', 'silky=0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean `silk`?'),
  });
  expect(pack(project, '--fill', 'silk=255').stderr).toContain('from 0 to 1');
  expect(pack(project, '--image', 'silk=out/masks0.png').stderr).toContain('is an input');
});

import { createDefaultContainer, KHR_DF_MODEL_UASTC, read, write } from 'ktx-parse';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { image, png } from '../support/images.js';
import { ball, character, Model, patch } from '../support/models.js';
import { Project } from '../support/project.js';
import { expectPublishedSchema } from '../support/schemas.js';

const noise = (seed, channels) => (at) =>
  Array.from({ length: channels }, (_, channel) => (at * (seed + 2 * channel) + channel) % 251);
const opaque = (seed) => (at) => [...noise(seed, 3)(at), 255];

function audit(project, ...flags) {
  const { status, stdout } = project.run('assets', 'audit', ...flags, '--json');
  const report = JSON.parse(stdout);
  const said = (code) =>
    [...report.diagnostics, ...report.warnings].filter((one) => one.code === code).map(({ message }) => message);
  return { ...report, status, said, texture: (name) => report.textures.find((texture) => texture.name === name) };
}

/** ASTC 4×4, whose blocks are all `fill`. */
function astcFile(side, { levels = 1, isSrgb = false, faceCount = 1, fill = 0 } = {}) {
  const container = {
    ...createDefaultContainer(),
    vkFormat: isSrgb ? 158 : 157,
    pixelWidth: side,
    pixelHeight: side,
    faceCount,
    levelCount: levels,
  };
  Object.assign(container.dataFormatDescriptor[0], {
    transferFunction: isSrgb ? 2 : 1,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
  });
  container.levels = Array.from({ length: levels }, (_, level) => {
    const levelData = new Uint8Array(16 * faceCount * Math.ceil((side >> level) / 4) ** 2).fill(fill);
    return { levelData, uncompressedByteLength: levelData.length };
  });
  return write(container);
}

function opaqueUastcFile() {
  const container = read(astcFile(4, { levels: 3 }));
  const rgb = {
    bitOffset: 0,
    bitLength: 127,
    channelType: 0,
    samplePosition: [0, 0, 0, 0],
    sampleLower: 0,
    sampleUpper: 1,
  };
  Object.assign(container.dataFormatDescriptor[0], { colorModel: KHR_DF_MODEL_UASTC, samples: [rgb] });
  return write({ ...container, vkFormat: 0 });
}

const stripe = (width) => image(width, 1, noise(width, 3)).png().toBuffer();

test('a folder: memory, advice and each kind of waste', async () => {
  const project = new Project({
    'art/wall.png': await png(16, 16, noise(3, 3)),
    'art/wall copy.WEBP': await image(16, 16, noise(3, 3)).webp({ lossless: true }).toBuffer(),
    'art/leaves.png': await png(16, 16, noise(5, 4)),
    'art/solid.png': await png(16, 16, opaque(7)),
    'art/wall_Normal.png': await image(16, 16, noise(9, 3)).withIccProfile('p3').png().toBuffer(),
    'art/flat.png': await png(16, 16, () => [1, 2, 3]),
    'art/fits.png': await stripe(2048),
    'art/wide.png': await stripe(2049),
    'art/UI/fits.png': await stripe(1024),
    'art/UI/wide.png': await stripe(1025),
    'art/hall.ktx2': astcFile(512, { faceCount: 6, levels: 10 }),
    'art/probes/cellar_px.png': await stripe(256),
    'art/probes/cellar_nx.png': await stripe(255),
    'art/probes/attic.png': await stripe(254),
    'art/rock_roughness.ktx2': astcFile(16, { isSrgb: true }),
    'art/two levels.ktx2': astcFile(8, { levels: 2 }),
    'art/basis.ktx2': opaqueUastcFile(),
    'art/source.psd': 'layers',
  });
  const report = audit(project, 'art');
  const { said, texture } = report;
  expect((await expectPublishedSchema('audit', 'AuditReport', 'assets', 'audit/report.ts'))(report)).toBe(true);
  expect([report.status, report.bandwidth]).toEqual([0, undefined]);
  // Levels of 16, 8, 4, 2 and 1 have 341 texels. In blocks of 8 they take 4 + 1 + 1 + 1 + 1, and of 4, 16 + 4 + 1 + 1 + 1.
  expect(texture('wall copy.WEBP')).toMatchObject({
    advisedFormat: 'ASTC 8×8',
    memory: { asIs: 1364, advised: 128, fallback: 184 },
  });
  expect(texture('wall.png')).toMatchObject({ duplicateOf: 'wall copy.WEBP', memory: { advised: 0 } });
  expect(['leaves.png', 'solid.png', 'wall_Normal.png'].map((name) => texture(name).advisedFormat)).toEqual([
    'ASTC 6×6',
    'ASTC 8×8',
    'ASTC 5×5',
  ]);
  expect(texture('rock_roughness.ktx2')).toMatchObject({
    format: 'ASTC 4×4',
    memory: { asIs: 256 },
    constantChannels: null,
  });
  expect(texture('two levels.ktx2').memory.asIs).toBe(16 * (4 + 1));
  expect(texture('basis.ktx2')).toMatchObject({ format: 'ASTC 4×4', advisedFormat: 'ASTC 8×8' });
  expect(texture('UI/fits.png').memory.asIs).toBe(4096);
  expect(report.memory.asIs).toBe(report.textures.reduce((sum, { memory }) => sum + memory.asIs, 0));
  expect(said('constant-channel')).toEqual([
    'In flat.png, r is always 1 and g is always 2 and b is always 3.',
    'In solid.png, a is always 255.',
  ]);
  expect(said('oversized-texture').map((message) => message.split(' ')[0])).toEqual([
    'UI/wide.png',
    'hall.ktx2',
    'wide.png',
  ]);
  expect(said('missing-mipmaps')).toEqual([expect.stringContaining('rock_roughness.ktx2 has no mipmaps')]);
  expect(said('color-space')).toEqual([
    expect.stringContaining('stored as sRGB, but holds linear data'),
    expect.stringContaining('has a colour profile'),
  ]);
  expect(said('many-probes')).toEqual([expect.stringContaining('There are 3 reflection probes')]);
  expect(said('unread-image')).toEqual([expect.stringContaining('source.psd')]);
});

const MATERIAL = `import { effect, material, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';
const dirt = texture2d('dirtMask', { colorSpace: 'srgb' });
const soil = effect('soil', { apply({ surface, uv }) { surface.albedo = surface.albedo.mul(dirt.sample(uv).g); } });
export default material('coat', { base: pbr({ baseColor: texture2d('baseColor', { colorSpace: 'srgb' }) }), effects: [soil], tiers: { high: {}, low: { without: ['soil'] } } });`;

test('with a material: unread channels, colour spaces, bandwidth and budgets by tier', async () => {
  const project = new Project({
    'coat.ts': MATERIAL,
    'mordant.config.ts': `export default { budgets: { '*': { textureMemory: 2728, textureSize: 16 }, low: { textureMemory: 2727, textureSize: 15, textureBandwidth: 49999 } } };`,
    'art/Coat_Albedo.png': await png(16, 16, noise(3, 4)),
    'art/dirt_mask.png': await png(16, 16, noise(5, 3)),
  });
  const flags = ['art', '--material', 'coat.ts', '--screen', '100x100'];
  const high = audit(project, ...flags);
  expect(high.status).toBe(0);
  expect(high.textures).toMatchObject([
    { boundTo: 'baseColor', unreadChannels: 'a', advisedFormat: 'ASTC 8×8' },
    { boundTo: 'dirtMask', unreadChannels: 'rb' },
  ]);
  expect(high.said('color-space')).toEqual(['By its name dirt_mask.png holds data, but dirtMask reads it as sRGB.']);
  expect(high.bandwidth).toMatchObject({
    samples: 2,
    asIs: 100 * 100 * 2 * 1.25 * 4,
    advised: 100 * 100 * 2 * 1.25 * 0.25,
  });

  const low = audit(project, ...flags, '--tier', 'low');
  expect([low.status, low.ok, low.bandwidth.samples]).toEqual([1, false, 1]);
  expect(low.said('asset-budget').map((message) => /`(\w+)`/.exec(message)[1])).toEqual([
    'textureMemory',
    'textureSize',
    'textureSize',
    'textureBandwidth',
  ]);
  expect(JSON.parse(project.run('report', 'coat.ts', '--json').stdout).shaders[0].variants[1].budget).toEqual({
    textures: 8,
  });
});

test('spare channels and grey images are no waste, and an alpha that is read stays', async () => {
  const project = new Project({
    'coat.ts': MATERIAL.replace(", { colorSpace: 'srgb' });\nconst soil", ');\nconst soil').replace(
      '.g)',
      '.g.add(dirt.sample(uv).a))',
    ),
    'art/packed_dirtMask.png': await png(4, 4, (at) => [0, at, 0, 0]),
    'art/grey_dirtMask_2k.png': await png(4, 4, (at) => [at, at, at]),
    'art/Coat_Normal_OpenGL.png': await png(4, 4, noise(3, 3)),
  });
  const { warnings, textures } = audit(project, 'art', '--material', 'coat.ts');
  expect(textures).toMatchObject([{ advisedFormat: 'ASTC 5×5' }, { boundTo: 'dirtMask' }, { boundTo: 'dirtMask' }]);
  expect(warnings).toMatchObject([
    { message: 'In packed_dirtMask.png, a is always 0.', fix: 'Paint it, unless it is meant to be constant.' },
  ]);
});

test('a model that cannot be read is a fault in the JSON', () => {
  const { status, ok, said } = audit(new Project({ 'a.glb': 'hello' }), 'a.glb');
  expect([status, ok, said('bad-model').length]).toEqual([1, false, 1]);
});

test('a glTF: draws, the double-sided share in world space, zero directions and slots', async () => {
  const model = new Model();
  const texture = model.document
    .createTexture('shared')
    .setMimeType('image/png')
    .setImage(await png(4, 4, noise(3, 3)));
  const material = model.material('Both').setBaseColorTexture(texture).setNormalTexture(texture);
  material.getBaseColorTextureInfo().setMinFilter(9729);
  const broken = model.primitive(patch(ball), material).setAttribute(
    'TANGENT',
    model.floats(
      'VEC4',
      patch(ball).vertices.map((_, at) => [Number(at > 2), 0, 0, 1]),
    ),
  );
  broken.getAttribute('NORMAL').setElement(5, [0, 0, 0]);
  model.node('Small', broken);
  const large = model
    .node('Large', model.primitive(patch(ball), model.material('One').setDoubleSided(false)))
    .setScale([2, 2, 2]);
  model.scene.addChild(model.document.createNode().setMesh(large.getMesh()));
  const config = `export default { budgets: { '*': { drawCalls: 2, doubleSidedPercent: 16 } } };`;
  const { geometry, said } = audit(new Project({ 'a.glb': await model.glb(), 'mordant.config.ts': config }), 'a.glb');
  expect(geometry).toEqual({
    drawCalls: 3,
    triangles: 384,
    doubleSidedShare: expect.closeTo(1 / 6),
    zeroNormals: 1,
    zeroTangents: 3,
  });
  expect(said('zero-direction')).toEqual([
    expect.stringContaining('Small has 1 normal of'),
    expect.stringContaining('Small has 3 tangents of'),
  ]);
  expect(said('color-space')).toEqual([expect.stringContaining('both as sRGB colour and as linear data')]);
  expect(said('missing-mipmaps')).toEqual([expect.stringContaining('sampled without mipmaps')]);
  expect(said('asset-budget')).toHaveLength(2);
});

test('a corrupt image fails the audit, and the others are still reported', async () => {
  const jpeg = await image(64, 64, noise(3, 3)).jpeg().toBuffer();
  const project = new Project({
    'art/good.png': await png(4, 4, noise(3, 3)),
    'art/cut.jpg': jpeg.subarray(0, jpeg.length / 2),
    'art/cut.ktx2': astcFile(16).subarray(0, 300),
    'art/print.tif': await sharp(jpeg).toColourspace('cmyk').tiff().toBuffer(),
  });
  const { status, textures, said } = audit(project, 'art');
  expect([status, textures.length]).toEqual([1, 1]);
  expect(said('bad-image')).toEqual(['cut.jpg', 'cut.ktx2', 'print.tif'].map((name) => expect.stringContaining(name)));
});

test('names stay text in every form, and the table fits 100 columns', async () => {
  const model = await character();
  model.document
    .getRoot()
    .listTextures()[0]
    .setName(`<script>|@all \u001B[31m${'x'.repeat(200)}`);
  const project = new Project({ 'a.glb': await model.glb() });
  const { stdout } = project.run('assets', 'audit', 'a.glb', '--html', 'audit.html');
  expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(100);
  expect(stdout).not.toContain('\u001B');
  expect(project.read('audit.html')).toContain('&#60;script&#62;|@all');
  expect(project.run('assets', 'audit', 'a.glb', '--markdown').stdout).toContain('\\<script\\>\\|\\@\u200Ball');
});

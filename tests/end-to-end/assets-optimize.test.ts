import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { image } from '../support/images.js';
import { ball, cape, character, io, Model, patch, together } from '../support/models.js';
import { Project } from '../support/project.js';

async function optimise(model, ...flags) {
  const project = new Project({ 'in.glb': await model.glb() });
  const { status, stdout, stderr } = project.run('assets', 'optimize', 'in.glb', '--out', 'out.glb', ...flags);
  expect([status, stderr]).toEqual([0, '']);
  const bytes = new Uint8Array(readFileSync(join(project.folder, 'out.glb')));
  const { issues } = await validateBytes(bytes);
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
  return { stdout, issues, root: (await io.readBinary(bytes)).getRoot() };
}

/** For each primitive: how many triangles, and whether it is double-sided. */
const drawsOf = (root) =>
  root
    .listMeshes()
    .flatMap((mesh) =>
      mesh.listPrimitives().map((one) => [one.getIndices().getCount() / 3, one.getMaterial().getDoubleSided()]),
    );

const namesOf = (items) => items.map((item) => item.getName());

const BOTH = ['--join-named', '--split-sides'];

test('by default a character keeps its names and its backs, and each flag then does what the plain run said', async () => {
  const { stdout, root } = await optimise(await character());
  expect(namesOf(root.listMaterials())).toEqual(['Head', 'Torso', 'Legs', 'Brass']);
  expect(namesOf(root.listTextures())).toEqual(['Head colour', 'Torso colour', 'Legs colour']);
  expect(drawsOf(root).map(([, isDoubleSided]) => isDoubleSided)).toEqual([true, true, true, true]);
  expect(stdout).toMatch(/Draw calls +\| +5 \| +4 \|\n\| Double-sided area \| 100\.0% \| 100\.0% \|/);
  expect(stdout).toContain('--join-named would save 2 more draws, but');
  expect(stdout).toContain('--split-sides would take the double-sided area from 100.0% to 17.1% and add 1 draw, but');

  const named = await optimise(await character(), '--join-named');
  expect(named.stdout).toMatch(/Draw calls +\| +5 \| +2 \|\n\| Double-sided area \| 100\.0% \| 100\.0% \|/);
  expect(named.stdout).not.toContain('--join-named');
  const split = await optimise(await character(), '--split-sides');
  expect(split.stdout).toMatch(/Draw calls +\| +5 \| +5 \|\n\| Double-sided area \| 100\.0% \| 17\.1% \|/);
  expect(new Set(namesOf(split.root.listMaterials()))).toEqual(new Set(namesOf(root.listMaterials())));
});

test('a flag that would save nothing says so', async () => {
  const model = new Model();
  model.node('Cape', model.primitive(patch(cape), model.material('Cloth')));
  const { stdout } = await optimise(model);
  for (const flag of BOTH) expect(stdout).toContain(`${flag} would save no draws and no double-sided area`);
});

test('a tangent turns with the sibling that it came from', async () => {
  const model = new Model();
  const [material, part] = [model.material('Cloth'), patch(cape, 0, 1, [1, 1])];
  for (const angle of [0, Math.PI / 4]) {
    const tangents = model.floats(
      'VEC4',
      part.vertices.map(() => [1, 0, 0, -1]),
    );
    model
      .node('', model.primitive(part, material).setAttribute('TANGENT', tangents))
      .setRotation([0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]);
  }
  const [joined] = (await optimise(model)).root.listMeshes()[0].listPrimitives();
  const expected = [Math.SQRT1_2, 0, -Math.SQRT1_2, -1];
  expect(joined.getAttribute('TANGENT').getElement(7, [])).toEqual(expected.map((part) => expect.closeTo(part, 6)));
});

test('with both flags a character has fewer draws, only its cape double-sided, and all else that it had', async () => {
  const { stdout, issues, root } = await optimise(await character(), ...BOTH);
  expect(stdout).toMatch(/Draw calls +\| +5 \| +3 \|\n\| Double-sided area \| 100\.0% \| 17\.1% \|/);
  expect(stdout).toContain('merged material Torso into Head');
  // Its notes are of the node that a button has left, and of UVs that plain brass does not read.
  expect(issues.messages.map(({ code }) => code)).toEqual(['UNUSED_OBJECT', 'NODE_EMPTY']);
  expect(drawsOf(root)).toEqual([
    [384, false],
    [128, true],
    [256, false],
  ]);
  const body = root.listNodes().find((node) => node.getName() === 'Body');
  const sheet = body.getMesh().listPrimitives()[1];
  expect(sheet.getAttribute('POSITION').getMax([])[2]).toBeCloseTo(-1.1);
  expect([body.getExtras(), body.getMesh().getWeights(), namesOf(sheet.listTargets())]).toEqual([
    { team: 'red' },
    [0.5],
    ['bulge'],
  ]);
  expect(namesOf(body.getSkin().listJoints())).toEqual(['Hips', 'Neck']);
  expect(root.listAnimations()[0].listChannels()[0].getTargetNode()).toBe(body);
  for (const material of body
    .getMesh()
    .listPrimitives()
    .map((primitive) => primitive.getMaterial())) {
    expect(material.getExtras()).toEqual({ fabric: 'wool' });
    expect(material.getExtension('KHR_materials_emissive_strength').getEmissiveStrength()).toBe(2);
    expect(material.getBaseColorTextureInfo().getExtension('KHR_texture_transform').getScale()).toEqual([2, 1]);
  }
  expect(root.listTextures()).toHaveLength(1);
});

describe('what stays double-sided under --split-sides', () => {
  const reversed = (part) => ({ ...part, indices: part.indices.toReversed() });
  const sewn = (u, v) => ({ ...ball(u / 4, 0.5), position: ball(u / 4, 0.5).position.map((at) => at * (1 + v)) });

  test.each([
    ['a ball with a hole', patch(ball, 0.25, 1), [[128, true]]],
    ['a ball turned inside out', reversed(patch(ball)), [[128, true]]],
    ['a ball with one half turned over', together(patch(ball, 0, 0.5), reversed(patch(ball, 0.5, 1))), [[256, true]]],
    ['a sheet with two faces', together(patch(cape), reversed(patch(cape))), [[256, true]]],
    [
      'only the sheet that is sewn to a ball',
      together(patch(ball), patch(sewn, 0, 1, [4, 2])),
      [
        [128, false],
        [16, true],
      ],
    ],
  ])('%s', async (_, part, expected) => {
    const model = new Model();
    model.node('Thing', model.primitive(part, model.material('Cloth')));
    expect(drawsOf((await optimise(model, '--split-sides')).root)).toEqual(expected);
  });

  test.each(['BLEND', 'MASK'])('a ball whose far side shows through %s', async (mode) => {
    const model = new Model();
    model.node('Thing', model.primitive(patch(ball), model.material('Lace').setAlphaMode(mode)));
    expect(drawsOf((await optimise(model, '--split-sides')).root)).toEqual([[128, true]]);
  });

  test('a room that has a camera in it, and not one that the camera looks at', async () => {
    const model = new Model();
    for (const x of [10, 0])
      model.node(`Room ${x}`, model.primitive(patch(ball), model.material('Wall'))).setTranslation([x, 0, 0]);
    model.scene.addChild(
      model.document.createNode().setCamera(model.document.createCamera()).setTranslation([10.5, 0, 0]),
    );
    expect(drawsOf((await optimise(model, '--split-sides')).root)).toEqual([
      [128, true],
      [128, false],
    ]);
  });

  test('a room that has furniture in it, and not a head that has an eye in it', async () => {
    const model = new Model();
    for (const [x, size] of [
      [0, 3],
      [10, 0.1],
    ]) {
      for (const [name, scale] of Object.entries({ Outer: size, Inner: size / 4 }))
        model
          .node(`${name} ${x}`, model.primitive(patch(ball), model.material('Paint')))
          .setTranslation([x, 0, 0])
          .setScale([scale, scale, scale]);
    }
    expect(drawsOf((await optimise(model, '--split-sides')).root).map(([, isDoubleSided]) => isDoubleSided)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test('a ball whose halves a morph target parts', async () => {
    const model = new Model();
    const material = model.material('Shell');
    const halves = [0, 1].map((half) => {
      const part = patch(ball, half / 2, half / 2 + 0.5);
      const shift = model.floats(
        'VEC3',
        part.vertices.map(() => [0, -half, 0]),
      );
      return model
        .primitive(part, material)
        .addTarget(model.document.createPrimitiveTarget().setAttribute('POSITION', shift));
    });
    model.node('Clam', ...halves);
    expect(drawsOf((await optimise(model, '--split-sides')).root)).toEqual([[256, true]]);
  });
});

test('materials that differ in anything but their names stay apart, and blended draws never join', async () => {
  const model = new Model();
  const glass = (name) => model.material(name).setAlphaMode('BLEND');
  const materials = [
    model.material('A'),
    model.material('B').setExtras({ id: 1 }),
    model.material('C').setMetallicFactor(0.001),
    glass('D'),
    glass('E'),
    glass('F').setRoughnessFactor(0),
    glass('G'),
  ];
  model.node('Thing', ...materials.map((material) => model.primitive(patch(cape), material)));
  const { root } = await optimise(model, '--join-named');
  expect(
    root
      .listMeshes()[0]
      .listPrimitives()
      .map((one) => one.getMaterial().getName()),
  ).toEqual(['A', 'B', 'C', 'D', 'D', 'F', 'D']);
});

test('geometry leaves a named node only when asked, and never an animated or mirrored one', async () => {
  const model = new Model();
  const material = model.material('Steel');
  const [, , mirrored, moving] = ['Helmet', 'Visor', 'Mirrored', 'Moving'].map((name, x) =>
    model.node(name, model.primitive(patch(ball), material)).setTranslation([3 * x, 0, 0]),
  );
  mirrored.setScale([-1, 1, 1]);
  const sampler = model.document
    .createAnimationSampler()
    .setInput(model.floats('SCALAR', [0]))
    .setOutput(model.floats('VEC3', [1, 2, 3]));
  const channel = model.document
    .createAnimationChannel()
    .setSampler(sampler)
    .setTargetNode(moving)
    .setTargetPath('translation');
  model.document.createAnimation().addSampler(sampler).addChannel(channel);

  expect((await optimise(model)).stdout).toContain('--join-named would save 1 more draw');
  const { root } = await optimise(model, '--join-named');
  expect(namesOf(root.listNodes())).toEqual(['Helmet', 'Visor', 'Mirrored', 'Moving']);
  expect(namesOf(root.listMeshes())).toEqual(['Helmet', 'Mirrored', 'Moving']);
  expect(root.listMeshes()[0].listPrimitives()[0].getAttribute('POSITION').getMax([])).toEqual([4, 1, 1]);
});

describe('as a .gltf with files beside it', () => {
  async function projectWith(change, wrap = (text) => text) {
    const { json, resources } = await io.writeJSON((await character()).document, { basename: 'hero' });
    change(json, resources);
    const files = Object.entries({ ...resources, 'hero.gltf': wrap(JSON.stringify(json, null, 2)) });
    return new Project(Object.fromEntries(files.map(([name, content]) => [`art/${name}`, content])));
  }

  test('a byte-order mark and CRLF change nothing, and the names of samplers and textures survive', async () => {
    const label = (json) => {
      Object.assign(json.samplers[0], { name: 'Tiling', extras: { quality: 3 } });
      json.samplers.push({ name: 'Spare', minFilter: 9728 });
      // They differ in nothing but their names.
      json.textures = json.textures.map((_, index) => ({ source: 0, sampler: 0, name: `Checks ${index}` }));
    };
    const project = await projectWith(label, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(project.run('assets', 'optimize', 'art/hero.gltf', '--out', 'out/my hero#1.GLTF').stderr).toBe('');
    const [before, after] = ['art/hero.gltf', 'out/my hero#1.GLTF'].map((file) =>
      JSON.parse(project.read(file).trim()),
    );
    const slotsOf = ({ materials }) => materials.slice(0, 3).map((one) => one.pbrMetallicRoughness.baseColorTexture);
    expect([after.samplers, after.textures, slotsOf(after)]).toEqual([
      before.samplers,
      before.textures,
      slotsOf(before),
    ]);
    expect(drawsOf((await io.read(join(project.folder, 'out/my hero#1.GLTF'))).getRoot())).toHaveLength(4);

    const { stdout } = project.run('assets', 'optimize', 'art/hero.gltf', '--out', 'out/one.gltf', '--join-named');
    expect(stdout).toContain('merged texture Checks 2 into Checks 0');
    expect(JSON.parse(project.read('out/one.gltf')).textures).toEqual([before.textures[0]]);
  });

  test('what glTF Transform would misread or drop comes through', async () => {
    const pixels = image(1, 1, () => [1, 2, 3]);
    const [webp, jpeg] = [await pixels.clone().webp().toBuffer(), await pixels.jpeg().toBuffer()];
    const cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }];
    const matrix = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1];
    const project = await projectWith((json, resources) => {
      Object.assign(resources, { 'a b.webp': webp, '50%.JPG': jpeg, 'sparse.bin': new Uint8Array([1, 2, 3, 4]) });
      Object.assign(json, { cameras, images: [{ uri: '50%.JPG' }, { uri: 'a%20b.webp' }] });
      json.scenes.push({ name: 'Empty' });
      json.extensionsUsed.push('EXT_texture_webp');
      json.textures = json.textures.map(() => ({ source: 0, extensions: { EXT_texture_webp: { source: 1 } } }));
      Object.assign(json.nodes.at(-1), { matrix, translation: undefined, scale: undefined });
      const buffer = json.buffers.push({ uri: 'sparse.bin', byteLength: 4 }) - 1;
      const bufferView = json.bufferViews.push({ buffer, byteLength: 4 }) - 1;
      const sparse = { count: 1, indices: { bufferView, componentType: 5121 }, values: { bufferView } };
      json.accessors.push({
        name: 'Sparse',
        type: 'SCALAR',
        componentType: 5121,
        count: 2,
        bufferView,
        byteOffset: 2,
        sparse,
      });
    });
    expect(project.run('assets', 'optimize', 'art/hero.gltf', '--out', 'out/hero.gltf').stderr).toBe('');
    const json = JSON.parse(project.read('out/hero.gltf'));
    expect([json.cameras, json.scenes[1]]).toEqual([cameras, { name: 'Empty' }]);
    expect(json.nodes.at(-1)).toEqual({ matrix, mesh: 2 });
    expect(json.images.map(({ mimeType }) => mimeType)).toEqual(['image/jpeg', 'image/webp']);
    expect(json.textures).toMatchObject([{ source: 0, extensions: { EXT_texture_webp: { source: 1 } } }]);
    const accessors = (await io.read(join(project.folder, 'out/hero.gltf'))).getRoot().listAccessors();
    expect([...accessors.find((accessor) => accessor.getName() === 'Sparse').getArray()]).toEqual([3, 1]);
    const { textures } = JSON.parse(project.run('assets', 'audit', 'art/hero.gltf', '--json').stdout);
    expect(textures.map(({ name }) => name)).toEqual(['a b.webp']);
  });

  test.each([
    ['the extension VRMC_vrm', (json) => json.extensionsUsed.push('VRMC_vrm')],
    ['the extras at /bufferViews/0', (json) => (json.bufferViews[0].extras = { lod: 1 })],
    [
      'compressed with KHR_draco_mesh_compression',
      (json) => (json.extensionsRequired = ['KHR_draco_mesh_compression']),
    ],
    ['may be cut short', (_, resources) => (resources['hero.bin'] = resources['hero.bin'].subarray(0, 999))],
    ['There is no file', (_, resources) => delete resources['hero.bin']],
    ['runs past its buffer view', (json) => (json.accessors[0].count *= 1000)],
    ['more than 1 GiB', (json) => json.accessors.push({ type: 'VEC4', componentType: 5126, count: 2 ** 30 })],
    [
      'more than 4,000,000 triangles',
      (json) =>
        (json.meshes[1].primitives[0].indices =
          json.accessors.push({ type: 'SCALAR', componentType: 5121, count: 12_000_003 }) - 1),
    ],
    ['the sampler of texture 0 is missing', (json) => (json.textures[0].sampler = 9)],
    ['its own ancestor', (json) => (json.nodes[1].children = [0])],
    ['refers to is missing', (json) => (json.accessors[0].bufferView = 999)],
    ['outside its folder', (json) => (json.images[0].uri = process.execPath)],
  ])('it says "%s", and writes nothing', async (words, change) => {
    const project = await projectWith(change);
    const before = project.snapshot('.');
    const { status, stderr } = project.run('assets', 'optimize', 'art/hero.gltf', '--out', 'out/hero.glb');
    expect([status, stderr]).toEqual([1, expect.stringContaining(words)]);
    expect(project.snapshot('.')).toEqual(before);
  });

  test('no input is overwritten: not the model, not through a link, and not its buffer', async () => {
    const project = await projectWith(() => {});
    symlinkSync('art', join(project.folder, 'link'));
    project.write({ 'art/other.gltf': project.read('art/hero.gltf') });
    const before = project.snapshot('art');
    for (const [input, out] of [
      ['hero', 'art/hero'],
      ['hero', 'link/hero'],
      ['other', 'art/hero'],
    ])
      expect(project.run('assets', 'optimize', `art/${input}.gltf`, '--out', `${out}.gltf`).stderr).toContain(
        'is an input',
      );
    expect(project.snapshot('art')).toEqual(before);
  });
});

test('a GLB that is cut short, or is not one, gets a clear error', async () => {
  const glb = await (await character()).glb();
  for (const bytes of [glb.subarray(0, 10), glb.subarray(0, 500), glb.subarray(0, glb.length - 500), 'hello', '']) {
    const project = new Project({ 'in.glb': bytes });
    const { status, stderr } = project.run('assets', 'optimize', 'in.glb', '--out', 'out.glb');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^\nerror\[bad-model\]: Cannot read the model in\.glb: .*\n {2}fix: .*\n$/),
    ]);
    expect(Object.keys(project.snapshot('.'))).toEqual(['in.glb']);
  }
});

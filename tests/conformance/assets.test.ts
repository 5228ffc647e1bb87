import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { image } from '../support/images.js';
import { ball, character, Model, patch } from '../support/models.js';
import { Project } from '../support/project.js';
import { bytesOf, keep, useThreePage } from '../support/three/rig.js';

const inPage = useThreePage();

/** From the front, from behind and from inside, as three.js loads and draws it. */
const viewsOf = (glb) =>
  inPage(
    async (bytes) => {
      const { three, GLTFLoader, draw } = rig;
      const { scene: model } = await new GLTFLoader().parseAsync(Uint8Array.from(bytes).buffer, '');
      const scene = new three.Scene().add(model, new three.HemisphereLight('#fff', '#446', 1.5));
      return [5, -5, 0.2].map((z) => {
        const [camera, sun] = [new three.PerspectiveCamera(40), new three.DirectionalLight('#fff', 1.5)];
        sun.position.set(2, 1, z);
        camera.position.set(z / 5, Math.abs(z) / 10, z);
        camera.lookAt(0, 0, 0);
        return draw({ scene: scene.add(sun), camera });
      });
    },
    [...glb],
  );

function pixelsThatDiffer(first, second) {
  const [one, other] = [first, second].map(bytesOf);
  return new Set([...one.keys()].filter((index) => Math.abs(one[index] - other[index]) > 1).map((index) => index >> 2))
    .size;
}

async function viewsAfter(model, draws, ...flags) {
  const project = new Project({ 'in.glb': await model.glb() });
  const { stdout } = project.run('assets', 'optimize', 'in.glb', '--out', 'out.glb', ...flags);
  expect(stdout).toMatch(new RegExp(`Draw calls .* ${draws} \\|\n`));
  return viewsOf(readFileSync(join(project.folder, 'out.glb')));
}

const changes = (before, after) => before.map((picture, view) => pixelsThatDiffer(picture, after[view]));

test('an optimised character draws the same from everywhere, and only --split-sides hides its inside', async () => {
  const model = await character();
  const before = await viewsOf(await model.glb());
  const [plain, both] = [await viewsAfter(model, 4), await viewsAfter(model, 3, '--join-named', '--split-sides')];
  for (const material of model.document.getRoot().listMaterials()) material.setDoubleSided(false);
  const culled = await viewsOf(await model.glb());
  await keep('character', [...before, ...plain, ...both, culled[1]]);
  expect(changes(before, plain)).toEqual([0, 0, 0]);
  expect(changes(before, both).map(Math.sign)).toEqual([0, 0, 1]);
  expect(changes(before, culled)[1]).toBeGreaterThan(1000);
});

test('normal maps on turned, stretched and mirrored siblings are lit the same after they join', async () => {
  const model = new Model();
  const tilt = await image(1, 1, () => [210, 170, 220])
    .png()
    .toBuffer();
  const material = model.material('Plaster');
  material.setNormalTexture(model.document.createTexture().setImage(tilt).setMimeType('image/png'));
  const part = patch(ball, 0, 1, [16, 8]);
  const tangents = part.vertices.map(({ uv: [u] }) => [Math.cos(2 * Math.PI * u), 0, -Math.sin(2 * Math.PI * u), -1]);
  for (const [index, width] of [0.6, 0.3, -0.6, -0.3].entries())
    model
      .node('', model.primitive(part, material).setAttribute('TANGENT', model.floats('VEC4', tangents)))
      .setTranslation([1.4 * (index % 2) - 0.7, 1.4 * (index >> 1) - 0.7, 0])
      .setRotation([0.6 * Math.sin(index), 0, 0.8 * Math.sin(index), Math.cos(index)])
      .setScale([width, 0.6, 0.5]);
  const [before, after] = [await viewsOf(await model.glb()), await viewsAfter(model, 2)];
  await keep('siblings', [...before, ...after]);
  expect(changes(before, after)).toEqual([0, 0, 0]);
});

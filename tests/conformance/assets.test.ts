import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { character } from '../support/models.js';
import { Project } from '../support/project.js';
import { bytesOf, keep, useThreePage } from '../support/three/rig.js';

const inPage = useThreePage();

/** From the front and from behind, as three.js loads and draws it. */
const viewsOf = (glb) =>
  inPage(
    async (bytes) => {
      const { three, GLTFLoader, draw } = rig;
      const { scene: model } = await new GLTFLoader().parseAsync(Uint8Array.from(bytes).buffer, '');
      const scene = new three.Scene().add(model, new three.HemisphereLight('#fff', '#446', 1.5));
      return [5, -5].map((z) => {
        const [camera, sun] = [new three.PerspectiveCamera(40), new three.DirectionalLight('#fff', 1.5)];
        sun.position.set(2, 1, z);
        camera.position.set(1, 0.5, z);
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

test('an optimised character draws the same from the front and from behind', async () => {
  const model = await character();
  const project = new Project({ 'in.glb': await model.glb() });
  expect(project.run('assets', 'optimize', 'in.glb', '--out', 'out.glb').status).toBe(0);
  const [before, after] = [
    await viewsOf(await model.glb()),
    await viewsOf(readFileSync(join(project.folder, 'out.glb'))),
  ];
  for (const material of model.document.getRoot().listMaterials()) material.setDoubleSided(false);
  const culled = await viewsOf(await model.glb());
  await keep('character', [...before, ...after, culled[1]]);
  expect([0, 1].map((view) => pixelsThatDiffer(before[view], after[view]))).toEqual([0, 0]);
  expect(pixelsThatDiffer(before[1], culled[1])).toBeGreaterThan(1000);
});

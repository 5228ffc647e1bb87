import { material } from 'mordant';
import { analyse } from 'mordant/compiler';
import { commercialMaster, hair, pbr, toon, unlit } from 'mordant/materials';
import { expect, test } from 'vitest';
import { bundleOf, faultsOf } from '../../../../../tests/support/shaders.js';
import { threeEngine } from './three-engine.js';

const options = [[], ['morphing', 'skinning'], ['morphing', 'instancing']];

async function engineTextures(engineOptions, base = pbr()) {
  const shader = material('test', { engine: threeEngine(engineOptions), base, options });
  const { manifest } = await bundleOf(shader, 'glsl-es');
  return manifest.shaders[0].variants.map(({ passes }) => passes[0].textures.map(({ name }) => name).toSorted());
}

test.each([{ shadows: 4 }, { shadows: 3 }, { shadows: 0, pointShadows: 4 }])(
  'with %j, no mesh needs over eight of its textures',
  async (engineOptions) => {
    expect((await engineTextures(engineOptions)).map(({ length }) => length)).toEqual([6, 8, 8]);
  },
);

test('what is not asked for, or not lit, takes no texture', async () => {
  expect((await engineTextures({ shadows: 0, pointShadows: 0 }))[0]).toEqual(['dfgLUT', 'sceneEnvironment']);
  expect((await engineTextures({}, unlit()))[0]).toEqual([]);
});

test.each([
  [{ shadows: 5 }, '`shadows`'],
  [{ shadows: 3, pointShadows: 2 }, 'With 3 `shadows`, `pointShadows`'],
  [{ shadow: 1 }, 'shadow'],
])('%j is refused', (engineOptions, message) => {
  expect(faultsOf(() => threeEngine(engineOptions))).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('no lint finds anything in it, under any base or the master material', () => {
  const shaders = [pbr, toon, hair, unlit].map((base) =>
    material(base.name, { engine: threeEngine(), base: base({ castsShadow: true }), options }),
  );
  const master = commercialMaster({ engine: threeEngine() });
  expect(analyse([...shaders, master], { lint: true, instrumented: true })).toMatchObject({
    diagnostics: [],
    warnings: [],
  });
});

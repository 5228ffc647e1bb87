import { material, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';
import { applyPreset, openBundle } from 'mordant/runtime';
import { expect, test } from 'vitest';
import { bundleOf } from '../../../tests/support/shaders.js';
import { MaterialLifecycle } from './lifecycle.js';

const presets = {
  festival: { pbr: { roughness: 0.25 }, $textures: { baseColor: 'art\\festival.png', orm: ['satin.png'] } },
  winter: { pbr: { roughness: 0.75 }, $textures: { baseColor: 'winter.png' } },
};
const base = pbr({ baseColor: texture2d('baseColor', { colorSpace: 'srgb' }), orm: texture2d('orm') });
const { manifest } = await bundleOf(material('gown', { base, presets }), 'wgsl');

/** Its textures are their paths. */
class Gown extends MaterialLifecycle {
  build(loaded) {
    this.adopt(loaded, 'default', loaded.manifest.variants[0]);
  }

  setTexture(name, texture) {
    if (texture === 'refused.png') throw new Error('This image is refused.');
    if (texture) this.textures.set(name, texture);
    else this.textures.delete(name);
  }

  get look() {
    return { ...Object.fromEntries(this.textures), roughness: this.params.current.cells[4] };
  }
}

async function dressed() {
  const gown = new Gown(openBundle({ manifest }).shader('gown'), 'wgsl');
  await gown.setTier();
  gown.setTexture('orm', 'cotton.png');
  await applyPreset(gown, gown.presets.festival, async (path) => path);
  return gown;
}

const FESTIVAL = { baseColor: 'art/festival.png', orm: 'satin.png', roughness: 0.25 };

test('a preset sets its values and textures, and the next one gives back those that it does not name', async () => {
  const gown = await dressed();
  expect(gown.look).toEqual(FESTIVAL);
  await applyPreset(gown, gown.presets.winter, (path) => path);
  expect(gown.look).toEqual({ baseColor: 'winter.png', orm: 'cotton.png', roughness: 0.75 });
  gown.setTexture('baseColor', 'own.png');
  await applyPreset(gown, {}, (path) => path);
  expect(gown.look).toEqual({ baseColor: 'own.png', orm: 'cotton.png', roughness: 1 });
});

test.each([
  [{ pbr: { roughness: 2 }, $textures: { orm: 'a.png' } }, 'pbr.roughness must be at most 1'],
  [{ $textures: { albedo: 'a.png' } }, 'There is no texture albedo. The choices are: baseColor, orm.'],
  [{ $textures: { orm: 3 } }, '$textures.orm must be a path or a list of paths, but is 3.'],
  [{ $textures: { baseColor: 'a.png', orm: 'missing.png' } }, 'No missing.png.'],
  [{ $textures: { baseColor: 'a.png', orm: 'refused.png' } }, 'This image is refused.'],
])('a faulty preset changes nothing: %j', async (preset, message) => {
  const gown = await dressed();
  const load = async (path) => (path === 'missing.png' ? Promise.reject(new Error(`No ${path}.`)) : path);
  await expect(applyPreset(gown, preset, load)).rejects.toThrow(message);
  expect(gown.look).toEqual(FESTIVAL);
});

test('a slow preset does not replace a later one', async () => {
  const gown = await dressed();
  let finish;
  const slow = applyPreset(gown, gown.presets.winter, () => new Promise((resolve) => (finish = resolve)));
  await applyPreset(gown, gown.presets.festival, (path) => path);
  finish('winter.png');
  await slow;
  expect(gown.look).toEqual(FESTIVAL);
});

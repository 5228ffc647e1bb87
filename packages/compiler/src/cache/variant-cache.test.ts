import { createHash } from 'node:crypto';
import { effect, fullscreen, material, param, texture2d, vec4, when } from 'mordant';
import { analyse, compile } from 'mordant/compiler';
import { commercialMaster, pbr } from 'mordant/materials';
import { expect, test } from 'vitest';
import tree from '../../../../examples/own-engine.js';

function memoryCache() {
  const entries = new Map();
  return {
    writes: 0,
    digest: (...parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex'),
    read: (key) => structuredClone(entries.get(key)),
    write(key, entry) {
      this.writes++;
      entries.set(key, structuredClone(entry));
    },
  };
}

/** Builds with the cache and without, which must agree, and gives the number of variants that were stored. */
async function expectSame(cache, shaders, options = {}) {
  const before = cache.writes;
  const cached = await compile(shaders, { ...options, cache });
  expect(structuredClone(cached)).toEqual(structuredClone(await compile(shaders, options)));
  return cache.writes - before;
}

const image = texture2d('image', { colorSpace: 'linear' });

test('a second build compiles nothing, and gives the same files and positions', async () => {
  const cache = memoryCache();
  const declare = () => [commercialMaster({ tiers: { high: {}, low: { without: ['shine'] } } }), tree];
  expect(await expectSame(cache, declare())).toBe(4);
  expect(await expectSame(cache, declare())).toBe(0);
});

test('whatever changes the output is a miss', async () => {
  const cache = memoryCache();
  const declare = ({ name = 'a', scale = 2, initial = 1, texture = image, label = 'x' } = {}) =>
    fullscreen(name, {
      params: { gain: param.float(initial) },
      fragment: ({ params, uv }) => texture.sample(uv.mul(scale).named(label)).mul(params.gain.mul(3)),
    });
  const changes = [{}, { name: 'b' }, { scale: 3 }, { initial: 2 }, { label: 'y' }];
  for (const change of [...changes, { texture: texture2d('image', { colorSpace: 'srgb' }) }])
    expect(await expectSame(cache, declare(change))).toBe(1);
  for (const options of [{ targets: ['msl'] }, { hoist: false }])
    expect(await expectSame(cache, declare(), options)).toBe(1);
});

test('code that has only moved is a hit, with its new positions', async () => {
  const cache = memoryCache();
  const here = fullscreen('a', { fragment: ({ uv }) => image.sample(uv) });
  const there = fullscreen('a', { fragment: ({ uv }) => image.sample(uv) });
  expect([await expectSame(cache, here), await expectSame(cache, there)]).toEqual([1, 0]);
  const lineOf = (shader) => analyse(shader, { cache }).shaders[0].variants[0].textures[0].position.line;
  expect(lineOf(there)).toBe(lineOf(here) + 1);
});

test('a change that only the proof records is seen', async () => {
  const cache = memoryCache();
  const declare = (samplesAlone) => {
    let hasRun = false;
    const guest = effect('guest', { parasitic: true, apply: () => void (hasRun = true) });
    const host = effect('host', {
      apply({ surface, uv }) {
        if (hasRun || samplesAlone) surface.albedo = image.sample(uv).rgb;
        hasRun = false;
      },
    });
    return material('a', { base: pbr({}), effects: [guest, host] });
  };
  expect(await expectSame(cache, declare(true))).toBe(1);
  expect(analyse(declare(false), { cache }).diagnostics[0].code).toBe('not-parasitic');
});

test('faults are never stored, and keep their positions', async () => {
  const cache = memoryCache();
  const overBudget = material('a', { base: pbr({ baseColor: image }), budget: { textures: 0 } });
  const misused = fullscreen('b', { fragment: ({ uv }) => (when(uv, () => {}), vec4(1)) });
  for (const shader of [overBudget, misused]) {
    expect(await expectSame(cache, shader)).toBe(0);
    expect(analyse(shader, { cache }).diagnostics[0].position.file).toMatch(/variant-cache\.test\.ts$/);
  }
});

test("a report can use a build's entry, but a build needs more than a report's", async () => {
  const cache = memoryCache();
  const shader = commercialMaster({ tiers: { high: {} } });
  analyse(shader, { cache });
  expect(await expectSame(cache, shader)).toBe(1);
  analyse(shader, { cache });
  expect(cache.writes).toBe(2);
});

test('a stored entry point gives way to a new shader that takes its name', async () => {
  const cache = memoryCache();
  const [dashed, underscored] = ['a-b', 'a_b'].map((name) => fullscreen(name, { fragment: () => vec4(1) }));
  await expectSame(cache, underscored);
  expect(await expectSame(cache, [dashed, underscored])).toBe(2);
});

import { effect, texture2d } from 'mordant';
import { describe, expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, patch } from '../../../../tests/support/patch.js';
import { bundleOf, faultsOf } from '../../../../tests/support/shaders.js';
import { hair, pbr, toon, unlit } from '../index.js';

const [baseColor, normal] = [texture2d('baseColor', { colorSpace: 'linear' }), texture2d('normal')];

const show = (field) =>
  effect('show', {
    finish({ surface, lit }) {
      lit.color = surface[field];
    },
  });

const fade = effect('fade', {
  apply({ surface }) {
    surface.alpha = surface.alpha.mul(0.5);
  },
});

const BASES = {
  pbr,
  toon: (options) => toon({ outline: 'none', ...options }),
  hair: (options) => hair({ alpha: 'opaque', doubleSided: false, ...options }),
  unlit,
};

describe.each(Object.entries(BASES))('%s', (_, base) => {
  const withAlpha = (alpha, mode, effects = []) =>
    drawPatch(linear(base({ baseColor, alpha: mode }), [...effects, show('albedo')]), {
      textures: { baseColor: [1, 0, 0, alpha] },
      background: [0, 0, 1, 1],
    })();

  test('ignores alpha, tests it after the effects, or blends by it', () => {
    expect(withAlpha(0.1, 'opaque')).toEqual([1, 0, 0, 1]);
    expect([withAlpha(0.5, 'test'), withAlpha(0.49, 'test')]).toEqual([
      [1, 0, 0, 1],
      [0, 0, 1, 1],
    ]);
    expect(withAlpha(0.9, 'test', [fade])).toEqual([0, 0, 1, 1]);
    expect(withAlpha(0.25, 'blend')).toEqual([0.25, 0, 0.75, 1]);
  });

  test('bends its normal by a map with green up, and turns all of it round on a back face', () => {
    const shader = linear(base({ normal, doubleSided: true }), [show('normal')]);
    const textures = { normal: [0.74, 0.8, 0.82, 1] };
    expect(colorOf(shader, { textures })).toEqual(near([0.48, 0.6, 0.64]));
    expect(colorOf(shader, { textures, mesh: patch({ tangent: [1, 0, 0, -1] }) })).toEqual(near([0.48, -0.6, 0.64]));
    expect(colorOf(shader, { textures, mesh: patch({ back: true }) })).toEqual(near([-0.48, 0.6, 0.64]));
    expect(drawPatch(linear(base({})), { mesh: patch({ back: true }) })()).toEqual([0, 0, 0, 0]);
  });

  test('takes the colour of the vertices only when asked', () => {
    const albedo = (vertexColor) =>
      colorOf(linear(base({ vertexColor }), [show('albedo')]), { mesh: patch({ color: [0.5, 0.25, 0, 1] }) });
    expect([albedo(true), albedo(false)]).toEqual([
      [0.5, 0.25, 0],
      [1, 1, 1],
    ]);
  });

  test.each([
    ['opaque', []],
    ['test', ['baseColor']],
    ['blend', ['baseColor']],
  ])('when %s, has a shadow pass that writes only depth and reads %j', async (alpha, textures) => {
    const { manifest, files } = await bundleOf(
      linear(base({ baseColor, normal, alpha, castsShadow: true })),
      'glsl-es',
    );
    const pass = manifest.shaders[0].variants[0].passes.find(({ name }) => name === 'shadow');
    expect(pass).toMatchObject({ colorTargets: [], state: { depth: { write: true }, blend: null } });
    expect(pass.textures.map(({ name }) => name)).toEqual(textures);
    expect(files.get(pass.stages.fragment.file).includes('discard')).toBe(textures.length > 0);
  });

  test("refuses a misspelt option at the author's line", () => {
    for (const options of [
      { basecolor: baseColor },
      { alpha: 'mask' },
      { doubleSided: 'yes' },
      { baseColor: 'cloth.png' },
      { baseColor: texture2d('unstated') },
      { normal: texture2d('normal', { colorSpace: 'srgb' }) },
    ])
      expect(faultsOf(() => linear(base(options)))).toMatchObject([
        { code: 'bad-option', position: { file: expect.stringMatching(/test\.ts$/) } },
      ]);
  });
});

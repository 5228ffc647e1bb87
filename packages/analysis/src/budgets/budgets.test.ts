import { effect, f32, loop, material, texture2d, variable, vec4 } from 'mordant';
import { commercialMaster, pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { codesOf, faultsOf, screen, variantOf } from '../../../../tests/support/shaders.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const layered = (count, rest) =>
  material('layered', {
    base: pbr({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }),
    effects: times(count - 1, (index) => {
      const layer = texture2d(`layer${index}`);
      return effect(`overlay${index}`, {
        apply: ({ surface, uv }) => void (surface.albedo = surface.albedo.mul(layer.sample(uv).rgb)),
      });
    }),
    ...rest,
  });

describe('Texture-8', () => {
  test('eight textures fit', () => {
    expect(codesOf(() => layered(8))).toEqual([]);
  });

  test('a ninth fails, and each is listed with the block that brought it', () => {
    const [fault] = faultsOf(() => layered(9));
    expect(fault.message).toBe('`layered` binds 9 textures, but its budget is 8.');
    expect(fault.notes.map(({ message }) => message)).toEqual([
      '`baseColor` comes from pbr.',
      ...times(8, (index) => `\`layer${index}\` comes from overlay${index}.`),
    ]);
  });

  test('the budget can be changed, for a material or a tier, and the report says so', () => {
    expect(variantOf(layered(9, { budget: { textures: 9 } }))).toMatchObject({
      materialTextures: 9,
      budget: { textures: 9 },
    });
    expect(faultsOf(() => layered(3, { tiers: { high: {}, low: { budget: { textures: 2 } } } }))).toMatchObject([
      { message: expect.stringContaining('Variant `low`') },
    ]);
  });

  test("it cannot lift a platform's limit", () => {
    expect(codesOf(() => layered(17, { budget: { textures: 99 } }))).toEqual(['platform-limit']);
  });

  test('a texture that no output needs is not bound', () => {
    const unused = effect('unused', { apply: ({ uv }) => void texture2d('unused').sample(uv) });
    expect(variantOf(material('test', { base: pbr(), effects: [unused] })).materialTextures).toBe(0);
  });
});

describe("the config's budgets", () => {
  const { total } = variantOf(layered(4), { costs: true }).costs;

  test.each([
    ['textures', 'texture-budget'],
    ['samples', 'sample-budget'],
    ['arithmetic', 'arithmetic-budget'],
    ['registers', 'register-budget'],
    ['uniformBytes', 'uniform-budget'],
  ])('%s pass at the reported figure, and fail at one less', (name, code) => {
    const within = (limit) => codesOf(() => layered(4), { budgets: { '*': { [name]: limit } } });
    expect([within(total[name]), within(total[name] - 1)]).toEqual([[], [code]]);
  });

  test('variants are counted in each tier', () => {
    const within = (variants) =>
      faultsOf(() => commercialMaster({ options: [[], ['skinning']] }), { budgets: { low: { variants } } });
    expect(within(2)).toEqual([]);
    expect(within(1)).toMatchObject([{ code: 'variant-budget', message: expect.stringContaining('tier `low`') }]);
  });

  test("a tier's budget leaves the other tiers alone", () => {
    const tiered = () => layered(3, { tiers: { high: {}, low: {} } });
    expect(faultsOf(tiered, { budgets: { low: { samples: 2 } } }).map(({ message }) => message)).toEqual([
      'Variant `low` of `layered` takes 3 samples a pixel, but its budget is 2.',
    ]);
  });

  test('a material cannot lift one', () => {
    const budgets = { '*': { textures: 9 } };
    expect(codesOf(() => layered(9), { budgets })).toEqual([]);
    expect(codesOf(() => layered(10, { budget: { textures: 12 } }), { budgets })).toEqual(['texture-budget']);
  });

  test('a loop with no bound is over any budget', () => {
    const endless = screen(({ params, uv }) => {
      const sum = variable(f32(0));
      loop(params.any, (i) => sum.set(sum.get().add(texture2d('map').sampleLevel(uv.mul(f32(i)), 0).r)));
      return vec4(sum.get());
    });
    expect(faultsOf(() => endless, { budgets: { '*': { samples: 1_000_000 } } })).toMatchObject([
      { code: 'sample-budget', message: expect.stringContaining('no bound') },
    ]);
  });
});

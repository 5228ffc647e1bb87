import {
  cos,
  effect,
  exp2,
  f32,
  half,
  log,
  loop,
  material,
  param,
  select,
  sin,
  texture2d,
  uniformBlock,
  uniformIf,
  variable,
  vec3,
  vec4,
  when,
} from 'mordant';
import { commercialMaster, unlit } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { screen, variantOf } from '../../../../tests/support/shaders.js';

const map = texture2d('map');
const passOf = (fragment) => variantOf(screen(fragment), { costs: true }).passes[0];
const costOf = (fragment) => passOf(fragment).stages.fragment;
const arithmeticOf = (fragment) => costOf(fragment).estimates.arithmetic;

/** Runs `body` with a variable, and returns what it then holds. */
const changing = (start, body) => {
  const held = variable(start);
  body(held);
  return vec4(held.get());
};

describe('a stage', () => {
  test('has its arithmetic counted by class, in scalars, with a multiplication and its addition as one', () => {
    const { shortest, longest } = arithmeticOf(({ uv }) =>
      vec4(uv.mul(uv.yx).add(3), exp2(uv.x), select(uv.x.lt(uv.y), uv.x, 2)),
    );
    expect(longest).toMatchObject({ float: 2, transcendental: 1, integer: 0, logic: 2, total: 5 });
    expect(shortest).toEqual(longest);
  });

  test('skips a branch on its shortest path, and tells uniform branches from divergent ones', () => {
    const cost = costOf(({ params, uv }) =>
      changing(uv.x, (held) => {
        uniformIf(params.on, () => held.set(sin(held.get()).add(map.sample(uv).r)));
        when(uv.y.gt(0.5), () => held.set(cos(held.get())));
      }),
    );
    const { shortest, longest } = cost.estimates.arithmetic;
    expect([shortest.transcendental, longest.transcendental]).toEqual([0, 2]);
    expect(cost).toMatchObject({ samples: { min: 0, max: 1 }, branches: { uniform: 1, divergent: 1 } });
  });

  test.each([
    ['count', { min: 0, max: 4 }, 4],
    ['any', { min: 0, max: null }, null],
  ])('runs a loop over `%s` as often as its range allows', (name, turns, most) => {
    const cost = costOf(({ params, uv }) =>
      changing(uv.x, (held) => loop(params[name], () => held.set(sin(held.get())))),
    );
    expect(cost.loops).toMatchObject([{ turns, position: { file: expect.stringContaining('costs.test.ts') } }]);
    expect(cost.estimates.arithmetic.longest.transcendental).toBe(most);
  });

  test('counts a read as dependent only where its coordinates come from another', () => {
    expect(costOf(({ uv }) => map.sample(uv).add(map.sample(uv.mul(2)))).dependentReads).toBe(0);
    expect(costOf(({ uv }) => map.sample(map.sample(uv).xy)).dependentReads).toBe(1);
    const chased = ({ uv }) =>
      changing(vec4(uv, uv), (held) => loop(3, () => held.set(map.sampleLevel(held.get().xy, 0))));
    expect(costOf(chased).dependentReads).toBe(1);
  });

  test('loses occupancy, and then spills, as more values stay alive across a loop', () => {
    const keeping = (count) =>
      costOf(({ params, uv }) => {
        const held = Array.from({ length: count }, (_, index) => variable(vec4(uv, uv).mul(index + 2)));
        loop(params.count, () => held.forEach((one, index) => one.set(sin(held[(index + 1) % count].get()))));
        return held.reduce((sum, one) => sum.add(one.get()), vec4(0));
      }).estimates;
    expect([2, 10, 20].map(keeping)).toMatchObject([
      { occupancy: 1, spills: false },
      { occupancy: 0.5, spills: false },
      { spills: true },
    ]);
    expect(keeping(10).registers).toBeGreaterThanOrEqual(40);
  });

  test('gives the share of its arithmetic that is in half precision', () => {
    const { estimates } = costOf(({ uv }) =>
      vec4(
        half(() => sin(map.sample(uv).rgb)),
        sin(uv.x),
      ),
    );
    expect(estimates.halfShare).toBe(0.75);
  });

  test('gives the bytes of its blocks, and how many of them are padding', () => {
    const block = uniformBlock('Loose', { group: 0, binding: 0, fields: { a: f32, b: vec3, c: vec3 } });
    expect(costOf(() => vec4(block.b.add(block.c), block.a))).toMatchObject({ uniformBytes: 48, paddingBytes: 20 });
  });

  test('has its slots counted on each target', () => {
    const { slots } = passOf(({ uv }) => map.sample(uv).add(texture2d('other').sample(uv)));
    expect(slots.map(({ target, stages }) => [target, stages.fragment.textures, stages.vertex.textures.used])).toEqual([
      ['msl', { used: 2, free: 29 }, 0],
      ...['glsl-es', 'wgsl', 'spirv'].map((target) => [target, { used: 2, free: 14 }, 0]),
    ]);
  });
});

describe('an effect', () => {
  const masked = (name) =>
    effect(name, {
      masks: [name],
      apply: ({ surface, masks }) => void (surface.albedo = surface.albedo.mul(masks[name])),
    });
  const costsOf = (...names) =>
    variantOf(material('test', { base: unlit(), effects: names.map(masked) }), { costs: true }).costs;

  test('pays for a texture of masks that it has to itself, and one that several use is shared', () => {
    const { effects, shared } = costsOf('a', 'b', 'c', 'd', 'e');
    // Were the masks packed again, removing any one of the five would save the second texture.
    expect(effects.map(({ name, textures, samples }) => [name, textures, samples])).toEqual([
      ...['a', 'b', 'c', 'd'].map((name) => [name, 0, 0]),
      ['e', 1, 1],
    ]);
    expect(shared).toMatchObject({ textures: 1, samples: 1 });
  });

  test('that another cannot do without has no figures, and fails nothing', () => {
    const glow = effect('glow', { apply: ({ surface, uv }) => void (surface.emissive = map.sample(uv).rgb) });
    const hue = effect('hue', { apply: ({ surface }) => void (surface.albedo = log(surface.emissive)) });
    const { costs } = variantOf(material('test', { base: unlit(), effects: [glow, hue] }), { costs: true });
    expect(costs.effects).toMatchObject([
      { name: 'glow', samples: null },
      { name: 'hue', samples: 0 },
    ]);
  });

  test("is not blamed for another's loop with no bound", () => {
    const blur = effect('blur', {
      params: { taps: param.int(2) },
      apply: ({ params, surface, uv }) =>
        loop(params.taps, (tap) => void (surface.albedo = surface.albedo.add(map.sample(uv.add(f32(tap))).rgb))),
    });
    const { costs } = variantOf(material('test', { base: unlit(), effects: [masked('a'), blur] }), { costs: true });
    expect(costs.effects).toMatchObject([
      { name: 'a', samples: 1 },
      { name: 'blur', samples: null },
    ]);
  });

  test('costs what a material without it saves, and the rows add up', () => {
    const costsIn = (tier) => {
      const master = commercialMaster();
      return variantOf({ ...master, variants: master.variants.filter(({ name }) => name === tier) }, { costs: true })
        .costs;
    };
    const { total, base, effects, shared } = costsIn('high');
    expect(effects.find(({ name }) => name === 'shine')).toMatchObject({ textures: 0, samples: 0 });
    expect(effects.find(({ name }) => name === 'flow').samples).toBe(total.samples - costsIn('low').total.samples);
    for (const name of Object.keys(total))
      expect([base, ...effects, shared].reduce((sum, row) => sum + row[name], 0)).toBe(total[name]);
  });
});

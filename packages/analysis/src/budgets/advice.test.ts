import { effect, f32, loop, material, texture2d, variable, vec4 } from 'mordant';
import { commercialMaster, pbr } from 'mordant/materials';
import { expect, test } from 'vitest';
import { faultsOf, screen } from '../../../../tests/support/shaders.js';

const adviceOn = (shader, budget, tier = '*') => faultsOf(() => shader, { budgets: { [tier]: budget } })[0].advice;

/** Each read is a name, the channels that are used, the texture's options and a scale for its coordinates. */
const reading = (...reads) =>
  screen(({ uv }) =>
    reads.reduce((sum, [name, channels, options, scale]) => {
      const texel = texture2d(name, options).sample(scale ? uv.mul(scale) : uv);
      return [...channels].reduce((total, channel) => total.add(texel[channel]), sum);
    }, vec4(0)),
  );

const SRGB = { colorSpace: 'srgb' };

test('textures of which few channels are read can be packed together', () => {
  expect(adviceOn(reading(['a', 'r'], ['b', 'g'], ['c', 'rg'], ['d', 'rgba']), { textures: 1 })).toEqual([
    'Pack `a`.r, `b`.g and `c`.rg into one texture, which saves 2.',
  ]);
});

test("data goes in a colour's alpha, and never in the channels that sRGB decodes", () => {
  expect(adviceOn(reading(['normal', 'rgb'], ['color', 'rgb', SRGB], ['mask', 'r']), { textures: 1 })).toEqual([
    'Pack `color`.rgb and `mask`.r into one texture, which saves 1.',
  ]);
  expect(adviceOn(reading(['grey', 'r', SRGB], ['flow', 'rg']), { textures: 1 })).toEqual([]);
});

test('textures with different samplers stay apart', () => {
  expect(adviceOn(reading(['a', 'r'], ['b', 'r', { filter: 'nearest' }]), { textures: 1 })).toEqual([]);
});

test('textures that are read at different places save a binding, but no sample', () => {
  const shader = reading(['a', 'r'], ['b', 'r', {}, 8]);
  expect(adviceOn(shader, { textures: 1 })).toHaveLength(1);
  expect(adviceOn(shader, { samples: 1 })).toEqual([]);
});

test('the samples that packing saves are those that a pixel no longer takes', () => {
  const [a, b] = [texture2d('a'), texture2d('b')];
  const looped = screen(({ uv }) => {
    const total = variable(f32(0));
    loop(4, (iteration) =>
      total.set(total.get().add(a.sample(uv.add(f32(iteration))).r.mul(b.sample(uv.add(f32(iteration))).r))),
    );
    return vec4(total.get());
  });
  expect(adviceOn(looped, { samples: 1 })).toEqual(['Pack `a`.r and `b`.r into one texture, which saves 4.']);
  const twoLevels = screen(({ uv }) => vec4(a.sampleLevel(uv, 0).r.add(b.sampleLevel(uv, 3).r)));
  expect(adviceOn(twoLevels, { samples: 1 })).toEqual([]);
});

test('the effect to drop is named with its tier, and dropping it does as promised', () => {
  expect(adviceOn(commercialMaster(), { samples: 6 }, 'medium')).toContain(
    'Leaving `flow` out of tier `medium` brings it to 6.',
  );
  expect(faultsOf(commercialMaster, { budgets: { low: { samples: 6 } } })).toEqual([]);
});

const layer = (name, rest) =>
  effect(name, {
    apply: ({ surface, uv }) => void (surface.albedo = surface.albedo.mul(texture2d(name).sample(uv).rgb)),
    ...rest,
  });

test('where no one effect is enough, several are named', () => {
  const shader = material('test', { base: pbr(), effects: ['a', 'b', 'c'].map((name) => layer(name)) });
  expect(adviceOn(shader, { textures: 1 })).toEqual(['Leaving `a` and `b` out of tier `default` brings it to 1.']);
});

test('a parasitic effect goes with the one that pays for its mask', () => {
  const masked = (name, parasitic) =>
    layer(name, {
      parasitic,
      masks: ['m'],
      apply: ({ surface, masks }) => void (surface.roughness = surface.roughness.mul(masks.m)),
    });
  const shader = material('test', { base: pbr(), effects: [masked('owner', false), masked('guest', true)] });
  expect(adviceOn(shader, { textures: 0 })).toEqual([
    'Leaving `owner` and `guest` out of tier `default` brings it to 0.',
  ]);
});

test('an effect that saves nothing is not named with those that save together', () => {
  const plain = layer('plain', { apply: ({ surface, uv }) => void (surface.roughness = uv.x) });
  const masked = (name) =>
    layer(name, {
      masks: [name],
      apply: ({ surface, masks }) => void (surface.albedo = surface.albedo.mul(masks[name])),
    });
  const shader = material('test', { base: pbr(), effects: [plain, masked('a'), masked('b')] });
  expect(adviceOn(shader, { textures: 0 })).toEqual(['Leaving `a` and `b` out of tier `default` brings it to 0.']);
});

import { analyse } from 'mordant/compiler';
import { unlit } from 'mordant/materials';
import { pack } from 'mordant/runtime';
import { expect, test } from 'vitest';
import { bundleOf, faultsOf } from '../../../../tests/support/shaders.js';
import { effect, material, param } from '../index.js';

const params = {
  spots: param.list(param.group({ at: param.vec2([0, 0]), size: param.float(1, { max: 2 }) }), { max: 2 }),
};
const spotted = (presets, check) =>
  material('spotted', { base: unlit(), effects: [effect('spots', { params, check })], presets });

test('the manifest has each preset, complete and ready to pack', async () => {
  const red = { unlit: { color: '#ff0000' }, spots: { spots: [{ at: new Float32Array([1, 2]) }] } };
  const { files } = await bundleOf(spotted({ red }), 'wgsl');
  const manifest = JSON.parse(files.get('manifest.json'));
  expect(manifest.shaders[0].presets.red.spots).toEqual({ spots: [{ at: [1, 2], size: 1 }] });
  expect(pack(manifest, 'spotted', manifest.shaders[0].presets.red)).toEqual(pack(manifest, 'spotted', red));
});

test('a check sees the defaults and each preset, and what it finds is a warning', () => {
  const check = ({ spots }) =>
    spots.length === 1 ? [] : [{ parameter: 'spots', message: `It has ${spots.length}.`, fix: 'Have one.' }];
  const { ok, warnings } = analyse(
    spotted({ one: { spots: { spots: [{}] } }, two: { spots: { spots: [{}, {}] } } }, check),
  );
  expect([ok, ...warnings.map(({ message }) => message)]).toEqual([
    true,
    'The defaults of `spotted`, at spots.spots: It has 0.',
    'Preset `two` of `spotted`, at spots.spots: It has 2.',
  ]);
});

test.each([
  [
    'a value out of range',
    () => spotted({ big: { spots: { spots: [{ size: 3 }] } } }),
    'Preset `big`: spots.spots[0].size must be at most 2',
  ],
  ['an unknown key', () => spotted({ odd: { spot: {} } }), 'Preset `odd`: There is no parameter spot.'],
  ['a list of presets', () => spotted([{}]), '`presets` takes an object'],
  ['a check that throws', () => spotted({}, ({ spots }) => spots[0].size), 'This code threw TypeError'],
  ['a check that returns nothing', () => spotted({}, () => {}), 'The `check` of `spots` returned undefined.'],
])("%s is an error at the author's line", (_, declare, message) => {
  expect(faultsOf(declare)).toMatchObject([
    { message: expect.stringContaining(message), position: { file: expect.stringMatching(/presets\.test\.ts$/) } },
  ]);
});

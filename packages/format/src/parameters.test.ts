import { expect, test } from 'vitest';
import { allowedValues, pack, toCells } from './index.js';

const number = (rest = {}) => ({
  kind: 'number',
  scalar: 'f32',
  columns: 1,
  rows: 1,
  default: 0.05,
  min: 0,
  max: 0.1,
  ...rest,
});
const color = (rest = {}) => ({ kind: 'color', channels: 3, colorSpace: 'srgb', default: [1, 1, 1], ...rest });
const group = (fields) => ({
  kind: 'group',
  fields: Object.entries(fields).map(([name, parameter]) => ({ name, parameter })),
});

const dye = group({
  enabled: { kind: 'toggle', default: true },
  regions: { kind: 'list', max: 2, default: [], element: group({ color: color(), amount: number() }) },
  steps: number({ scalar: 'i32', default: 1, max: 9 }),
});

test('values flatten in order, with defaults for what is left out and room for whole lists', () => {
  expect(toCells(dye, { regions: [{ color: [0, 0.5, 1] }], steps: 3 })).toEqual(
    [1, 1, 0, 0.5, 1, 0.05, 1, 1, 1, 0.05, 3].map(Math.fround),
  );
});

test('floats and colours are rounded to 32 bits, and integers are not', () => {
  expect(toCells(color(), [0.1, 0.2, 0.3])).toEqual([0.1, 0.2, 0.3].map(Math.fround));
  const integer = number({ scalar: 'u32', max: undefined });
  expect([2 ** 32 - 1, -0].flatMap((value) => toCells(integer, value))).toEqual([2 ** 32 - 1, 0]);
});

test('`pack` takes a list up to its `max`, and refuses a longer one', () => {
  const steps = [1, 9].map((cell) => ({ op: 'cell', cell }));
  const writes = [0, 1].map((step) => ({ offset: step * 4, scalar: 'f32', step }));
  const variants = [{ name: 'default', packing: { byteLength: 8, steps, writes } }];
  const manifest = { formatVersion: 1, shaders: [{ name: 'dye', parameters: dye, variants }] };
  expect(() => pack(manifest, 'dye', { regions: [{}, {}, {}] })).toThrow('regions must be a list of at most 2');
  const bytes = pack(manifest, 'dye', { regions: [{}, { amount: 0.0625 }] });
  expect([...new Float32Array(bytes)]).toEqual([2, 0.0625]);
});

test('the alpha of a picked colour is kept, or refused where there is no room for it', () => {
  const picked = { h: 0, s: 1, v: 1, a: 0.5 };
  expect(toCells(color({ channels: 4 }), picked)).toEqual([1, 0, 0, 0.5]);
  expect(() => toCells(color(), picked)).toThrow('must be 3 numbers');
});

test.each([
  ['#f08'],
  ['#FF0088'],
  ['#ff0088ff'],
  [[1, 0, 0x88 / 255, 1]],
  [[1, 0, 0x88 / 255]],
  [new Float64Array([1, 0, 0x88 / 255])],
  [{ h: -0x88 / 255 / 6, s: 1, v: 1 }],
])('%j is one colour', (value) => {
  expect(toCells(color(), value).map((channel) => Math.round(channel * 255))).toEqual([255, 0, 0x88]);
});

test('an element that a declaration refuses becomes the default, so the list can still be saved as JSON', () => {
  const list = { kind: 'list', max: 3, default: [], element: number() };
  expect(JSON.stringify(allowedValues(list, [0.1, 7, 0]))).toBe('[0.1,0.05,0]');
});

test('a bound that has been through a Float32Array is still in range', () => {
  expect(toCells(number(), Math.fround(0.1))).toEqual([Math.fround(0.1)]);
});

test.each([
  [{ enable: true }, 'There is no parameter enable. The choices are: enabled, regions, steps.'],
  [{ enabled: 1 }, 'enabled must be true or false, but is 1.'],
  [{ steps: 1.5 }, 'steps must be a whole number, but is 1.5.'],
  [{ steps: '2' }, 'steps must be a finite number, but is "2".'],
  [{ steps: null }, 'steps must be a finite number, but is null.'],
  [{ steps: 10 }, 'steps must be at most 9, but is 10.'],
  [{ regions: [{}, {}, {}] }, 'regions must be a list of at most 2'],
  [{ regions: [{}, { amount: NaN }] }, 'regions[1].amount must be a finite number, but is NaN.'],
  [{ regions: [{ color: [255, 0, 0] }] }, 'regions[0].color must be 3 numbers from 0 to 1'],
  [{ regions: [{ color: '#ff000080' }] }, 'regions[0].color must be 3 numbers'],
  [{ regions: [{ color: 'red' }] }, 'regions[0].color must be'],
])('%j is refused by name', (values, message) => {
  expect(() => toCells(dye, values)).toThrow(message);
});

test('a manifest of a newer format, or an unknown shader, is refused', () => {
  expect(() => pack({ formatVersion: 3, shaders: [] }, 'dress')).toThrow('format 3');
  expect(() => pack({ formatVersion: 1, shaders: [{ name: 'hair' }] }, 'dress')).toThrow(
    'There is no shader dress. The choices are: hair.',
  );
});

import { expect, test } from 'vitest';
import { Workbench } from './workbench.js';

const level = { kind: 'number', scalar: 'f32', columns: 1, rows: 1, default: 0, max: 1 };
const parameters = { kind: 'group', fields: [{ name: 'level', parameter: level }] };

test('a preset goes to the shader that it names, and leaves the values of the one that was shown', async () => {
  const bench = new Workbench();
  const shaders = ['gown', 'scarf'].map((name) => ({ name, parameters }));
  bench.parts = { build: { code: { wgsl: { manifest: { shaders } } } } };
  const open = (preset) => bench.open([new File([JSON.stringify(preset)], 'saved.json')]);
  await open({ level: 0.25 });
  await open({ $material: 'scarf', level: 0.5 });
  await expect(open({ $material: 'gown', level: 2 })).rejects.toThrow('level must be at most 1');
  expect(JSON.parse(bench.exportPreset())).toEqual({ $material: 'scarf', level: 0.5 });
  bench.wanted.shader = 'gown';
  expect(bench.values).toEqual({ level: 0.25 });
});

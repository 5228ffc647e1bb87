import { arrayOf, f32, i32, mat3, struct, u32, uniformBlock, vec2, vec3, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { bundleOf, screen } from '../../../tests/support/shaders.js';
import { HostBlock } from './index.js';

async function bindingOf(fields) {
  const block = uniformBlock('Scene', { group: 0, binding: 0, fields: { time: f32, ...fields } });
  const { manifest } = await bundleOf(
    screen(() => vec4(block.time)),
    'wgsl',
  );
  return manifest.shaders[0].variants[0].passes[0].blocks[0];
}

const Lamp = struct('Lamp', { at: vec3, power: f32 });
const floatsOf = (block) => [...new Float32Array(block.bytes)];

test.each([
  [vec2, [1, 2], [0, 0, 1, 2]],
  [mat3, [1, 2, 3, 4, 5, 6, 7, 8, 9], [0, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]],
  [arrayOf(f32, 2), [1, 2], [0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0]],
  [arrayOf(vec3, 2), [undefined, [1, 2, 3]], [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 0]],
  [arrayOf(vec3, 2), Float32Array.of(1, 2, 3, 4, 5, 6), [0, 0, 0, 0, 1, 2, 3, 0, 4, 5, 6, 0]],
  [arrayOf(Lamp, 2), [{ power: 1 }, { at: [2, 3, 4] }], [0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 0]],
])('values are laid out as std140 (%#)', async (type, value, floats) => {
  const block = new HostBlock(await bindingOf({ value: type }));
  block.set({ value });
  expect(floatsOf(block)).toEqual(floats);
});

test('integers keep all their bits', async () => {
  const block = new HostBlock(await bindingOf({ signed: i32, unsigned: u32 }));
  block.set({ signed: -2, unsigned: 2 ** 32 - 1 });
  expect([...new Int32Array(block.bytes)]).toEqual([0, -2, -1, 0]);
});

test.each([{ signed: 1.5 }, { signed: 2 ** 31 }, { unsigned: -1 }, { unsigned: 2 ** 32 }, { unsigned: NaN }])(
  '%j is refused, and not cut to fit',
  async (values) => {
    const block = new HostBlock(await bindingOf({ signed: i32, unsigned: u32 }));
    expect(() => block.set(values)).toThrow(/^Scene\.\w+ must be made of whole numbers from/);
  },
);

test('the version moves only when a value does, and a clone goes its own way', async () => {
  const block = new HostBlock(await bindingOf({}));
  block.set({ time: 1 });
  const [{ version }, copy] = [block, block.clone()];
  block.set({ time: 1 });
  expect([block.version, floatsOf(copy)[0]]).toEqual([version, 1]);
  copy.set({ time: 2 });
  expect(floatsOf(block)[0]).toBe(1);
});

test.each([
  [{ tmie: 1 }, 'There is no member Scene.tmie. The choices are: time, lamps.'],
  [{ time: '1' }, 'Scene.time must be made of numbers, but is "1".'],
  [{ lamps: [{ at: [1, 2] }] }, 'Scene.lamps[0].at must be 3 numbers'],
  [{ lamps: [{}, {}, {}] }, 'Scene.lamps must be a list of at most 2'],
])('%j is refused by name', async (values, message) => {
  const block = new HostBlock(await bindingOf({ lamps: arrayOf(Lamp, 2) }));
  expect(() => block.set(values)).toThrow(message);
});

test('under a new layout, members keep their values', async () => {
  const block = new HostBlock(await bindingOf({ shift: vec2, size: f32 }));
  block.set({ time: 1, shift: [2, 3], size: 4 });
  block.adopt(await bindingOf({ size: f32, shift: vec2 }));
  expect(floatsOf(block)).toEqual([1, 4, 2, 3]);
});

test('a member that one layout lacks has its values again in the next', async () => {
  const [high, low] = [await bindingOf({ shift: vec2 }), await bindingOf({})];
  const block = new HostBlock(high);
  block.set({ time: 1, shift: [2, 3] });
  block.adopt(low);
  block.set({ time: 4 });
  block.adopt(high);
  expect(floatsOf(block)).toEqual([4, 0, 2, 3]);
});

test('a struct that keeps its name but not its fields starts as zeros', async () => {
  const block = new HostBlock(await bindingOf({ lamp: Lamp }));
  block.set({ lamp: { at: [1, 2, 3], power: 4 } });
  block.adopt(await bindingOf({ lamp: struct('Lamp', { power: f32, angle: f32 }) }));
  expect(floatsOf(block)).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);
});

import { expect, test } from 'vitest';
import { runPackingProgram } from './index.js';
import { Packer } from './packing.js';

test('a packing program writes each slot in its type, and refuses to read what is not there', () => {
  const steps = [
    { op: 'cell', cell: 0 },
    { op: 'cell', cell: 1 },
    { op: 'srgbToLinear', scalar: 'f32', operands: [1] },
  ];
  const writes = [
    { offset: 0, scalar: 'i32', step: 0 },
    { offset: 8, scalar: 'f32', step: 2 },
  ];
  const bytes = runPackingProgram({ byteLength: 16, steps, writes }, [-3, 0.5]);
  expect(new Int32Array(bytes)[0]).toBe(-3);
  expect(new Float32Array(bytes)[2]).toBeCloseTo(0.214041, 6);
  expect(() => runPackingProgram({ byteLength: 16, steps, writes }, [1])).toThrow('corrupt');
});

const CELL = { op: 'cell', cell: 0 };
const ADD = { op: 'add', scalar: 'f32', operands: [0, 0] };
const WRITE = { offset: 0, scalar: 'f32', step: 1 };
const SOUND = { byteLength: 16, steps: [CELL, ADD], writes: [WRITE] };

test('a packer that runs again writes only what depends on a changed cell', () => {
  const steps = [
    CELL,
    { op: 'cell', cell: 1 },
    { op: 'constant', value: 1 },
    { op: 'neg', scalar: 'f32', operands: [1] },
    { op: 'div', scalar: 'f32', operands: [2, 0] },
    { op: 'mix', scalar: 'f32', operands: [2, 3, 0] },
  ];
  const writes = [2, 3, 4, 5].map((step, index) => ({ ...WRITE, offset: 4 * index, step }));
  const packer = new Packer({ byteLength: 16, steps, writes }, 2);
  const slots = new Float32Array(packer.run([0, 0]));
  expect([...slots]).toEqual([1, -0, Infinity, 1]);
  const after = (cells) => (slots.fill(9), packer.run(cells), [...slots]);
  expect(
    [
      [-0, 0],
      [-0, 3],
      [0.5, 3],
      [0.5, 3],
    ].map(after),
  ).toEqual([
    [9, 9, -Infinity, 1],
    [9, -3, 9, 1],
    [9, 9, 2, -1],
    [9, 9, 9, 9],
  ]);
});

test.each([
  ['div', 'i32', 0],
  ['mod', 'u32', 0],
  ['div', 'f32', 0x7fc00000],
])('%s of %s zeros does not throw, and has the bits %d', (op, scalar, bits) => {
  const program = { ...SOUND, steps: [CELL, { ...ADD, op, scalar }], writes: [{ ...WRITE, scalar }] };
  expect(new Uint32Array(runPackingProgram(program, [0]))[0]).toBe(bits);
});

test.each([
  [null, 'it lacks its steps or its writes'],
  [{ ...SOUND, steps: {} }, 'it lacks its steps or its writes'],
  [{ ...SOUND, writes: 'none' }, 'it lacks its steps or its writes'],
  ...[-4, 6, '16', null, 2 ** 40].map((byteLength) => [{ ...SOUND, byteLength }, 'is not the size of a block']),
])('the program %j is refused', (program, reason) => {
  expect(() => runPackingProgram(program, [1])).toThrow(reason);
});

test.each([
  null,
  7,
  { op: 'cell' },
  ...[1, -1, 0.5, '0', 'length'].map((cell) => ({ op: 'cell', cell })),
  ...[null, '1', Infinity].map((value) => ({ op: 'constant', value })),
  ...['dFdx', 'constructor', '__proto__', ['add']].map((op) => ({ ...ADD, op })),
  ...['bool', 'f64', 'constructor', undefined].map((scalar) => ({ ...ADD, scalar })),
  { op: 'constructor', scalar: 'keys', operands: [0] },
  ...[undefined, '00', [0], [0, 0, 0], [0, 1], [0, null], [0, 'length']].map((operands) => ({ ...ADD, operands })),
])('the step %j is refused', (step) => {
  expect(() => runPackingProgram({ ...SOUND, steps: [CELL, step] }, [1])).toThrow('The packing program is corrupt');
});

test.each([
  null,
  ...[16, -4, 2, '0', undefined].map((offset) => ({ ...WRITE, offset })),
  ...['bool', 'constructor'].map((scalar) => ({ ...WRITE, scalar })),
  ...[2, 'length'].map((step) => ({ ...WRITE, step })),
])('the write %j is refused', (write) => {
  expect(() => runPackingProgram({ ...SOUND, writes: [write] }, [1])).toThrow('The packing program is corrupt');
});

import { expect, test } from 'vitest';
import { draft, revise } from './allocate.js';
import { filled } from './constants.js';
import { InstructionMap } from './instruction-map.js';
import type { Instruction } from './instructions.js';
import { F32, times } from './types.js';

const make = (): Instruction => draft('construct', F32, [], []);

test('it holds instructions from long before and long after its first', () => {
  const instructions = times(100_000, make);
  const positions = [50_000, 0, 99_999, 49_999, 50_001, 49_968, 50_032];
  const map = new InstructionMap<number>();
  for (const position of positions) map.set(instructions[position]!, position);

  expect(positions.map((position) => map.get(instructions[position]!))).toEqual(positions);
  expect(instructions.filter((instruction) => map.has(instruction))).toHaveLength(positions.length);
});

test('a copy is another key, and a constant is none', () => {
  const [map, instruction] = [new InstructionMap<string>(), make()];
  map.set(instruction, 'first');
  map.set(instruction, 'second');

  expect([map.size, map.get(instruction)]).toEqual([1, 'second']);
  expect([map.has(revise(instruction, {})), map.has(filled(F32, 0))]).toEqual([false, false]);
});

import { DRAW_STAGES } from '@mordant/format';
import { printModule, validate, walk } from '@mordant/ir';
import { commercialMaster } from 'mordant/materials';
import { expect, test } from 'vitest';
import dress from '../../../examples/dress.js';
import { FEATURES } from '../../../tests/support/features.js';
import { buildVariant } from '../../compiler/src/build-variant.js';
import { readSpirv, SpirvError, writeSpirv } from './index.js';

const stagesOf = (shader) =>
  buildVariant(shader, shader.variants[0], { instrumented: true, without: [] }).passes[0].stages;

test.each([...FEATURES, dress, commercialMaster()])('reading and writing $name again changes nothing', (shader) => {
  const stages = stagesOf(shader);
  for (const stage of DRAW_STAGES) {
    const { spirv, module } = stages[stage];
    validate(module);
    const again = writeSpirv(module);
    expect(again.words).toEqual(spirv.words);
    expect(printModule(readSpirv(again))).toBe(printModule(module));
  }
});

function opcodesOf(words) {
  const found = [];
  for (let offset = 5; offset < words.length; offset += words[offset] >>> 16)
    found.push([words[offset] & 0xffff, words[offset + (words[offset] >>> 16) - 1]]);
  return found;
}

test('a loop is DontUnroll, a uniformIf is DontFlatten, a when is a plain branch and a select is OpSelect', () => {
  const instructions = opcodesOf(stagesOf(dress).fragment.spirv.words);
  const lastOperands = (opcode) => instructions.filter(([found]) => found === opcode).map(([, last]) => last);
  const [OpSelect, OpLoopMerge, OpSelectionMerge] = [169, 246, 247];
  expect(lastOperands(OpLoopMerge)).toEqual([2]);
  expect(lastOperands(OpSelectionMerge)).toEqual([0, 2]);
  expect(lastOperands(OpSelect)).toHaveLength(1);
});

test('origins travel beside the words', () => {
  const owners = [];
  walk(
    stagesOf(dress).fragment.module.body,
    ({ op, origins }) => op === 'texture' && owners.push(origins.map(({ owner }) => owner.name)),
  );
  expect(owners).toEqual([['pbr'], ['tint', 'shine']]);
});

test('words that are cut short are refused', () => {
  const { words } = stagesOf(dress).fragment.spirv;
  for (let length = 0; length < words.length; length += 7) {
    expect(() => readSpirv({ words: words.slice(0, length), origins: new Map() })).toThrow(SpirvError);
  }
});

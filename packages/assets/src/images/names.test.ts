import { expect, test } from 'vitest';
import { matchName } from './names.js';

const NAMES = ['dye1', 'dye10', 'gradient', 'dyeGradient', 'metalness', 'café'];

test.each([
  ['DYE_1', 'dye1', true],
  ['robe-dye10', 'dye10', false],
  ['Robe Dye Gradient', 'dyeGradient', false],
  ['skyGradient', 'gradient', false],
  ['Metallic', 'metalness', true],
  // As macOS stores it.
  ['cafe\u0301', 'café', true],
])('%s is %s', (stem, name, isExact) => {
  expect(matchName(stem, NAMES)).toEqual({ name, isExact });
});

test.each(['dye', 'dye11', 'undye1', 'gradients', ''])('%j is none of them', (stem) => {
  expect(matchName(stem, NAMES)).toBeUndefined();
});

import { expect, test } from 'vitest';
import { isReservedInGlsl } from '../glsl-es/reserved.js';
import { isReservedInMsl } from '../msl/reserved.js';
import { Names } from './names.js';

const claimAll = (isReserved, ...wanted) => {
  const names = new Names(isReserved);
  return wanted.map((name) => names.claim(name));
};

test("a name is kept unless that target's words or an earlier name have it", () => {
  expect(claimAll(isReservedInMsl, 'kernel', 'input', 'float3', 'M_PI_F', 'tint', 'tint', 'masks0', 'masks0')).toEqual([
    'kernel_',
    'input',
    'float3_',
    'M_PI_F_',
    'tint',
    'tint2',
    'masks0',
    'masks0_2',
  ]);
  expect(claimAll(isReservedInGlsl, 'kernel', 'input', 'vec', 'vec', 'texture', 'texture')).toEqual([
    'kernel',
    'input_',
    'vec',
    'vec5',
    'texture_',
    'texture2',
  ]);
});

test('any text becomes an identifier', () => {
  expect(claimAll(isReservedInGlsl, 'café', '色', 'gl_Position', '__proto__', '2nd map', '*/ #error\n', '')).toEqual([
    'cafe',
    'u8272',
    'ngl_Position',
    'proto',
    'n2nd_map',
    'error',
    'unnamed',
  ]);
});

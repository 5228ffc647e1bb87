import { packingProgramOf } from '@mordant/ir';
import { param } from 'mordant';
import { expect, test } from 'vitest';
import { screen } from '../../../tests/support/shaders.js';
import { CompiledShader } from '../../runtime/src/compiled-shader.js';
import { updateShader } from '../../runtime/src/hot-update.js';
import { ParameterValues, presetOf } from './index.js';

function declared(params) {
  const { parameters, parameterBlock } = screen(() => undefined, params);
  return [parameters, packingProgramOf(parameterBlock)];
}

const layer = (weight) => param.group({ weight: param.float(weight), on: param.toggle(true) });
const PARAMS = {
  size: param.float(1, { max: 10 }),
  shift: param.vec2([2, 3]),
  layers: param.list(layer(0.5), { max: 2 }),
};
const floatsOf = (values) => [...new Float32Array(values.bytes)];

test('`set` changes what it is given and leaves the rest, and `reset` starts from the defaults', () => {
  const values = new ParameterValues(...declared(PARAMS));
  values.set({ size: 4, layers: [{ weight: 7 }, { on: false }] });
  values.set({ shift: new Float32Array([5, 6]), layers: [{}] });
  expect(presetOf(values)).toEqual({ size: 4, shift: [5, 6], layers: [{}] });
  expect(floatsOf(values)).toEqual(expect.arrayContaining([4, 5, 6, 0.5]));
  expect(floatsOf(values)).not.toContain(7);
  values.reset({ $material: 'test', size: 9 });
  expect(presetOf(values)).toEqual({ size: 9 });
  expect(floatsOf(values)).toEqual(expect.arrayContaining([9, 2, 3]));
});

test.each(['set', 'reset'])('`%s` refuses a list that is too long, and changes nothing', (method) => {
  const values = new ParameterValues(...declared(PARAMS));
  values.set({ size: 4 });
  expect(() => values[method]({ size: 5, layers: [{}, {}, {}] })).toThrow('layers must be a list of at most 2');
  expect(presetOf(values)).toEqual({ size: 4 });
});

test('the bytes stay in one buffer, whose version moves only when a value does', () => {
  const values = new ParameterValues(...declared(PARAMS));
  const { bytes, version } = values;
  values.set({ size: 1, shift: [2, 3] });
  expect(values.version).toBe(version);
  values.set({ size: 2 });
  expect(values.version).not.toBe(version);
  expect(values.bytes).toBe(bytes);
});

test('a refused change leaves no trace', () => {
  const values = new ParameterValues(...declared(PARAMS));
  const before = floatsOf(values);
  expect(() => values.set({ size: 5, layers: [{ wieght: 1 }] })).toThrow('There is no parameter layers[0].wieght.');
  values.set({});
  expect([presetOf(values), floatsOf(values)]).toEqual([{}, before]);
  expect(() => values.set({ size: 11 })).toThrow(/^size must be at most 10/);
});

test('a new build keeps the values that it allows, and its new defaults show', () => {
  const values = new ParameterValues(...declared({ ...PARAMS, gone: param.float(0) }));
  values.set({ size: 8, gone: 1, shift: [4, 5], layers: [{ on: false }, { weight: 6 }] });
  const [parameters, packing] = declared({
    added: param.float(11),
    ...PARAMS,
    size: param.float(1, { max: 2 }),
    layers: param.list(layer(12), { max: 3 }),
  });
  const shader = new CompiledShader('test');
  updateShader(shader, new CompiledShader('test'));
  shader.adoptInto(values, { parameters }, { packing });
  expect(presetOf(values)).toEqual({ shift: [4, 5], layers: [{ on: false }, { weight: 6 }] });
  expect(floatsOf(values)).toEqual(expect.arrayContaining([11, 1, 4, 5, 12, 6]));
});

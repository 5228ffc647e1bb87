/** Programs and parameter values for the tests of the packing hosts. */

import * as fc from 'fast-check';
import { floatToBits, rangeOfNumber, SCALAR_OPERATIONS } from '@mordant/format';
import { encodePackingFile } from '../../packages/format/src/packing-file.js';
import { COMPONENTWISE } from '../../packages/ir/src/builtins/componentwise.js';
import { calls } from '../../tools/conformance/packing/host.js';

/** Every operation on every scalar, with its types taken from the compiler's table and not from a host's. */
export const OVERLOADS = [
  { op: 'srgbToLinear', scalar: 'f32', operands: ['f32'], result: 'f32' },
  ...Object.keys(SCALAR_OPERATIONS).flatMap((op) =>
    COMPONENTWISE[op].overloads
      .filter(({ result }) => result.size === 1)
      .map(({ parameters, result }) => {
        const operands = parameters.map(({ scalar }) => scalar);
        return { op, scalar: operands.at(-1), operands, result: result.scalar };
      }),
  ),
];

const MAGNITUDES = [0, 1e-45, 1e-38, 0.04045, 0.3, 0.5, 1, 1.5, 2.5, Math.PI, 100, 2 ** 31, 2 ** 32, 3.4028235e38];

export const EDGES = {
  bool: [0, 1],
  i32: [0, 1, -1, 2, 7, -7, 31, 32, 33, 2 ** 24 + 1, 0x7f800001, 2 ** 31 - 1, -(2 ** 31)],
  u32: [0, 1, 2, 7, 31, 32, 33, 2 ** 24 + 1, 0x7f800000, 2 ** 31, 2 ** 32 - 1],
  f32: [...[...MAGNITUDES, Infinity].flatMap((value) => [value, -value]), NaN].map(Math.fround),
};

export const combinations = ([first, ...rest]) =>
  first ? combinations(rest).flatMap((others) => first.map((value) => [value, ...others])) : [[]];

/** Appends a value to the steps and returns its index. Floats go in as bits, since a constant cannot be NaN or -0. */
function addValue(steps, scalar, value) {
  const constant = steps.push({ op: 'constant', value: scalar === 'f32' ? floatToBits(value) : value }) - 1;
  return scalar === 'f32' ? steps.push({ op: 'uintBitsToFloat', scalar: 'u32', operands: [constant] }) - 1 : constant;
}

const programWriting = (steps, results) => ({
  byteLength: results.length * 4,
  steps,
  writes: results.map(({ step, scalar }, index) => ({
    offset: index * 4,
    scalar: scalar === 'bool' ? 'u32' : scalar,
    step,
  })),
});

/** Writes an overload's result for each list of operands. */
export function programApplying({ op, scalar, operands: types, result }, cases) {
  const steps = [];
  const results = cases.map((values) => {
    const operands = values.map((value, index) => addValue(steps, types[index], value));
    return { step: steps.push({ op, scalar, operands }) - 1, scalar: result };
  });
  return programWriting(steps, results);
}

/** Writes every step. Unless `typed`, an operand may be of any type, which no compiler of ours would emit. */
export function randomPrograms({ typed }) {
  const seeds = fc.tuple(fc.boolean().map(Number), fc.integer(), fc.nat(2 ** 32 - 1), fc.float({ min: -4, max: 4 }));
  const picks = fc.tuple(fc.constantFrom(...OVERLOADS), fc.nat(), fc.nat(), fc.nat());
  return fc.tuple(seeds, fc.float(), fc.array(picks, { minLength: 60 })).map(([values, wide, chosen]) => {
    const steps = [];
    const results = ['bool', 'i32', 'u32', 'f32', 'f32'].map((scalar, index) => ({
      step: addValue(steps, scalar, values[index] ?? wide),
      scalar,
    }));
    for (const [{ op, scalar, operands: types, result }, ...choices] of chosen) {
      const operands = types.map((type, index) => {
        const candidates = results.filter((candidate) => !typed || candidate.scalar === type);
        return candidates[choices[index] % candidates.length].step;
      });
      results.push({ step: steps.push({ op, scalar, operands }) - 1, scalar: result });
    }
    return programWriting(steps, results);
  });
}

export const fileOf = (packing, parameters = { kind: 'group', fields: [] }) =>
  encodePackingFile({ parameters, variants: [{ name: 'default', packing }] });

/** Values that a declaration allows, with fields left out. */
export function randomValues(parameter) {
  const several = (count, item) => fc.array(item, { minLength: count, maxLength: count });
  // fast-check's own doubles are nearly all tiny or huge.
  const between = (min, max) => fc.nat(1000).map((step) => Math.min(min + ((max - min) * step) / 1000, max));
  switch (parameter.kind) {
    case 'toggle':
      return fc.boolean();
    case 'color':
      return fc.oneof(...[3, parameter.channels].map((count) => several(count, between(0, 1))));
    case 'list':
      return fc.array(randomValues(parameter.element), { maxLength: parameter.max, size: 'max' });
    case 'group': {
      const fields = parameter.fields.map(({ name, parameter: field }) => [name, randomValues(field)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: [] });
    }
    default: {
      const [min, max] = rangeOfNumber(parameter);
      const floats = between(parameter.min ?? Math.min(-8, max), parameter.max ?? Math.max(8, min));
      const component = parameter.scalar === 'f32' ? floats : fc.integer({ min, max });
      const count = parameter.columns * parameter.rows;
      return count === 1 ? component : several(count, component);
    }
  }
}

/** The calls by which a C host says what `pack` is given. They follow the values alone, as an app's would. */
export function callsSetting(value, name = '') {
  if (typeof value === 'number') return [calls.number(name, value)];
  if (typeof value === 'boolean') return [calls.toggle(name, value)];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, field]) => callsSetting(field, name ? `${name}.${key}` : key));
  if (typeof value[0] === 'number') return [calls.floats(name, value)];
  const elements = value.flatMap((element, index) => callsSetting(element, `${name}[${index}]`));
  return [calls.length(name, 0), calls.length(name, value.length), ...elements];
}

/** Gives a damaged file the right checksum, so that the damage reaches the checks behind it. */
export function resealed(file) {
  const copy = Buffer.from(file);
  const hash = copy.subarray(12).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  copy.writeUInt32LE(hash >>> 0, 8);
  return copy;
}

/** `SHADER.params`: a shader's parameters and packing programs, as `mordant_pack.h` reads them. See docs/packing.md. */

import { toCells } from './cells.js';
import type { ShaderManifest } from './manifest.js';
import type { PackingProgram, PackingStep } from './packing.js';
import { rangeOfNumber, type GroupParameter, type Parameter } from './parameters.js';
import type { Scalar } from './scalar-operations.js';

const MAGIC = 'MPAR';
const VERSION = 1;
const HEADER_SIZE = 12;

// Apps that have shipped hold these numbers, so none may change without the version.
const KINDS = { float: 0, integer: 1, toggle: 2, color: 3, list: 4 } as const;
const SCALARS: Record<Scalar, number> = { bool: 0, i32: 1, u32: 2, f32: 3 };

// prettier-ignore
const OPCODES: Record<PackingStep['op'], number> = {
  cell: 0, constant: 1, srgbToLinear: 2,
  add: 3, sub: 4, mul: 5, div: 6, rem: 7, mod: 8, neg: 9,
  lt: 10, le: 11, gt: 12, ge: 13, eq: 14, ne: 15, and: 16, or: 17, not: 18, select: 19,
  bitAnd: 20, bitOr: 21, bitXor: 22, bitNot: 23, shiftLeft: 24, shiftRight: 25,
  toF32: 26, toI32: 27, toU32: 28, floatBitsToInt: 29, floatBitsToUint: 30, intBitsToFloat: 31, uintBitsToFloat: 32,
  radians: 33, degrees: 34, sin: 35, cos: 36, tan: 37, asin: 38, acos: 39, atan: 40, atan2: 41,
  sinh: 42, cosh: 43, tanh: 44, asinh: 45, acosh: 46, atanh: 47,
  pow: 48, exp: 49, log: 50, exp2: 51, log2: 52, sqrt: 53, inversesqrt: 54,
  abs: 55, sign: 56, floor: 57, ceil: 58, trunc: 59, roundEven: 60, fract: 61,
  min: 62, max: 63, clamp: 64, mix: 65, step: 66, smoothstep: 67, isnan: 68, isinf: 69,
};

/** A parameter that is not a group, with its dotted name and its first cell. */
interface Entry {
  readonly name: string;
  readonly cell: number;
  readonly parameter: Exclude<Parameter, GroupParameter>;
}

export const packingFileName = (shader: string): string => `${shader}.params`;

export function encodePackingFile({ parameters, variants }: ShaderManifest): Uint8Array {
  const body = new Writer();
  body.numbers(toCells(parameters, undefined));
  body.each(entriesOf(parameters, '', 0), (entry) => writeEntry(body, entry));
  body.each(variants, ({ name, packing }) => {
    body.text(name);
    body.sized(encodeProgram(packing));
  });
  const file = new Uint8Array(HEADER_SIZE + body.bytes.length);
  const header = new DataView(file.buffer);
  file.set(utf8(MAGIC));
  header.setUint32(4, VERSION, true);
  header.setUint32(8, checksum(body.bytes), true);
  file.set(body.bytes, HEADER_SIZE);
  return file;
}

/** A list is followed by the parameters of its first element, under `NAME[]`. */
function entriesOf(parameter: Parameter, name: string, cell: number): Entry[] {
  if (parameter.kind === 'list')
    return [{ name, cell, parameter }, ...entriesOf(parameter.element, `${name}[]`, cell + 1)];
  if (parameter.kind !== 'group') return [{ name, cell, parameter }];
  let next = cell;
  return parameter.fields.flatMap((field) => {
    const entries = entriesOf(field.parameter, name === '' ? field.name : `${name}.${field.name}`, next);
    next += toCells(field.parameter, undefined).length;
    return entries;
  });
}

function writeEntry(writer: Writer, { name, cell, parameter }: Entry): void {
  const write = (kind: keyof typeof KINDS, size: number, bounds: readonly number[]): void => {
    writer.text(name);
    writer.counts(KINDS[kind], cell, size);
    for (const bound of bounds) writer.number(bound);
  };
  switch (parameter.kind) {
    case 'number': {
      const [size, range] = [parameter.columns * parameter.rows, rangeOfNumber(parameter)];
      return parameter.scalar === 'f32' ? write('float', size, range.map(Math.fround)) : write('integer', size, range);
    }
    case 'toggle':
      return write('toggle', 1, [0, 1]);
    case 'color':
      return write('color', parameter.channels, [0, parameter.colorSpace === 'srgb' ? 1 : Infinity]);
    case 'list':
      write('list', parameter.max, []);
      return writer.numbers(toCells(parameter.element, undefined));
  }
}

function encodeProgram({ byteLength, steps, writes }: PackingProgram): readonly number[] {
  const writer = new Writer();
  writer.counts(byteLength);
  writer.each(steps, (step) => {
    writer.counts(OPCODES[step.op]);
    if (step.op === 'cell') writer.counts(step.cell);
    else if (step.op === 'constant') writer.number(step.value);
    else writer.counts(SCALARS[step.scalar], step.operands.length, ...step.operands);
  });
  writer.each(writes, ({ offset, scalar, step }) => writer.counts(offset, SCALARS[scalar], step));
  return writer.bytes;
}

/** FNV-1a. */
export function checksum(bytes: ArrayLike<number>): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index]!, 0x01000193);
  return hash >>> 0;
}

const encoder = /* @__PURE__ */ new TextEncoder();
const utf8 = (text: string): Uint8Array => encoder.encode(text);

class Writer {
  readonly bytes: number[] = [];
  private readonly double = new DataView(new ArrayBuffer(8));

  /** Each as an unsigned LEB128. */
  counts(...counts: readonly number[]): void {
    for (let rest of counts) {
      for (; rest >= 0x80; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
      this.bytes.push(rest);
    }
  }

  number(value: number): void {
    // JSON writes -0 as 0, and this file must say what the manifest says.
    this.double.setFloat64(0, value + 0, true);
    for (let index = 0; index < 8; index++) this.bytes.push(this.double.getUint8(index));
  }

  each<T>(items: readonly T[], write: (item: T) => void): void {
    this.counts(items.length);
    for (const item of items) write(item);
  }

  numbers(values: readonly number[]): void {
    this.each(values, (value) => this.number(value));
  }

  sized(bytes: readonly number[]): void {
    this.each(bytes, (byte) => this.bytes.push(byte));
  }

  text(value: string): void {
    this.sized([...utf8(value)]);
  }
}

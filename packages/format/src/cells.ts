/**
 * The flat form of parameter values.
 *
 * A tree of values flattens into *cells*, one number each, in declaration order. A list takes one cell for its
 * length and then room for `max` elements. Cells depend on the declarations alone, so every tier shares them.
 * A float's cell is rounded to 32 bits, so that work on it gives the same result on a host as in a shader.
 */

import {
  highestOf,
  LARGEST_FLOAT,
  lowestOf,
  type ColorParameter,
  type GroupParameter,
  type ListParameter,
  type NumberParameter,
  type Parameter,
  type ThreeColor,
} from './parameters.js';
import { linearToSrgb } from './texels.js';
import { isList, isRecord, ValuePath } from './value-path.js';

export function cellCountOf(parameter: Parameter): number {
  switch (parameter.kind) {
    case 'number':
      return parameter.columns * parameter.rows;
    case 'toggle':
      return 1;
    case 'color':
      return parameter.channels;
    case 'list':
      return 1 + parameter.max * cellCountOf(parameter.element);
    case 'group':
      return parameter.fields.reduce(addCellsOfField, 0);
  }
}

const addCellsOfField = (count: number, { parameter }: GroupParameter['fields'][number]): number =>
  count + cellCountOf(parameter);

/** Flattens values into cells. What is left out takes its default; what is wrong throws a `ParameterError`. */
export function toCells(parameter: Parameter, value: unknown, name = ''): number[] {
  const writer = new CellWriter(parameter, name);
  writer.write(value, false);
  return Array.from(writer.cells);
}

/** Writes in place, so that a host can change values in every frame. */
export class CellWriter {
  readonly #root: Parameter;
  readonly cells: Float64Array;
  /** 1 for each cell that holds a value of the host's, and 0 for a default. */
  readonly given: Uint8Array;
  readonly #path: ValuePath;
  #next = 0;

  constructor(root: Parameter, name = '') {
    this.#root = root;
    this.cells = new Float64Array(cellCountOf(root));
    this.given = new Uint8Array(this.cells.length);
    this.#path = new ValuePath('parameter', name);
  }

  /** With `merges`, what a group leaves out stays as it is. A list is always replaced whole. */
  write(value: unknown, merges: boolean): void {
    this.#next = 0;
    this.#path.clear();
    this.#visit(this.#root, value, merges);
  }

  #visit(parameter: Parameter, value: unknown, merges: boolean): void {
    if (value === undefined && merges) return void (this.#next += cellCountOf(parameter));
    if (parameter.kind === 'group') return this.#group(parameter, value === undefined ? NOTHING : value, merges);
    const start = this.#next;
    const actual = value === undefined ? parameter.default : value;
    if (parameter.kind === 'number') this.#numbers(parameter, actual);
    else if (parameter.kind === 'color') this.#color(parameter, actual);
    else if (parameter.kind === 'list') this.#list(parameter, actual);
    else this.#put(typeof actual === 'boolean' ? Number(actual) : this.#path.refuse('true or false', actual));
    if (value === undefined) this.given.fill(0, start, this.#next);
  }

  #put(cell: number): void {
    this.given[this.#next] = 1;
    this.cells[this.#next++] = cell;
  }

  #group({ fields }: GroupParameter, value: unknown, merges: boolean): void {
    this.#path.checkKeys(value, fields);
    for (const { name, parameter } of fields) {
      this.#visit(parameter, this.#path.enter(value, name), merges);
      this.#path.leave();
    }
  }

  #list({ element, max }: ListParameter, value: unknown): void {
    if (!Array.isArray(value) || value.length > max) this.#path.refuse(`a list of at most ${max}`, value);
    this.#put(value.length);
    for (let index = 0; index < max; index++) {
      this.#visit(element, this.#path.enter(value, index), false);
      this.#path.leave();
    }
  }

  #numbers(parameter: NumberParameter, value: unknown): void {
    const count = cellCountOf(parameter);
    if (count === 1) return this.#number(parameter, value);
    if (!isList(value) || value.length !== count) this.#path.refuse(`${count} numbers`, value);
    for (let index = 0; index < count; index++) this.#number(parameter, value[index]);
  }

  #number(parameter: NumberParameter, value: unknown): void {
    const isFloat = parameter.scalar === 'f32';
    if (typeof value !== 'number' || !Number.isFinite(value)) this.#path.refuse('a finite number', value);
    if (!isFloat && !Number.isInteger(value)) this.#path.refuse('a whole number', value);
    // A bound such as 0.1 moves when it passes through a Float32Array, so floats compare as the GPU holds them.
    const round = isFloat ? Math.fround : Number;
    if (round(value) < round(lowestOf(parameter))) this.#path.refuse(`at least ${lowestOf(parameter)}`, value);
    if (round(value) > round(highestOf(parameter))) this.#path.refuse(`at most ${highestOf(parameter)}`, value);
    // Integers have no -0, which a conversion to a float would bring out.
    this.#put(isFloat ? Math.fround(value) : value + 0);
  }

  #color(parameter: ColorParameter, color: unknown): void {
    const { channels, colorSpace } = parameter;
    const value = plainColor(parameter, color);
    const isPicked = colorSpace === 'srgb';
    const given = isList(value) ? value : isPicked ? pickedColor(value) : undefined;
    // An alpha of 1 is the same as none. Many pickers always write one, and many never do.
    const fits = given?.length === 3 || (given?.length === 4 && (channels === 4 || given[3] === 1));
    for (let index = 0; index < channels; index++) {
      const channel = fits && (index < given.length ? given[index] : 1);
      if (typeof channel === 'number' && channel >= 0 && channel <= (isPicked ? 1 : LARGEST_FLOAT))
        this.#put(Math.fround(channel));
      else this.#path.refuse(`${channels} ${isPicked ? PICKED_FORMS : 'linear numbers, none negative'}`, value);
    }
  }
}

const NOTHING = {};

const PICKED_FORMS = 'numbers from 0 to 1, a hex string such as "#c03050", or { h, s, v }';

/** A `Color` of three.js becomes numbers in the parameter's own encoding. Any other value stays as it is. */
export function plainColor({ colorSpace }: ColorParameter, value: unknown): unknown {
  if (!(value as Partial<ThreeColor> | undefined)?.isColor) return value;
  const { r, g, b } = value as ThreeColor;
  // Rounding brings back to 1 what arithmetic has left a hair above it.
  return [r, g, b].map((linear) => Math.fround(colorSpace === 'srgb' ? linearToSrgb(linear) : linear));
}

/** The forms that colour pickers give, which are always sRGB. */
function pickedColor(value: unknown): unknown[] | undefined {
  if (typeof value === 'string') {
    const digits = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(value)?.[1] ?? '';
    const pairs = digits.length > 4 ? digits : digits.replace(/./g, '$&$&');
    return pairs.match(/../g)?.map((pair) => parseInt(pair, 16) / 255);
  }
  if (!isRecord(value)) return undefined;
  const { h, s, v, a = 1 } = value;
  if (typeof h !== 'number' || typeof s !== 'number' || typeof v !== 'number') return undefined;
  const rgb = [0, 2 / 3, 1 / 3].map((shift) => {
    const hue = h + shift - Math.floor(h + shift);
    const pure = Math.min(Math.max(Math.abs(hue * 6 - 3) - 1, 0), 1);
    return v * (1 - s * (1 - pure));
  });
  return [...rgb, a];
}

/**
 * Declared parameters, and their flat form.
 *
 * A tree of values flattens into *cells*, one number each, in declaration order. A list takes one cell for its
 * length and then room for `max` elements. Cells depend on the declarations alone, so every tier shares them.
 * A float's cell is rounded to 32 bits, so that work on it gives the same result on a host as in a shader.
 */

export type NumericScalar = 'f32' | 'i32' | 'u32';

export interface NumberParameter {
  readonly kind: 'number';
  readonly scalar: NumericScalar;
  /** Above 1 for a matrix, whose values are given column by column. */
  readonly columns: number;
  readonly rows: number;
  readonly default: number | readonly number[];
  readonly min?: number;
  readonly max?: number;
}

export interface ToggleParameter {
  readonly kind: 'toggle';
  readonly default: boolean;
}

/** Three or four channels, a `#rgb`, `#rrggbb` or `#rrggbbaa` string, or a hue in turns with saturation and value. */
export type ColorValue = readonly number[] | string | { readonly h: number; readonly s: number; readonly v: number };

export interface ColorParameter {
  readonly kind: 'color';
  readonly channels: 3 | 4;
  /** How the host's values are encoded. The shader always reads linear colour. */
  readonly colorSpace: 'srgb' | 'linear';
  readonly default: ColorValue;
}

export interface GroupParameter {
  readonly kind: 'group';
  readonly fields: readonly { readonly name: string; readonly parameter: Parameter }[];
}

export interface ListParameter {
  readonly kind: 'list';
  readonly element: Parameter;
  readonly max: number;
  readonly default: readonly unknown[];
}

export type Parameter = NumberParameter | ToggleParameter | ColorParameter | GroupParameter | ListParameter;

/** A parameter value that its declaration does not allow. The message names the parameter. */
export class ParameterError extends Error {
  override readonly name = 'ParameterError';
}

const LARGEST_FLOAT = 3.4028234663852886e38;

const SCALAR_RANGES: Record<NumericScalar, readonly [number, number]> = {
  f32: [-LARGEST_FLOAT, LARGEST_FLOAT],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

/** The values that a number may take: its declared range, or else its type's. */
export function rangeOfNumber({ scalar, min, max }: NumberParameter): readonly [number, number] {
  const [lowest, highest] = SCALAR_RANGES[scalar];
  return [Math.max(min ?? lowest, lowest), Math.min(max ?? highest, highest)];
}

/** What becomes of a list that is longer than its `max`. */
export type LongLists = 'refuse' | 'clamp';

/** Flattens values into cells. What is left out takes its default; what is wrong throws a `ParameterError`. */
export function toCells(parameter: Parameter, value: unknown, path = '', longLists: LongLists = 'refuse'): number[] {
  if (parameter.kind === 'group') return groupCells(parameter, value === undefined ? {} : value, path, longLists);
  const given = value === undefined ? parameter.default : value;
  switch (parameter.kind) {
    case 'number':
      return numberCells(parameter, given, path);
    case 'toggle':
      return typeof given === 'boolean' ? [Number(given)] : refuse(path, 'true or false', given);
    case 'color':
      return colorCells(parameter, given, path);
    case 'list':
      return listCells(parameter, given, path, longLists);
  }
}

function groupCells({ fields }: GroupParameter, value: unknown, path: string, longLists: LongLists): number[] {
  if (!isRecord(value)) return refuse(path, 'an object', value);
  const prefix = path === '' ? '' : `${path}.`;
  const stray = Object.keys(value).find((key) => !fields.some(({ name }) => name === key));
  if (stray !== undefined) {
    const names = fields.map(({ name }) => name);
    throw new ParameterError(
      `There is no parameter ${prefix}${stray}. The choices are: ${names.join(', ') || 'none'}.`,
    );
  }
  const cells: number[] = [];
  for (const { name, parameter } of fields)
    append(cells, toCells(parameter, Object.hasOwn(value, name) ? value[name] : undefined, prefix + name, longLists));
  return cells;
}

function listCells({ element, max }: ListParameter, value: unknown, path: string, longLists: LongLists): number[] {
  if (!Array.isArray(value) || (value.length > max && longLists === 'refuse'))
    return refuse(path, `a list of at most ${max}`, value);
  const cells = [Math.min(value.length, max)];
  for (let index = 0; index < max; index++) append(cells, toCells(element, value[index], `${path}[${index}]`));
  return cells;
}

/** V8's `flatMap` is many times slower than this. */
function append(cells: number[], more: readonly number[]): void {
  for (const cell of more) cells.push(cell);
}

function numberCells(parameter: NumberParameter, value: unknown, path: string): number[] {
  const count = parameter.columns * parameter.rows;
  const components = count === 1 ? [value] : toArray(value);
  if (components?.length !== count) return refuse(path, `${count} numbers`, value);
  const [min, max] = rangeOfNumber(parameter);
  return components.map((component) => {
    if (typeof component !== 'number' || !Number.isFinite(component)) return refuse(path, 'a finite number', component);
    if (parameter.scalar !== 'f32' && !Number.isInteger(component)) return refuse(path, 'a whole number', component);
    // A bound such as 0.1 moves when it passes through a Float32Array, so floats compare as the GPU holds them.
    const round = parameter.scalar === 'f32' ? Math.fround : Number;
    if (round(component) < round(min)) return refuse(path, `at least ${min}`, component);
    if (round(component) > round(max)) return refuse(path, `at most ${max}`, component);
    // Integers have no -0, which a conversion to a float would bring out.
    return parameter.scalar === 'f32' ? Math.fround(component) : component + 0;
  });
}

function colorCells({ channels, colorSpace }: ColorParameter, value: unknown, path: string): number[] {
  const given = toArray(value) ?? (colorSpace === 'srgb' ? pickedColor(value) : undefined);
  const components = given?.length === 3 && channels === 4 ? [...given, 1] : given;
  const max = colorSpace === 'srgb' ? 1 : LARGEST_FLOAT;
  const fits = (channel: unknown): channel is number => typeof channel === 'number' && channel >= 0 && channel <= max;
  if (components?.length === channels && components.every(fits)) return components.map(Math.fround);
  const expected =
    colorSpace === 'srgb'
      ? `${channels} numbers from 0 to 1, a hex string such as "#c03050", or { h, s, v }`
      : `${channels} linear numbers, none negative`;
  return refuse(path, expected, value);
}

/** The forms that colour pickers give, which are always sRGB. */
function pickedColor(value: unknown): number[] | undefined {
  if (typeof value === 'string') {
    const digits = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(value)?.[1] ?? '';
    const pairs = digits.length > 4 ? digits : digits.replace(/./g, '$&$&');
    return pairs.match(/../g)?.map((pair) => parseInt(pair, 16) / 255);
  }
  if (!isRecord(value)) return undefined;
  const { h, s, v } = value;
  if (typeof h !== 'number' || typeof s !== 'number' || typeof v !== 'number') return undefined;
  return [0, 2 / 3, 1 / 3].map((shift) => {
    const turn = h + shift - Math.floor(h + shift);
    const pure = Math.min(Math.max(Math.abs(turn * 6 - 3) - 1, 0), 1);
    return v * (1 - s * (1 - pure));
  });
}

/** Maths libraries hand out typed arrays as often as plain ones. */
function toArray(value: unknown): unknown[] | undefined {
  return Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<unknown>) : undefined;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuse(path: string, expected: string, value: unknown): never {
  const shown = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new ParameterError(`${path || 'The value'} must be ${expected}, but is ${shown}.`);
}

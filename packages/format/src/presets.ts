/** Walks over values by name. Drawing needs none of them, so they stand apart from the cells. */

import { cellCountOf, toCells, type CellWriter } from './cells.js';
import type { ParameterValues } from './parameter-values.js';
import type { GroupParameter, Parameter } from './parameters.js';
import { isRecord } from './value-path.js';

/** The values that have been set, as a preset. */
export const presetOf = <Values extends object>({ declaration, current }: ParameterValues<Values>): Values =>
  (givenValues(declaration, current, 0) ?? {}) as Values;

function givenValues(parameter: Parameter, writer: CellWriter, start: number): unknown {
  const { cells, given } = writer;
  const count = cellCountOf(parameter);
  if (!given.subarray(start, start + count).includes(1)) return undefined;
  if (parameter.kind === 'toggle') return cells[start] === 1;
  if (parameter.kind === 'list') {
    const { element } = parameter;
    const elementAt = (_: unknown, index: number): unknown =>
      givenValues(element, writer, start + 1 + index * cellCountOf(element)) ?? unsetElement(element);
    return Array.from({ length: cells[start]! }, elementAt);
  }
  if (parameter.kind !== 'group') return count === 1 ? cells[start] : Array.from(cells.subarray(start, start + count));
  let next = start;
  return mapFields(parameter, (field) => givenValues(field, writer, (next += cellCountOf(field)) - cellCountOf(field)));
}

/** A field or an element. What an object inherits is not a value. */
export const childOf = (value: unknown, step: string | number): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;

/** The values, with defaults for all that is left out. */
export function withDefaults(parameter: Parameter, value: unknown): unknown {
  if (parameter.kind === 'group')
    return mapFields(parameter, (field, name) => withDefaults(field, childOf(value, name)));
  const own = value ?? parameter.default;
  return parameter.kind === 'list'
    ? Array.from(own as unknown[], (item) => withDefaults(parameter.element, item))
    : own;
}

/** The values that a declaration allows. The others are dropped. */
export function allowedValues(parameter: Parameter, value: unknown): unknown {
  if (parameter.kind === 'group' && isRecord(value))
    return mapFields(parameter, (field, name) => allowedValues(field, childOf(value, name)));
  if (parameter.kind === 'list' && Array.isArray(value))
    return value
      .slice(0, parameter.max)
      .map((item) => allowedValues(parameter.element, item) ?? unsetElement(parameter.element));
  try {
    toCells(parameter, value);
    return value;
  } catch {
    return undefined;
  }
}

/** A list cannot omit an element, and JSON would write undefined as a null, which no preset may hold. */
const unsetElement = (element: Parameter): unknown => (element.kind === 'group' ? {} : element.default);

/** Fields that come out undefined are left out. */
function mapFields({ fields }: GroupParameter, valueOf: (field: Parameter, name: string) => unknown): object {
  const entries = fields.map(({ name, parameter }) => [name, valueOf(parameter, name)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

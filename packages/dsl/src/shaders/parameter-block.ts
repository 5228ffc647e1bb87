/** Lays a shader's parameters out as the members of one block, and reads them back as shader values. */

import { rangeOfNumber, type GroupParameter, type ListParameter, type Parameter } from '@mordant/format';
import {
  arrayType,
  capitalised,
  filled,
  I32,
  indexConstant,
  matrixType,
  structType,
  times,
  U32,
  vectorType,
  type Cell,
  type Member,
  type ParameterBlock,
  type Slot,
  type Type,
  type UniformBlock,
} from '@mordant/ir';
import { toIndex } from '../recording/operands.js';
import { builder, requireRecorder } from '../recording/recorder.js';
import { computed, place, placeOfPart, use, type Place } from '../recording/term.js';
import { checkAggregate } from '../values/aggregates.js';
import { expose, wrap } from '../values/objects.js';
import { failLength, lazyRecord, NO_INDICES } from '../values/read-only.js';

/** Makes the shader's view of a parameter from the place that holds it. */
type Reader = (place: Place) => unknown;

export interface ParameterLayout extends ParameterBlock {
  /** The `params` object, for the stage that is being recorded. */
  read<T>(): T;
}

export function layOutParameters(parameters: GroupParameter): ParameterLayout {
  const layout = new BlockLayout();
  const readAll = layout.add(parameters, []);
  const variable: UniformBlock = {
    space: 'uniform',
    name: 'material',
    type: checkAggregate(structType('Material', layout.members)),
  };
  return {
    variable,
    slots: layout.slots,
    read: <T>() => readAll(place(variable, requireRecorder('`params`').scope)) as T,
  };
}

function failAsArray(): never {
  return failLength(
    'A list parameter',
    'Its `count` is known only on the GPU, so write `loop(list.count, (i) => … list.at(i) …)`. `list.max` is a plain number.',
  );
}

/** The prototype of a list, which is easily taken for a JavaScript array. */
const NOT_AN_ARRAY: object = Object.defineProperties(
  {},
  { ...NO_INDICES, length: { get: failAsArray }, [Symbol.iterator]: { value: failAsArray } },
);

const member = (whole: Place, index: number): Place => placeOfPart(whole, computed(indexConstant(index)));

const camelCase = (path: readonly string[]): string => path.reduce((joined, word) => joined + capitalised(word));

/** Groups dissolve into the block, so that the compiler can drop each parameter that a variant does not read. */
class BlockLayout {
  readonly members: Member[] = [];
  readonly slots: Slot[][] = [];
  private cellCount = 0;

  add(parameter: Parameter, path: readonly string[]): Reader {
    if (parameter.kind === 'group') return groupReader(parameter, (field, name) => this.add(field, [...path, name]));
    if (parameter.kind === 'list') return this.addList(parameter, path);
    const index = this.addMember(path, storedType(parameter, path), this.takeCells(parameter, path.join('.')));
    const read = storedReader(parameter);
    return (block) => read(member(block, index));
  }

  private addList({ element, max }: ListParameter, path: readonly string[]): Reader {
    const name = path.join('.');
    const type = checkAggregate(arrayType(storedType(element, path), max));
    const countIndex = this.addMember([...path, 'count'], I32, [this.takeCell(`${name}.length`, 'number', [0, max])]);
    const itemsIndex = this.addMember(
      path,
      type,
      times(max, (index) => this.takeCells(element, `${name}[${index}]`)).flat(),
    );
    const readElement = storedReader(element);
    return (block) =>
      Object.freeze({
        __proto__: NOT_AN_ARRAY,
        max,
        count: expose(member(block, countIndex)),
        at: (index: unknown) => readElement(placeOfPart(member(block, itemsIndex), computed(toIndex(index, type)))),
      });
  }

  private addMember(path: readonly string[], type: Type, slots: Slot[]): number {
    this.slots.push(slots);
    return this.members.push({ name: camelCase(path), type }) - 1;
  }

  /** In the order of the runtime's `toCells`. */
  private takeCells(parameter: Parameter, name: string): Slot[] {
    switch (parameter.kind) {
      case 'number':
        return times(parameter.columns * parameter.rows, () => this.takeCell(name, 'number', rangeOfNumber(parameter)));
      case 'toggle':
        return [this.takeCell(name, 'toggle', [0, 1])];
      case 'color': {
        const encoded = parameter.colorSpace === 'srgb';
        return times(parameter.channels, (channel) =>
          this.takeCell(name, encoded && channel < 3 ? 'srgb' : 'number', [0, encoded ? 1 : Infinity]),
        );
      }
      default:
        return fieldsOf(parameter).flatMap((field) => this.takeCells(field.parameter, `${name}.${field.name}`));
    }
  }

  private takeCell(name: string, kind: 'number' | 'toggle' | 'srgb', range: Slot['range']): Slot {
    const cell: Cell = { op: 'cell', index: this.cellCount++, name, isToggle: kind === 'toggle' };
    return { formula: kind === 'srgb' ? { op: 'srgbToLinear', scalar: 'f32', operands: [cell] } : cell, range };
  }
}

/** Only groups get here: `param.list` refuses a list inside a list. */
const fieldsOf = (parameter: Parameter): GroupParameter['fields'] => (parameter as GroupParameter).fields;

function storedType(parameter: Parameter, path: readonly string[]): Type {
  switch (parameter.kind) {
    case 'number':
      return parameter.columns > 1
        ? matrixType(parameter.columns, parameter.rows)
        : vectorType(parameter.scalar, parameter.rows);
    case 'toggle':
      return U32;
    case 'color':
      return vectorType('f32', parameter.channels);
    default: {
      const members = fieldsOf(parameter).map(({ name, parameter: field }) => ({
        name,
        type: storedType(field, [...path, name]),
      }));
      return structType(capitalised(camelCase(path)), members);
    }
  }
}

function storedReader(parameter: Parameter): Reader {
  if (parameter.kind === 'toggle') return (stored) => wrap(builder().apply('ne', use(stored), filled(U32, 0)));
  if (parameter.kind !== 'group') return expose;
  return groupReader(parameter, (field, _, index) => {
    const read = storedReader(field);
    return (stored) => read(member(stored, index));
  });
}

function groupReader(
  { fields }: GroupParameter,
  readerOf: (field: Parameter, name: string, index: number) => Reader,
): Reader {
  return lazyRecord<Place>(fields.map(({ name, parameter }, index) => [name, readerOf(parameter, name, index)]));
}

/** Parameter values, as Godot's shaders and resources spell them. */

import { toCells } from '@mordant/format';
import { printFloat, type HostedUniform } from '@mordant/ir';

type Leaf = HostedUniform['parameter'];

export function floatLiteral(number: number): string {
  const digits = printFloat(Math.fround(number));
  return /[.e]/.test(digits) ? digits : `${digits}.0`;
}

/** The default in a uniform's declaration. */
export function shaderLiteral(parameter: Leaf, value: unknown, typeName: string): string {
  const cells = toCells(parameter, value);
  if (parameter.kind === 'toggle') return String(cells[0] === 1);
  const scalar = parameter.kind === 'number' ? parameter.scalar : 'f32';
  const numbers = cells.map((cell) =>
    scalar === 'f32' ? floatLiteral(cell) : scalar === 'u32' ? `${cell}u` : `${cell}`,
  );
  if (numbers.length === 1) return numbers[0]!;
  if (parameter.kind === 'color' || parameter.columns === 1) return `${typeName}(${numbers.join(', ')})`;
  const { columns, rows } = parameter;
  const column = (_: unknown, index: number): string =>
    `vec${rows}(${numbers.slice(index * rows, (index + 1) * rows).join(', ')})`;
  return `${typeName}(${Array.from({ length: columns }, column).join(', ')})`;
}

/** A `Color` always has an alpha. */
function componentsOf(parameter: Leaf, value: unknown): number[] {
  const cells = toCells(parameter, value);
  return parameter.kind === 'color' && parameter.channels === 3 ? [...cells, 1] : cells;
}

const floats = (type: string, numbers: readonly number[]): string =>
  `${type}(${numbers.map((number) => printFloat(Math.fround(number)).replace(/\.0$/, '')).join(', ')})`;

function packedArray(parameter: Leaf, elements: readonly unknown[]): string {
  const numbers = elements.flatMap((element) => componentsOf(parameter, element));
  if (parameter.kind === 'color') return floats('PackedColorArray', numbers);
  // The bits of an unsigned integer pass through a signed one.
  if (parameter.kind === 'toggle' || parameter.scalar !== 'f32')
    return `PackedInt32Array(${numbers.map((number) => number | 0).join(', ')})`;
  const isVector = parameter.columns === 1 && parameter.rows > 1;
  return floats(isVector ? `PackedVector${parameter.rows}Array` : 'PackedFloat32Array', numbers);
}

/** The value of a property in a `.tres` file. */
export function resourceValue({ parameter, variable }: HostedUniform, value: unknown): string {
  if (variable.type.kind === 'array') return packedArray(parameter, value as unknown[]);
  const numbers = componentsOf(parameter, value);
  if (parameter.kind === 'toggle') return String(numbers[0] === 1);
  if (parameter.kind === 'color') return floats('Color', numbers);
  if (numbers.length === 1) return parameter.scalar === 'f32' ? floatLiteral(numbers[0]!) : String(numbers[0]);
  if (parameter.columns === 1) return floats(`Vector${parameter.rows}`, numbers);
  if (parameter.columns === 4) return floats('Projection', numbers);
  // A `Basis` is written row by row.
  return floats(
    'Basis',
    numbers.map((_, index) => numbers[(index % 3) * 3 + Math.floor(index / 3)]!),
  );
}

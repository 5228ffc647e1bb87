/** Takes a material's block apart into the separate uniforms that an engine's inspector can show. */

import { withDefaults, type ListParameter, type Parameter } from '@mordant/format';
import {
  arrayType,
  BOOL,
  filled,
  matrixType,
  scalarOf,
  times,
  vectorType,
  withDistinctNames,
  type Builder,
  type BuiltVariant,
  type HostedUniform,
  type Load,
  type Type,
  type Value,
} from '@mordant/ir';

type Leaf = HostedUniform['parameter'];

/** A uniform before it has a name of its own. */
interface Source extends Omit<HostedUniform, 'variable'> {
  readonly name: string;
  readonly type: Type;
  /** The members of a list's element that lead to it. Undefined outside a list. */
  readonly fields: readonly number[] | undefined;
}

function typeOf(parameter: Leaf): Type {
  if (parameter.kind === 'toggle') return BOOL;
  if (parameter.kind === 'color') return vectorType('f32', parameter.channels);
  const { scalar, columns, rows } = parameter;
  return columns > 1 ? matrixType(columns, rows) : vectorType(scalar, rows);
}

const valueAt = (whole: unknown, path: readonly string[]): unknown =>
  path.reduce((value, name) => Reflect.get(value as object, name), whole);

function leavesOf(parameter: Parameter): { parameter: Leaf; names: string[]; fields: number[] }[] {
  if (parameter.kind !== 'group') return [{ parameter: parameter as Leaf, names: [], fields: [] }];
  return parameter.fields.flatMap((field, index) =>
    leavesOf(field.parameter).map((leaf) => ({
      ...leaf,
      names: [field.name, ...leaf.names],
      fields: [index, ...leaf.fields],
    })),
  );
}

/** The uniforms of each member of the declared block, in its order: a list has its count, and then its elements. */
function sourcesByMember(parameter: Parameter, path: readonly string[], root: Parameter): Source[][] {
  if (parameter.kind === 'group')
    return parameter.fields.flatMap((field) => sourcesByMember(field.parameter, [...path, field.name], root));
  const valueIn = (values: object): unknown => valueAt(withDefaults(root, values), path);
  if (parameter.kind === 'list') return sourcesOfList(parameter, path, (values) => valueIn(values) as unknown[]);
  return [[{ name: path.join('_'), type: typeOf(parameter), path, parameter, valueIn, fields: undefined }]];
}

function sourcesOfList(
  list: ListParameter,
  path: readonly string[],
  itemsIn: (values: object) => unknown[],
): Source[][] {
  const { element, max } = list;
  const counted = {
    kind: 'number',
    scalar: 'i32',
    columns: 1,
    rows: 1,
    min: 0,
    max,
    default: list.default.length,
  } as const;
  const count: Source = {
    name: [...path, 'count'].join('_'),
    type: typeOf(counted),
    path,
    parameter: counted,
    valueIn: (values) => itemsIn(values).length,
    fields: undefined,
  };
  const arrays = leavesOf(element).map(({ parameter, names, fields }): Source => ({
    name: [...path, ...names].join('_'),
    type: arrayType(typeOf(parameter), max),
    path: [...path, ...names],
    parameter,
    valueIn: (values) => times(max, (index) => valueAt(withDefaults(element, itemsIn(values)[index]), names)),
    fields,
  }));
  return [[count], arrays];
}

export class Uniforms {
  /** Every declared one, so that each has the same name in every variant. */
  private readonly declared: Map<Source, HostedUniform>;
  private readonly byPosition: Map<number, readonly Source[]>;
  private readonly read = new Set<HostedUniform>();

  constructor({ shader, materialBlock }: BuiltVariant) {
    const members = sourcesByMember(shader.parameters, [], shader.parameters);
    const sources = members.flat();
    this.declared = new Map(
      withDistinctNames(sources).map(({ name, type }, index) => {
        const source = sources[index]!;
        const { path, parameter, valueIn } = source;
        return [source, { variable: { space: 'loose', name, type }, path, parameter, valueIn }];
      }),
    );
    const positions = materialBlock.positions.get(shader.parameterBlock.variable)!;
    this.byPosition = new Map(Array.from(positions, ([member, position]) => [position, members[member]!]));
  }

  get used(): HostedUniform[] {
    return [...this.declared.values()].filter((uniform) => this.read.has(uniform));
  }

  /** What stands for a load from the material's block. A toggle comes as a bool, where the block has an integer. */
  load({ operands }: Load, builder: Builder): Value {
    const constantAt = (depth: number): number | undefined => {
      const index = operands[depth];
      return index?.op === 'constant' ? index.components[0] : undefined;
    };
    const source = this.byPosition
      .get(constantAt(0)!)!
      .find(({ fields = [] }) => fields.every((field, depth) => constantAt(depth + 2) === field))!;
    const uniform = this.declared.get(source)!;
    this.read.add(uniform);
    const path = source.fields ? [operands[1]!, ...operands.slice(2 + source.fields.length)] : operands.slice(1);
    return withinRange(builder.load(uniform.variable, path), uniform.parameter, builder);
  }
}

/** No packer checks what a script sets, and loops and indices were compiled on trust of the declared range. */
function withinRange(value: Value, parameter: Leaf, builder: Builder): Value {
  if (parameter.kind !== 'number' || scalarOf(value.type) === 'f32') return value;
  const { min, max } = parameter;
  const raised = min === undefined ? value : builder.apply('max', value, filled(value.type, min));
  return max === undefined ? raised : builder.apply('min', raised, filled(value.type, max));
}

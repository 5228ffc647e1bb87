/** Values as calls of the DSL. */

import {
  BUILTINS,
  componentCount,
  isFilledWith,
  isLayered,
  isScalar,
  MIRRORS,
  OPPOSITES,
  partsOfConstant,
  pathOf,
  printFloat,
  scalarOf,
  textureOperands,
  typeAtPath,
  type Apply,
  type BuiltinName,
  type Constant,
  type Instruction,
  type Load,
  type Signature,
  type StageVariable,
  type StorageBuffer,
  type Store,
  type TextureRead,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import type { Names } from '../text/names.js';
import { isSplat, repeatedScalar, type Plan } from '../text/plan.js';
import { isMachineName } from './machine-names.js';
import { entry, toCamelCase, type ModuleScope } from './scope.js';

// prettier-ignore
const METHODS = new Set<BuiltinName>([
  'add', 'sub', 'mul', 'div', 'mod', 'rem', 'neg', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'and', 'or', 'not', 'bitAnd',
  'bitOr', 'bitXor', 'bitNot', 'shiftLeft', 'shiftRight', 'matrixMultiply',
]);

/** The built-in that gives the same result with the operands swapped. */
// prettier-ignore
const SWAPPED: Partial<Record<BuiltinName, BuiltinName>> = {
  ...MIRRORS, add: 'add', mul: 'mul', bitAnd: 'bitAnd', bitOr: 'bitOr', bitXor: 'bitXor',
};

const RENAMED: Partial<Record<BuiltinName, string>> = { atan2: 'atan', matrixMultiply: 'mul' };

const READS = {
  implicit: 'sample',
  bias: 'sampleBias',
  level: 'sampleLevel',
  gradient: 'sampleGrad',
  compare: 'sampleCompare',
  gather: 'gather',
  gatherCompare: 'gatherCompare',
  fetch: 'fetch',
  levels: 'levels',
  size: 'size',
};

export const functionNameOf = (builtin: BuiltinName): string => RENAMED[builtin] ?? builtin;

export interface Surroundings {
  readonly scope: ModuleScope;
  input(variable: StageVariable): string;
  callee(signature: Signature): { readonly name: string; readonly parameters: readonly string[] };
}

export class Expressions {
  private readonly scope: ModuleScope;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly names: Names,
    private readonly plan: Plan,
    private readonly tables: ReadonlySet<Variable>,
  ) {
    this.scope = surroundings.scope;
  }

  /** Prints a value with its type, so that it can stand anywhere. */
  typed(value: Value): string {
    if (value.op === 'constant') return this.constant(value);
    if (value.op === 'parameter')
      return this.names.of(value, isMachineName(value.name) ? 'i' : toCamelCase(value.name));
    return this.plan.named.has(value) ? this.names.of(value, '') : this.compute(value);
  }

  /** Prints a value where the DSL knows the type: a number can be bare there, and a scalar can stand for a vector. */
  loose(value: Value): string {
    const scalar = this.repeated(value) ?? value;
    return scalar.op === 'constant' && isScalar(scalar.type) ? literal(scalar) : this.typed(scalar);
  }

  /** Like the compiler, this takes numbers to be finite. */
  negated(test: Value): string {
    if (test.op !== 'apply' || this.plan.named.has(test)) return `${this.typed(test)}.not()`;
    if (test.builtin === 'not') return this.typed(test.operands[0]!);
    const builtin = OPPOSITES[test.builtin];
    return builtin ? this.apply({ ...test, builtin }) : `${this.typed(test)}.not()`;
  }

  compute(instruction: Instruction): string {
    const { operands, type } = instruction;
    switch (instruction.op) {
      case 'apply':
        return this.apply(instruction);
      case 'construct':
        return this.construct(type, isSplat(instruction) ? operands.slice(0, 1) : operands);
      case 'extract':
        return this.typed(operands[0]!) + this.part(operands[0]!.type, instruction.index);
      case 'swizzle':
        return `${this.typed(operands[0]!)}.${instruction.components.map((component) => 'xyzw'[component]).join('')}`;
      case 'pick':
        return `${this.typed(operands[0]!)}.at(${this.loose(operands[1]!)})`;
      case 'load':
        return this.place(instruction) + (this.isVariable(instruction.variable) ? '.get()' : '');
      case 'texture':
        return this.read(instruction);
      case 'read': {
        const steps = operands.map((index, depth) => `.${depth === 0 ? 'get' : 'at'}(${this.loose(index)})`);
        return this.scope.buffer(instruction.memory as StorageBuffer) + steps.join('');
      }
      case 'extent':
        return `${this.scope.buffer(instruction.memory as StorageBuffer)}.count()`;
      case 'call': {
        const { name, parameters } = this.surroundings.callee(instruction.callee);
        const given = parameters.map((parameter, index) => entry(parameter, this.loose(operands[index]!)));
        return `${name}(${given.length > 0 ? `{ ${given.join(', ')} }` : ''})`;
      }
      default:
        throw new Error(`${instruction.op} is not an expression.`);
    }
  }

  isVariable(variable: Variable): boolean {
    return variable.space === 'local' && !this.tables.has(variable);
  }

  place(access: Load | Store): string {
    const { variable } = access;
    let { type } = variable;
    let text =
      variable.space === 'uniform'
        ? this.scope.block(variable)
        : variable.space === 'input'
          ? this.surroundings.input(variable)
          : this.names.of(variable, toCamelCase(variable.name));
    for (const index of pathOf(access)) {
      const position = index.op === 'constant' ? index.components[0]! : 0;
      if (type.kind !== 'struct') text += `.at(${this.loose(index)})`;
      else
        text += this.isVariable(variable)
          ? `.field('${this.scope.members.of(type, position)}')`
          : this.part(type, position);
      type = typeAtPath(type, [index]);
    }
    return text;
  }

  private part(type: Type, index: number): string {
    if (type.kind === 'struct') return `.${this.scope.members.of(type, index)}`;
    return type.kind === 'vector' ? `.${'xyzw'[index]}` : `.at(${index})`;
  }

  private repeated(value: Value): Value | undefined {
    return this.plan.named.has(value) ? undefined : repeatedScalar(value);
  }

  private constant(value: Constant): string {
    if (isScalar(value.type)) return `${this.scope.type(value.type)}(${literal(value)})`;
    const scalar = this.repeated(value);
    return this.construct(value.type, scalar ? [scalar] : partsOfConstant(value));
  }

  private construct(type: Type, parts: readonly Value[]): string {
    const constructor = this.scope.type(type);
    if (type.kind === 'struct')
      return `${constructor}({ ${parts.map((part, index) => entry(this.scope.members.of(type, index), this.loose(part))).join(', ')} })`;
    const list = parts.map((part) => (isScalar(part.type) ? this.loose(part) : this.typed(part))).join(', ');
    return `${constructor}(${type.kind === 'array' ? `[${list}]` : list})`;
  }

  private apply({ builtin, operands, type }: Apply): string {
    const [first, second] = operands as [Value, Value?];
    if (builtin.startsWith('to')) return `${this.scope.type(type)}(${this.typed(first)})`;
    if (builtin === 'sub' && isFilledWith(first, 1)) return `${this.typed(second!)}.oneMinus()`;
    if (builtin === 'clamp' && scalarOf(type) === 'f32' && isFilledWith(second!, 0) && isFilledWith(operands[2]!, 1))
      return `${this.scope.import('saturate')}(${this.typed(first)})`;
    if (builtin === 'select') {
      const test = this.typed(this.repeated(first) ?? first);
      return `${this.scope.import('select')}(${test}, ${this.operands(operands.slice(1), false).join(', ')})`;
    }
    const isMethod = METHODS.has(builtin);
    const swapped = this.isLoose(first) ? SWAPPED[builtin] : undefined;
    const ordered = swapped ? operands.toReversed() : operands;
    const texts = BUILTINS[builtin].scalars
      ? this.operands(ordered, isMethod)
      : ordered.map((operand) => this.typed(operand));
    const name = functionNameOf(swapped ?? builtin);
    return isMethod
      ? `${texts[0]}.${name}(${texts.slice(1).join(', ')})`
      : `${this.scope.import(name)}(${texts.join(', ')})`;
  }

  private isLoose(value: Value): boolean {
    return this.repeated(value) !== undefined || (value.op === 'constant' && isScalar(value.type));
  }

  /** One operand must show the type, unless it is `f32` as for bare numbers. So must the receiver of a method. */
  private operands(values: readonly Value[], isMethod: boolean): string[] {
    const { type } = values[0]!;
    const isShown =
      values.some((value) => !this.isLoose(value)) || (scalarOf(type) === 'f32' && componentCount(type) === 1);
    return values.map((value, index) => {
      if (index > 0 || (isShown && !isMethod)) return this.loose(value);
      return this.typed(isShown ? (this.repeated(value) ?? value) : value);
    });
  }

  private read(read: TextureRead): string {
    const { texture, mode, offset, type } = read;
    const { component, ...operands } = textureOperands(read);
    const given = Object.entries(operands).map(([role, operand]) => {
      if (role === 'level' && mode === 'level' && texture.depth)
        return `${this.scope.import('i32')}(${this.loose(operand)})`;
      return isScalar(operand.type) ? this.loose(operand) : this.typed(operand);
    });
    const channel = component?.op === 'constant' ? component.components[0]! : 0;
    const options = [
      ...(channel > 0 ? [`component: '${'rgba'[channel]}'`] : []),
      ...(offset ? [`offset: [${offset.join(', ')}]`] : []),
    ];
    if (options.length > 0) given.push(`{ ${options.join(', ')} }`);
    const name = this.scope.texture(texture);
    const text = `${name}.${READS[mode]}(${given.join(', ')})`;
    return mode === 'size' && isLayered(texture.dimension)
      ? `${this.scope.type(type)}(${text}, ${name}.layers())`
      : text;
  }
}

function literal({ type, components: [number = 0] }: Constant): string {
  const scalar = scalarOf(type);
  return scalar === 'bool' ? String(number === 1) : scalar === 'f32' ? printFloat(number) : String(number);
}

/**
 * Values as expressions of the DSL. To `tsc` the result of an operator is only a `number` or a `boolean`, so it gets a
 * constructor where its type must show.
 */

import {
  BUILTINS,
  F32,
  isFilledWith,
  isLayered,
  isScalar,
  OPPOSITES,
  partsOfConstant,
  pathOf,
  printFloat,
  scalarOf,
  storedValue,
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
import { infix, prefix, primary, signed, type Expression } from '../text/expression.js';
import type { Names } from '../text/names.js';
import { isSplat, repeatedScalar, type Plan } from '../text/plan.js';
import { isMachineName } from './machine-names.js';
import { functionNameOf, infixOf, prefixOf } from './operators.js';
import { entry, toCamelCase, type ModuleScope } from './scope.js';

/** The operands from which `tsc` takes the size of the result, where that is not the first. */
const SIZING_OPERANDS: Partial<Record<BuiltinName, readonly number[]>> = { mix: [0, 1], step: [1], smoothstep: [2] };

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

const isConversion = ({ builtin }: Apply): boolean => builtin.startsWith('to');

const isFormula = (value: Value): boolean => value.op === 'apply' && (infixOf(value) ?? prefixOf(value)) !== undefined;

/** A function of formulas passes for any size, but does not show which kind of integer it gives. */
function hidesType(value: Value): boolean {
  if (value.op !== 'apply' || isConversion(value)) return false;
  return isFormula(value) || (['i32', 'u32'].includes(scalarOf(value.type)) && value.operands.some(hidesType));
}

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
    /** The values of which a part is taken. */
    private readonly wholes: ReadonlySet<Value>,
  ) {
    this.scope = surroundings.scope;
  }

  /** Prints a value so that `tsc` knows its type. */
  typed(value: Value): string {
    const isDeclaredTyped = this.plan.named.has(value) && this.wholes.has(value);
    return isDeclaredTyped ? this.exact(value) : this.withType(value, this.exact(value));
  }

  /** Prints a value so that the build knows its type. It may be a formula. */
  exact(value: Value): string {
    return this.expression(value).text;
  }

  /** Prints a value where the DSL knows the type: a number can be bare there, and a scalar can stand for a vector. */
  loose(value: Value): string {
    return this.looseExpression(value).text;
  }

  /** What a `const` is given, or an instruction that has no value. */
  definition(instruction: Instruction): string {
    const { text } = this.compute(instruction);
    return this.wholes.has(instruction) ? this.withType(instruction, text) : text;
  }

  /** Like the compiler, this takes numbers to be finite. */
  negated(test: Value): string {
    const inline = test.op === 'apply' && !this.plan.named.has(test) ? test : undefined;
    if (inline?.builtin === 'not') return this.exact(inline.operands[0]!);
    const builtin = inline && OPPOSITES[inline.builtin];
    return (builtin ? this.apply({ ...inline, builtin }) : prefix('!', this.expression(test))).text;
  }

  /** With `+=` or its like, where the value changes what the place holds. */
  assignment(store: Store): string {
    const [place, value] = [`${this.place(store)}.value`, storedValue(store)];
    const isArithmetic = value.op === 'apply' && !this.plan.named.has(value) && scalarOf(value.type) !== 'bool';
    const operator = isArithmetic && infixOf(value);
    if (!operator) return `${place} = ${this.loose(value)}`;
    const [left, right] = this.operands(value).map(({ text }) => text);
    const commutes = value.builtin === 'add' || value.builtin === 'mul';
    const other = left === place ? right : commutes && right === place ? left : undefined;
    return other === undefined ? `${place} = ${this.loose(value)}` : `${place} ${operator}= ${other}`;
  }

  private withType(value: Value, text: string): string {
    return hidesType(value) ? `${this.scope.type(value.type)}(${text})` : text;
  }

  private expression(value: Value): Expression {
    if (value.op === 'constant') return primary(this.constant(value));
    if (value.op === 'parameter')
      return primary(this.names.of(value, isMachineName(value.name) ? 'i' : toCamelCase(value.name)));
    return this.plan.named.has(value) ? primary(this.names.of(value, '')) : this.compute(value);
  }

  private looseExpression(value: Value): Expression {
    const scalar = this.repeated(value) ?? value;
    return scalar.op === 'constant' && isScalar(scalar.type) ? signed(literal(scalar)) : this.expression(scalar);
  }

  private compute(instruction: Instruction): Expression {
    return instruction.op === 'apply' ? this.apply(instruction) : primary(this.access(instruction));
  }

  private access(instruction: Instruction): string {
    const { operands, type } = instruction;
    switch (instruction.op) {
      case 'construct':
        return this.construct(type, isSplat(instruction) ? operands.slice(0, 1) : operands);
      case 'extract':
        return this.typed(operands[0]!) + this.part(operands[0]!.type, instruction.index);
      case 'swizzle':
        return `${this.typed(operands[0]!)}.${instruction.components.map((component) => 'xyzw'[component]).join('')}`;
      case 'pick':
        return `${this.typed(operands[0]!)}.at(${this.loose(operands[1]!)})`;
      case 'load':
        return this.place(instruction) + (this.isVariable(instruction.variable) ? '.value' : '');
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

  private place(access: Load | Store): string {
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
    const list = parts.map((part) => this.sized(part)).join(', ');
    return `${constructor}(${type.kind === 'array' ? `[${list}]` : list})`;
  }

  /** A number can be bare, but a vector keeps its size. */
  private sized(value: Value): string {
    return isScalar(value.type) ? this.loose(value) : this.exact(value);
  }

  private apply(apply: Apply): Expression {
    const [between, before] = [infixOf(apply), prefixOf(apply)];
    if (before) return prefix(before, this.expression(apply.operands[0]!));
    if (!between) return primary(this.call(apply));
    const [left, right] = this.operands(apply);
    return infix(between, left!, right!);
  }

  private call(apply: Apply): string {
    const { builtin, operands, type } = apply;
    const [first, second, third] = operands as [Value, Value, Value];
    if (isConversion(apply)) return `${this.scope.type(type)}(${this.exact(first)})`;
    if (builtin === 'clamp' && scalarOf(type) === 'f32' && isFilledWith(second, 0) && isFilledWith(third, 1))
      return `${this.scope.import('saturate')}(${this.exact(first)})`;
    const texts =
      builtin === 'select'
        ? [this.exact(this.repeated(first) ?? first), ...this.arguments({ ...apply, operands: [second, third] })]
        : this.arguments(apply);
    return `${this.scope.import(functionNameOf(builtin))}(${texts.join(', ')})`;
  }

  private arguments(apply: Apply): string[] {
    const { builtin, operands, type } = apply;
    const hasMatrix = [type, ...operands.map((operand) => operand.type)].some(({ kind }) => kind === 'matrix');
    if (hasMatrix) return operands.map((operand) => this.typed(operand));
    // Where a scalar gives the size, `tsc` would take a formula beside it for a scalar too.
    const isSizedByScalar = (SIZING_OPERANDS[builtin] ?? [0]).some(
      (index) => (this.repeated(operands[index]!)?.op ?? 'constant') !== 'constant',
    );
    return this.operands(apply).map(({ text }, index) =>
      isSizedByScalar && !this.isLoose(operands[index]!) ? this.typed(operands[index]!) : text,
    );
  }

  private isLoose(value: Value): boolean {
    return this.repeated(value) !== undefined || (value.op === 'constant' && isScalar(value.type));
  }

  /** One operand must show the type. Only to a function is a bare number an `f32`: JavaScript would compute an operator. */
  private operands(apply: Apply): Expression[] {
    const { builtin, operands } = apply;
    if (!BUILTINS[builtin].scalars && builtin !== 'select') return operands.map((operand) => this.expression(operand));
    const { type } = operands[0]!;
    const isShown = operands.some((operand) => !this.isLoose(operand)) || (type === F32 && !infixOf(apply));
    return operands.map((operand, index) =>
      index > 0 || isShown ? this.looseExpression(operand) : this.expression(operand),
    );
  }

  private read(read: TextureRead): string {
    const { texture, mode, offset, type } = read;
    const { component, ...operands } = textureOperands(read);
    const given = Object.entries(operands).map(([role, operand]) => {
      if (role === 'level' && mode === 'level' && texture.depth)
        return `${this.scope.import('i32')}(${this.loose(operand)})`;
      return this.sized(operand);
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

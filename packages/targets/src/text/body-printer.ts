/** Prints statements and expressions in a C-like language. It only spells: `planBody` and the rewrites decide. */

import {
  atomicValues,
  changesMemory,
  constant,
  isEndless,
  isJump,
  isScalar,
  partsOfConstant,
  pathOf,
  printFloat,
  scalarOf,
  storedValue,
  textureSignature,
  typeAtPath,
  vectorType,
  VOID,
  type Apply,
  type Atomic,
  type Block,
  type Branch,
  type Constant,
  type Instruction,
  type Load,
  type Loop,
  type Parameter,
  type Read,
  type ShaderFunction,
  type Store,
  type TextureRead,
  type Type,
  type Value,
  type Variable,
  type Write,
} from '@mordant/ir';
import { indent, type Dialect } from './dialect.js';
import { call, infix, postfix, prefix, primary, signed, type Expression } from './expression.js';
import type { Names } from './names.js';
import { isSplat, planBody, repeatedScalar, type Plan } from './plan.js';
import { choose, type Form } from './spelling.js';
import { C_SYNTAX, type Definition, type Syntax } from './syntax.js';
import { nameFor } from './value-names.js';

export const printStatements = (dialect: Dialect, body: Block): string[] =>
  new BodyPrinter(dialect, dialect.names.inner(), body).print();

export function printFunction(dialect: Dialect, { signature, body }: ShaderFunction, qualifier = ''): string[] {
  const names = dialect.names.innerWithoutResources();
  const parameters = signature.parameters.map((parameter) =>
    dialect.declare(parameter.type, names.of(parameter, parameter.name)),
  );
  const result = dialect.typeName(signature.result);
  const heading = syntaxOf(dialect).heading(dialect.names.of(signature, signature.name), parameters.join(', '), result);
  return [`${qualifier}${heading} {`, ...indent(new BodyPrinter(dialect, names, body).print()), '}'];
}

const syntaxOf = (dialect: Dialect): Syntax => dialect.syntax ?? C_SYNTAX;

class BodyPrinter {
  private readonly syntax: Syntax;
  private readonly plan: Plan;
  private readonly lines: string[] = [];
  private margin = '';

  constructor(
    private readonly dialect: Dialect,
    private readonly names: Names,
    private readonly body: Block,
  ) {
    this.syntax = syntaxOf(dialect);
    this.plan = planBody(body);
  }

  print(): string[] {
    for (const instruction of this.body) this.statement(instruction);
    return this.lines;
  }

  private line(text: string): void {
    this.lines.push(this.margin + text);
  }

  private nested(block: Block): void {
    const outer = this.margin;
    this.margin += '  ';
    for (const instruction of block) this.statement(instruction);
    this.margin = outer;
  }

  private statement(instruction: Instruction): void {
    const { dialect } = this;
    const locals = this.plan.locals.get(instruction) ?? [];
    if (instruction.op === 'store') return this.store(instruction, locals.length > 0);
    for (const local of locals) this.line(`${this.syntax.define(this.variable(local))};`);
    if (instruction.op === 'if') return this.branch(instruction);
    if (instruction.op === 'loop') return this.loop(instruction);
    if (isJump(instruction)) return this.jump(instruction).forEach((text) => this.line(text));
    if (instruction.op === 'barrier') return dialect.barrier().forEach((text) => this.line(text));
    if (instruction.op === 'write') return this.write(instruction).forEach((text) => this.line(`${text};`));
    if (instruction.op === 'atomic') return this.atomic(instruction);
    if (instruction.type === VOID) return this.line(`${this.compute(instruction).text};`);
    if (!this.plan.named.has(instruction)) return;
    this.define(instruction, this.compute(instruction));
  }

  /** With no `value`, it declares a variable that later lines assign. */
  private define(instruction: Instruction, value?: Expression): string {
    const name = this.names.of(instruction, nameFor(instruction));
    const typed = this.dialect.declare(instruction.type, name, instruction.relaxed);
    this.line(`${this.syntax.define({ name, typed, isVariable: !value }, value)};`);
    return name;
  }

  private atomic(atomic: Atomic): void {
    const isUsed = this.plan.named.has(atomic);
    if (!isUsed && !changesMemory(atomic)) return;
    const values = this.syntax.separate(atomicValues(atomic).map((value) => this.expression(value)));
    const spelt = this.dialect.atomic(atomic, this.place(atomic), values);
    if (typeof spelt === 'function') for (const text of spelt(this.define(atomic), this.names)) this.line(text);
    else if (isUsed) this.define(atomic, spelt);
    else this.line(`${spelt.text};`);
  }

  private variable(local: Variable | Parameter): Definition {
    const name = this.names.of(local, local.name);
    const isHalf = 'space' in local && holdsHalves(local);
    return { name, typed: this.dialect.declare(local.type, name, isHalf), isVariable: true };
  }

  private store(store: Store, declares: boolean): void {
    const place = this.place(store).text;
    const value = this.expression(storedValue(store), holdsHalves(store.variable));
    this.line(`${declares ? this.syntax.define(this.variable(store.variable), value) : `${place} = ${value.text}`};`);
  }

  private write(write: Write): string[] {
    const value = this.expression(storedValue(write));
    if (write.memory.space !== 'image') return [`${this.place(write).text} = ${value.text}`];
    const address = pathOf(write).map((operand) => this.expression(operand));
    return this.dialect.writeTexel(write.memory, address, value).map(({ text }) => text);
  }

  private jump({ op, operands }: Instruction): readonly string[] {
    if (op === 'discard') return this.dialect.discard;
    return [op === 'return' ? `return ${this.expression(operands[0]!).text};` : `${op};`];
  }

  private branch(branch: Branch): void {
    const [ifTrue = [], ifFalse = []] = branch.blocks;
    const test = this.expression(branch.operands[0]!);
    const hint = this.dialect.branchPrefix?.(branch) ?? '';
    const [condition, first, second] = ifTrue.length === 0 ? [prefix('!', test), ifFalse, []] : [test, ifTrue, ifFalse];
    const jump = first.length === 1 && second.length === 0 && isJump(first[0]) ? this.jump(first[0]) : [];
    if (jump.length === 1) return this.line(hint + this.syntax.jumpIf(condition, jump[0]!));
    this.line(`${hint}${this.syntax.branch(condition)} {`);
    this.nested(first);
    if (second.length > 0) {
      this.line('} else {');
      this.nested(second);
    }
    this.line('}');
  }

  private loop(loop: Loop): void {
    for (const text of this.dialect.loopPrefix) this.line(text);
    this.line(`${isEndless(loop) ? this.syntax.endlessLoop : this.counter(loop)} {`);
    this.nested(loop.blocks[0]!);
    this.line('}');
  }

  private counter({ operands, index }: Loop): string {
    const counter = this.variable(index);
    const start = this.syntax.define(counter, this.constant(constant(index.type, [0])));
    const test = infix('<', primary(counter.name), this.expression(operands[0]!));
    return `for (${start}; ${test.text}; ${counter.name}++)`;
  }

  /** A constant has no precision of its own, and takes that of its context. */
  private expression(value: Value, isHalf = false): Expression {
    if (value.op === 'constant') return this.constant(value, isHalf);
    if (value.op === 'parameter') return primary(this.names.of(value, value.name));
    return this.plan.named.has(value) ? primary(this.names.of(value, '')) : this.compute(value);
  }

  private compute(instruction: Instruction): Expression {
    const { dialect } = this;
    const operands = (): Expression[] =>
      this.syntax.separate(instruction.operands.map((operand) => this.expression(operand, instruction.relaxed)));
    const first = instruction.operands[0]!;
    switch (instruction.op) {
      case 'apply':
        return this.apply(instruction);
      case 'construct':
        if (first.type === instruction.type && !dialect.castsPrecision) return this.expression(first);
        return dialect.construct(
          instruction.type,
          isSplat(instruction) ? [this.expression(first)] : operands(),
          instruction.relaxed,
        );
      case 'extract':
        return this.part(
          this.expression(first),
          first.type,
          constant(vectorType('i32', 1), [instruction.index]),
          false,
        );
      case 'swizzle':
        return postfix(
          this.expression(first),
          `.${instruction.components.map((component) => 'xyzw'[component]).join('')}`,
        );
      case 'pick':
        return this.part(this.expression(first), first.type, instruction.operands[1]!, false);
      case 'load':
        return this.place(instruction);
      case 'read':
        return instruction.memory.space === 'image'
          ? dialect.readTexel(instruction.memory, operands())
          : this.place(instruction);
      case 'extent':
        return dialect.extent(instruction.memory);
      case 'texture':
        return this.texture(instruction, operands());
      case 'call':
        return call(dialect.names.of(instruction.callee, instruction.callee.name), ...operands());
      default:
        throw new Error(`${instruction.op} is not an expression.`);
    }
  }

  private apply(instruction: Apply): Expression {
    const form = choose(this.dialect.spellings, instruction) as Form;
    const scalars = instruction.operands.map((operand) =>
      this.plan.named.has(operand) ? undefined : repeatedScalar(operand),
    );
    const narrowed = form.scalars?.find((positions) => positions.every((position) => scalars[position]));
    const operands = instruction.operands.map((operand, position) =>
      this.expression(narrowed?.includes(position) ? scalars[position]! : operand, instruction.relaxed),
    );
    return form.print(operands, this.dialect.typeName(instruction.type));
  }

  private texture(read: TextureRead, operands: readonly Expression[]): Expression {
    const roles = textureSignature(read.texture, read.mode).operands.map(([role], position) => [
      role,
      operands[position],
    ]);
    const offset = read.offset && this.constant(constant(vectorType('i32', read.offset.length), read.offset));
    return this.dialect.texture(read, Object.fromEntries(roles), offset);
  }

  private place(access: Load | Store | Read | Write | Atomic): Expression {
    const variable =
      access.op === 'load' || access.op === 'store' ? access.variable : (access.memory as Atomic['memory']);
    const isShared = variable.space === 'workgroup' || variable.space === 'buffer';
    let place = isShared
      ? this.dialect.memory(variable)
      : variable.space === 'local'
        ? primary(this.names.of(variable, variable.name))
        : this.dialect.global(variable);
    let type = variable.type;
    for (const index of pathOf(access)) {
      place = this.part(place, type, index, variable.space === 'uniform' || variable.space === 'buffer');
      type = typeAtPath(type, [index]);
    }
    return place;
  }

  private part(whole: Expression, type: Type, index: Value, inBlock: boolean): Expression {
    const position = index.op === 'constant' ? index.components[0]! : undefined;
    if (type.kind === 'struct') return this.dialect.member(whole, type, position!, inBlock);
    if (type.kind === 'array') return this.dialect.element(whole, this.expression(index), inBlock);
    return postfix(
      whole,
      type.kind === 'vector' && position !== undefined ? `.${'xyzw'[position]}` : `[${this.expression(index).text}]`,
    );
  }

  private constant(value: Constant, isHalf = false): Expression {
    if (isScalar(value.type)) return this.literal(value, isHalf);
    const scalar = repeatedScalar(value);
    const parts = scalar ? [scalar] : partsOfConstant(value);
    return this.dialect.construct(
      value.type,
      parts.map((part) => this.expression(part, isHalf)),
      isHalf,
    );
  }

  private literal({ type, components: [number = 0] }: Constant, isHalf: boolean): Expression {
    switch (scalarOf(type)) {
      case 'bool':
        return primary(String(number === 1));
      case 'u32':
        return primary(`${number}u`);
      case 'i32':
        // The minus is an operator, and 2147483648 is not an int.
        return number === -(2 ** 31) ? primary('(-2147483647 - 1)') : signed(String(number));
      case 'f32': {
        const exact = this.dialect.exactFloat?.(number);
        if (exact) return exact;
        const digits = printFloat(number);
        return signed(
          (/[.e]/.test(digits) ? digits : `${digits}.0`) + this.dialect.suffixes[isHalf ? 'half' : 'float'],
        );
      }
    }
  }
}

const holdsHalves = (variable: Variable): boolean => variable.space === 'local' && variable.relaxed === true;

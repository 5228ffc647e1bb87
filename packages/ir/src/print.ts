/** The IR as text, for tests and for `--dump`. Nothing reads it back. */

import { LARGEST_FLOAT } from '@mordant/format';
import { isStructured, type Block, type Constant, type Instruction, type Module, type Value } from './instructions.js';
import { isHalf } from './precision.js';
import type { Variable } from './resources.js';
import { isScalar, scalarOf, VOID } from './types.js';

export function printModule(module: Module): string {
  const functions = module.functions.map(({ signature, body }) => {
    const parameters = signature.parameters.map(({ name, type }) => `${name}: ${type.name}`).join(', ');
    return printBody(`fn ${signature.name}(${parameters}): ${signature.result.name}`, body);
  });
  const heading = module.earlyFragmentTests ? `${module.stage} after early tests` : module.stage;
  return [...functions, printBody(heading, module.body)].join('\n');
}

function printBody(heading: string, body: Block): string {
  return [`${heading} {`, ...new BodyPrinter().block(body), '}'].join('\n');
}

function printConstant({ type, components }: Constant): string {
  if (!isScalar(type)) return `${type.name}(${components.map(printFloat).join(', ')})`;
  const value = components[0]!;
  return { bool: String(value === 1), i32: `${value}i`, u32: `${value}u`, f32: printFloat(value) }[scalarOf(type)];
}

/** The shortest decimal that reads back as the same 32-bit float. */
export function printFloat(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 32) return Object.is(value, -0) ? '-0' : String(value);
  // Every shorter decimal lies above the largest float, and some compilers refuse it or take it for infinity.
  if (Math.abs(value) === LARGEST_FLOAT) return String(value);
  for (let digits = 1; digits < 9; digits++) {
    const shortened = Number(value.toPrecision(digits));
    if (Math.fround(shortened) === value) return String(shortened);
  }
  return String(Number(value.toPrecision(9)));
}

class BodyPrinter {
  private readonly results = new Map<Value, string>();
  private readonly variables = new Map<Variable, string>();
  private readonly namesakes = new Map<string, number>();

  block(block: Block): string[] {
    return block.flatMap((instruction) => this.instruction(instruction)).map((line) => `  ${line}`);
  }

  private instruction(instruction: Instruction): string[] {
    const text = this.operation(
      instruction,
      instruction.operands.map((operand) => this.value(operand)),
    );
    if (isStructured(instruction)) {
      const [first = [], second = []] = instruction.blocks.map((block) => this.block(block));
      return [`${text} {`, ...first, ...(second.length > 0 ? ['} else {', ...second] : []), '}'];
    }
    if (instruction.type === VOID) return [text];
    this.results.set(instruction, `%${this.results.size}`);
    return [`${this.value(instruction)} = ${text}`];
  }

  private operation(instruction: Instruction, operands: string[]): string {
    const list = operands.join(', ');
    switch (instruction.op) {
      case 'apply':
        return `${instruction.precise ? 'precise ' : ''}${isHalf(instruction) ? 'half ' : ''}${instruction.builtin}(${list})`;
      case 'construct':
        return `${instruction.type.name}(${list})`;
      case 'extract':
        return `${list}.${instruction.index}`;
      case 'swizzle':
        return `${list}.${instruction.components.map((index) => 'xyzw'[index]).join('')}`;
      case 'pick':
        return `${operands[0]}[${operands[1]}]`;
      case 'load':
        return `load ${this.place(instruction.variable, operands)}`;
      case 'store':
        return `store ${this.place(instruction.variable, operands.slice(0, -1))}, ${operands.at(-1)}`;
      case 'texture':
        return `${instruction.texture.name}.${instruction.mode}(${list})${instruction.offset ? ` offset ${instruction.offset}` : ''}`;
      case 'read':
      case 'write':
      case 'extent':
        return `${instruction.op} ${instruction.memory.name}(${list})`;
      case 'atomic':
        return `atomic ${instruction.operation} ${instruction.memory.name}(${list})`;
      case 'call':
        return `call ${instruction.callee.name}(${list})`;
      case 'if':
        return `${instruction.uniform ? 'uniform ' : ''}if ${list}`;
      case 'loop':
        return `loop ${instruction.index.name} < ${list}`;
      default:
        return [instruction.op, ...operands].join(' ');
    }
  }

  private place(variable: Variable, path: readonly string[]): string {
    if (!this.variables.has(variable)) {
      const earlier = this.namesakes.get(variable.name) ?? 0;
      this.namesakes.set(variable.name, earlier + 1);
      this.variables.set(variable, earlier === 0 ? variable.name : `${variable.name}#${earlier}`);
    }
    return this.variables.get(variable) + path.map((index) => `[${index}]`).join('');
  }

  private value(value: Value): string {
    if (value.op === 'constant') return printConstant(value);
    return value.op === 'parameter' ? value.name : (this.results.get(value) ?? '%?');
  }
}

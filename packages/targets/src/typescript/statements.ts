import {
  contains,
  filled,
  instructionsOf,
  isEndless,
  isJump,
  isScalar,
  jumpsOut,
  scalarOf,
  storedValue,
  VOID,
  walk,
  type Block,
  type Branch,
  type Instruction,
  type Loop,
  type Store,
  type Value,
  type Variable,
} from '@mordant/ir';
import { indent } from '../text/dialect.js';
import type { Names } from '../text/names.js';
import { planBody, type Plan } from '../text/plan.js';
import { nameFor } from '../text/value-names.js';
import { Expressions, type Surroundings } from './expressions.js';
import { between, toCamelCase } from './scope.js';

/** Less than in other targets, since names such as `uniforms.light` are longer than `planBody` assumes. */
const MAX_WIDTH = 80;

const TAKES_PART = new Set<Instruction['op']>(['extract', 'swizzle', 'pick']);

/** The statements of one callback. What it writes to the stage's outputs is left for its `return`. */
export class Statements {
  readonly outputs = new Map<Variable, Value>();
  readonly expressions: Expressions;
  private readonly plan: Plan;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly names: Names,
    body: Block,
  ) {
    this.plan = planBody(body, MAX_WIDTH);
    this.expressions = new Expressions(surroundings, names, this.plan, tablesIn(body), wholesIn(body));
  }

  block(block: Block): string[] {
    return block.flatMap((instruction) => this.statement(instruction));
  }

  private statement(instruction: Instruction): string[] {
    const locals = this.plan.locals.get(instruction) ?? [];
    if (instruction.op === 'store') return this.store(instruction, locals.length > 0);
    const declarations = locals.map((local) => this.declare(local, filled(local.type, 0)));
    if (instruction.op === 'if') return [...declarations, ...this.branch(instruction)];
    if (instruction.op === 'loop') return [...declarations, ...this.loop(instruction)];
    if (instruction.op === 'return') return [`return ${this.expressions.loose(instruction.operands[0]!)};`];
    if (isJump(instruction)) return [`${this.jump(instruction)}();`];
    if (instruction.type === VOID) return [`${this.expressions.definition(instruction)};`];
    if (!this.plan.named.has(instruction)) return [];
    const text = this.expressions.definition(instruction);
    return [`const ${this.names.of(instruction, toCamelCase(nameFor(instruction)))} = ${text};`];
  }

  private declare(local: Variable, initial: Value): string {
    const text = this.expressions.typed(initial);
    const held = this.expressions.isVariable(local) ? `${this.surroundings.scope.import('variable')}(${text})` : text;
    return `const ${this.names.of(local, toCamelCase(local.name))} = ${held};`;
  }

  private store(store: Store, declares: boolean): string[] {
    const value = storedValue(store);
    if (store.variable.space === 'output') this.outputs.set(store.variable, value);
    if (store.variable.space === 'output') return [];
    return [declares ? this.declare(store.variable, value) : `${this.expressions.assignment(store)};`];
  }

  private jump({ op }: Instruction): string {
    return op === 'discard' ? this.surroundings.scope.import('discard') : op === 'break' ? 'exit' : 'next';
  }

  private callback(block: Block, parameters = ''): string[] {
    if (block.length === 1 && isJump(block[0]) && !parameters) return [this.jump(block[0])];
    const lines = this.block(block);
    const isShort =
      lines.length === 1 && block.at(-1)?.op === 'store' && !lines[0]!.startsWith('const ') && lines[0]!.length < 60;
    return isShort
      ? [`(${parameters}) => (${lines[0]!.slice(0, -1)})`]
      : [`(${parameters}) => {`, ...indent(lines), '}'];
  }

  private branch({ operands, blocks: [ifTrue = [], ifFalse = []] }: Branch): string[] {
    const opening = `${this.surroundings.scope.import('when')}(`;
    if (ifTrue.length === 0)
      return between(`${opening}${this.expressions.negated(operands[0]!)}, `, this.callback(ifFalse), ');');
    const test = this.expressions.exact(operands[0]!);
    if (ifFalse.length === 0) return between(`${opening}${test}, `, this.callback(ifTrue), ');');
    const arms = [ifTrue, ifFalse].flatMap((arm) => between('', this.callback(arm), ','));
    return [opening, ...indent([`${test},`, ...arms]), ');'];
  }

  private loop(loop: Loop): string[] {
    const [count, iteration] = [loop.operands[0]!, loop.blocks[0]!];
    const isPlain = scalarOf(count.type) === 'i32' && isScalar(count.type);
    const iterations = isEndless(loop)
      ? 'Infinity'
      : isPlain
        ? this.expressions.loose(count)
        : this.expressions.typed(count);
    const controls = (['continue', 'break'] as const).flatMap((op) =>
      iteration.some((inner) => jumpsOut(inner, op)) ? [op === 'break' ? 'exit' : 'next'] : [],
    );
    const index = contains(iteration, ({ operands }) => operands.includes(loop.index))
      ? this.expressions.typed(loop.index)
      : '';
    const parameters = controls.length > 0 ? `${index || '_'}, { ${controls.join(', ')} }` : index;
    return between(
      `${this.surroundings.scope.import('loop')}(${iterations}, `,
      this.callback(iteration, parameters),
      ');',
    );
  }
}

/** The locals that are written once, and exist only to take a computed index. In the DSL any value can take one. */
function tablesIn(body: Block): Set<Variable> {
  const counts = new Map<Variable, number>();
  walk(body, (store) => store.op === 'store' && counts.set(store.variable, (counts.get(store.variable) ?? 0) + 1));
  return new Set(
    body.flatMap((store) => (store.op === 'store' && counts.get(store.variable) === 1 ? [store.variable] : [])),
  );
}

const wholesIn = (body: Block): Set<Value> =>
  new Set(instructionsOf(body).flatMap(({ op, operands }) => (TAKES_PART.has(op) ? [operands[0]!] : [])));

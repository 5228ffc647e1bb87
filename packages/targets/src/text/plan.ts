/** Decides, before a body is printed, which values get a name and where each local is declared. */

import {
  changesMemory,
  InstructionMap,
  InstructionSet,
  isInstruction,
  isStructured,
  needsDerivatives,
  partOfConstant,
  VOID,
  type Block,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';

/** Roughly the characters that an expression may take before part of it gets a line of its own. */
const MAX_WIDTH = 96;
const NAME_WIDTH = 8;
const OPERATOR_WIDTH = 4;

export interface Plan {
  /** Values that get a declaration. The rest are written where they are used. */
  readonly named: InstructionSet;
  /** The locals to declare at each statement, which is the first to mention them in the innermost block that can. */
  readonly locals: InstructionMap<Variable[]>;
}

interface Statement {
  readonly instruction: Instruction;
  /** The enclosing branch or loop, and which of its blocks the statement is in. */
  readonly parent: Statement | undefined;
  readonly block: Block;
  /** Positions in program order: its own, and that of the last instruction inside it. */
  readonly start: number;
  end: number;
  /** The operands that appear in its text. */
  readonly operands: readonly Value[];
  /** How many times it is an operand, and how many times it would be written out. */
  mentions: number;
  uses: number;
  /** The last position at which its text would be evaluated, if it were written where it is used. */
  lastUse: number;
  usedInNestedBlock: boolean;
  width: number;
  tooWide: boolean;
}

type Statements = InstructionMap<Statement>;

export function planBody(body: Block, maxWidth = MAX_WIDTH): Plan {
  const statements: Statements = new InstructionMap();
  const ordered: Statement[] = [];
  index(body, undefined, statements, ordered);
  breakLongLines(ordered, statements, maxWidth);
  return { named: chooseNamed(ordered, statements), locals: placeLocals(ordered) };
}

function index(block: Block, parent: Statement | undefined, statements: Statements, ordered: Statement[]): void {
  for (const instruction of block) {
    const start = ordered.length;
    const statement: Statement = {
      instruction,
      parent,
      block,
      start,
      end: start,
      operands: isSplat(instruction) ? instruction.operands.slice(0, 1) : instruction.operands,
      mentions: 0,
      uses: 0,
      lastUse: 0,
      usedInNestedBlock: false,
      width: 0,
      tooWide: false,
    };
    statements.set(instruction, statement);
    ordered.push(statement);
    for (const operand of statement.operands) {
      const definition = statements.get(operand);
      if (definition) definition.mentions++;
    }
    if (isStructured(instruction)) for (const inner of instruction.blocks) index(inner, statement, statements, ordered);
    statement.end = ordered.length - 1;
  }
}

export const isSplat = (value: Value): boolean =>
  value.op === 'construct' &&
  value.type.kind === 'vector' &&
  value.type.size > 1 &&
  value.operands.length === value.type.size &&
  value.operands.every((operand) => operand === value.operands[0]);

/** The scalar that a vector has in every component, if there is one. */
export function repeatedScalar(value: Value): Value | undefined {
  if (value.op !== 'constant') return value.op === 'construct' && isSplat(value) ? value.operands[0] : undefined;
  const repeats =
    value.type.kind === 'vector' &&
    value.type.size > 1 &&
    value.components.every((component) => Object.is(component, value.components[0]));
  return repeats ? partOfConstant(value, 0) : undefined;
}

/** An alias costs nothing and reads like a name, so it is written out at every use. */
const isAlias = (value: Instruction): boolean =>
  value.op === 'load' || value.op === 'extract' || value.op === 'swizzle' || isSplat(value);

/**
 * Samples and derivatives stay on a line of their own, where no `&&` or `?:` can make them conditional. A read
 * or an atomic stays before the writes that follow it.
 */
const isPinned = (value: Instruction): boolean =>
  value.op === 'texture' || value.op === 'read' || value.op === 'atomic' || needsDerivatives(value);

const mustBeNamed = (value: Instruction): boolean => value.name !== undefined || isPinned(value);

function breakLongLines(ordered: readonly Statement[], statements: Statements, maxWidth: number): void {
  const widthOf = (value: Value): number => {
    const statement = statements.get(value);
    if (!statement || !isInstruction(value)) return OPERATOR_WIDTH;
    const isInline = !statement.tooWide && !mustBeNamed(value) && (isAlias(value) || statement.mentions === 1);
    return isInline ? statement.width : NAME_WIDTH;
  };
  for (const statement of ordered) {
    const { operands } = statement;
    let width = operands.reduce(
      (sum, operand) => sum + widthOf(operand),
      statement.instruction.op === 'load' ? 2 * NAME_WIDTH : OPERATOR_WIDTH,
    );
    for (const operand of width > maxWidth ? operands.toSorted((a, b) => widthOf(b) - widthOf(a)) : []) {
      if (width <= maxWidth || widthOf(operand) <= maxWidth / 3) break;
      width -= widthOf(operand) - NAME_WIDTH;
      statements.get(isInstruction(operand) && isSplat(operand) ? operand.operands[0]! : operand)!.tooWide = true;
    }
    statement.width = width;
  }
}

/** Goes backwards, so that every use of a value is known by the time that the value is reached. */
function chooseNamed(ordered: readonly Statement[], statements: Statements): InstructionSet {
  const named = new InstructionSet();
  const nextStores = new Map<Variable, number>();
  for (let position = ordered.length - 1; position >= 0; position--) {
    const statement = ordered[position]!;
    const { instruction } = statement;
    if (instruction.op === 'store') nextStores.set(instruction.variable, position);
    // An atomic whose result is unused is a statement like any other.
    const isValue = instruction.type !== VOID && (statement.uses > 0 || !changesMemory(instruction));
    if (isValue && statement.uses === 0) continue;
    const isStale = instruction.op === 'load' && statement.lastUse > (nextStores.get(instruction.variable) ?? Infinity);
    const canMove = isAlias(instruction) ? !isStale : statement.uses === 1 && !statement.usedInNestedBlock;
    // A value that is stored straight into a variable needs no name of its own.
    const next = ordered[position + 1]?.instruction;
    const isOnlyStored =
      statement.uses === 1 && next?.op === 'store' && next.operands[0] === instruction && !isPinned(instruction);
    const isInlined = isValue && canMove && !statement.tooWide && (isOnlyStored || !mustBeNamed(instruction));
    if (isValue && !isInlined) named.add(instruction);
    for (const operand of statement.operands) {
      const definition = statements.get(operand);
      if (definition) recordUse(definition, statement, isInlined);
    }
  }
  return named;
}

function recordUse(definition: Statement, user: Statement, userIsInlined: boolean): void {
  let outermost = user;
  while (outermost.block !== definition.block) outermost = outermost.parent!;
  // A loop's count is written in its header, which is evaluated again after each iteration.
  const isNested = outermost !== user || user.instruction.op === 'loop';
  definition.uses += userIsInlined ? user.uses : 1;
  definition.usedInNestedBlock ||= isNested || (userIsInlined && user.usedInNestedBlock);
  const position = isNested ? outermost.end + 0.5 : userIsInlined ? user.lastUse : user.start;
  definition.lastUse = Math.max(definition.lastUse, position);
}

function placeLocals(ordered: readonly Statement[]): InstructionMap<Variable[]> {
  const homes = new Map<Variable, Statement>();
  const encloses = (block: Block, statement: Statement | undefined): boolean =>
    statement !== undefined && (statement.block === block || encloses(block, statement.parent));
  for (const statement of ordered) {
    const { instruction } = statement;
    if ((instruction.op !== 'load' && instruction.op !== 'store') || instruction.variable.space !== 'local') continue;
    let home = homes.get(instruction.variable) ?? statement;
    while (!encloses(home.block, statement)) home = home.parent!;
    homes.set(instruction.variable, home);
  }
  const locals = new InstructionMap<Variable[]>();
  for (const [variable, { instruction }] of homes) {
    if (!locals.has(instruction)) locals.set(instruction, []);
    locals.get(instruction)!.push(variable);
  }
  return locals;
}

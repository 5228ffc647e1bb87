import { BOOL, constant, draft, filled, flattenBranch, VOID, type Block, type Case, type Value } from '@mordant/ir';
import { declareLocals } from './declarations.js';
import { lowerExpression, lowerInteger, lowerOperand, lowerTest } from './expressions.js';
import { fail } from './faults.js';
import type { Frame } from './frame.js';
import { LoopLowering } from './loops.js';
import type { Arm, Attribute, Expression, If, LoopSyntax, Section, Statement, Switch } from './syntax.js';
import { isData, isScalarType, numeric } from './types.js';
import { convert } from './values/conversions.js';

const ATTRIBUTES: Partial<Record<Statement['kind'], readonly string[]>> = {
  if: ['branch', 'flatten'],
  loop: ['loop', 'unroll', 'fastopt', 'allow_uav_condition'],
  switch: ['branch', 'flatten', 'forcecase', 'call'],
};

/** A longer `else if` chain is built as a sequence of tests, so that its length adds no nesting. */
const MAX_NESTED_ARMS = 12;

export function lowerStatements(frame: Frame, statements: readonly Statement[]): void {
  for (const statement of statements) {
    if (frame.unit.facts.faults.isFull) return;
    frame.unit.attempt(() => checkAttributes(statement));
    frame.unit.attempt(() => frame.work.descend(statement.token, () => lowerStatement(frame, statement)));
  }
}

const lowerInScope = (frame: Frame, statement: Statement | undefined): void =>
  frame.inScope(() =>
    lowerStatements(frame, statement?.kind === 'block' ? statement.statements : statement ? [statement] : []),
  );

function checkAttributes({ kind, attributes = [] }: Statement): void {
  const allowed = ATTRIBUTES[kind] ?? [];
  const stray = attributes.find(({ token }) => !allowed.includes(token.text.toLowerCase()))?.token;
  const fix = allowed.length > 0 ? `Use one of: ${allowed.join(', ')}.` : 'Remove it.';
  if (stray) fail('bad-option', `This statement cannot have \`[${stray.text}]\`.`, stray, fix);
}

const attributeOf = ({ attributes }: Statement, name: string): Attribute | undefined =>
  attributes?.find(({ token }) => token.text.toLowerCase() === name);

function lowerStatement(frame: Frame, statement: Statement): void {
  frame.locate(statement.token);
  switch (statement.kind) {
    case 'variables':
      return declareLocals(frame, statement);
    case 'block':
      return lowerInScope(frame, statement);
    case 'expression':
      return void (statement.value && lowerExpression(frame, statement.value));
    case 'if':
      return lowerIf(frame, statement);
    case 'loop':
      return lowerLoop(frame, statement);
    case 'switch':
      return lowerSwitch(frame, statement);
    case 'jump':
      return lowerJump(frame, statement.token.text as 'break' | 'continue' | 'discard');
    case 'return':
      return lowerReturn(frame, statement.value);
  }
}

function lowerJump(frame: Frame, jump: 'break' | 'continue' | 'discard'): void {
  if (jump === 'discard') return frame.discardIf(undefined);
  return frame.builder.leave(
    frame.exits[jump] ?? frame.fail('syntax', `This \`${jump}\` is in no loop.`, 'Remove it.'),
  );
}

function lowerReturn(frame: Frame, expression: Expression | undefined): void {
  const { result, token } = frame;
  let value: Value | undefined;
  if (isData(result) && expression) value = convert(frame, lowerOperand(frame, expression), result);
  else if (isData(result) || (expression && lowerExpression(frame, expression).kind !== 'void'))
    fail(
      'type-mismatch',
      `This function returns ${result.name}.`,
      token,
      `${expression ? 'Remove' : 'Add'} the value.`,
    );
  frame.locate(token);
  frame.returnCount++;
  frame.exits.return!(value);
}

/** An error in a test does not stop the arms from being checked. */
const testOf = (frame: Frame, { test }: Arm): Value =>
  frame.unit.attempt(() => lowerTest(frame, test)) ?? filled(BOOL, 0);

function lowerIf(frame: Frame, statement: If): void {
  const { builder } = frame;
  const { arms, otherwise } = statement;
  if (arms.length <= MAX_NESTED_ARMS) return lowerArms(frame, statement, 0);
  return builder.scope((end) => {
    for (const arm of arms) {
      const test = testOf(frame, arm);
      const block = builder.nested(() => void [lowerInScope(frame, arm.body), builder.leave(end)]);
      frame.locate(arm.token);
      builder.branch(test, block);
    }
    lowerInScope(frame, otherwise);
  });
}

const jumpCount = ({ exits, returnCount }: Frame): number =>
  returnCount + (exits.break?.size ?? 0) + (exits.continue?.size ?? 0);

function lowerArms(frame: Frame, statement: If, position: number): void {
  const { builder } = frame;
  const arm = statement.arms[position];
  if (!arm) return lowerInScope(frame, statement.otherwise);
  const [test, jumps] = [testOf(frame, arm), jumpCount(frame)];
  const blocks: [Block, Block] = [
    builder.nested(() => lowerInScope(frame, arm.body)),
    builder.nested(() => frame.work.descend(arm.token, () => lowerArms(frame, statement, position + 1))),
  ];
  frame.locate(arm.token);
  if (!attributeOf(statement, 'flatten') || jumpCount(frame) > jumps) return builder.branch(test, ...blocks);
  return flattenBranch(builder, Object.assign(draft('if', VOID, [test], builder.origins), { blocks, uniform: false }));
}

function lowerLoop(frame: Frame, loop: LoopSyntax): void {
  frame.inScope((scope) => {
    lowerStatements(frame, loop.start ? [loop.start] : []);
    const lowering = new LoopLowering(frame, loop, () => lowerInScope(frame, loop.body));
    const unroll = attributeOf(loop, 'unroll');
    if (unroll) lowering.unroll(unroll);
    else lowering.roll();
    frame.pastCounters.absorb(scope);
  });
}

function lowerSwitch(frame: Frame, { token, selector, sections }: Switch): void {
  const { builder, unit } = frame;
  const value = unit.attempt(() => lowerSelector(frame, selector)) ?? filled(numeric('int').ir, 0);
  const seen = new Set<number | undefined>();
  const valuesOf = ({ token: label, value: expression }: Section['labels'][number]): Value[] => {
    const stated = expression && lowerInteger(frame, expression, 'A `case`');
    const number = stated === undefined ? stated : value.type.name === 'u32' ? stated >>> 0 : stated | 0;
    if (seen.has(number)) fail('duplicate-name', 'This `switch` has that case already.', label, 'Remove one.');
    seen.add(number);
    return number === undefined ? [] : [constant(value.type, [number])];
  };
  const cases = sections.map(({ labels, statements }): Case => ({
    values: labels.flatMap((label) => unit.attempt(() => valuesOf(label)) ?? []),
    isDefault: labels.some((label) => !label.value),
    build: () => lowerStatements(frame, statements),
  }));
  frame.locate(token);
  frame.inScope(() => builder.scope((end) => frame.withExits({ break: end }, () => builder.switch(value, cases))));
}

function lowerSelector(frame: Frame, selector: Expression): Value {
  const operand = lowerOperand(frame, selector);
  const { type } = operand;
  if (!isScalarType(type))
    frame.fail('type-mismatch', `A \`switch\` needs a scalar, but is given ${type.name}.`, 'Use one component.');
  return convert(frame, operand, numeric(type.name === 'uint' ? 'uint' : 'int'));
}

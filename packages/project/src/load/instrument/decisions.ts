/** JavaScript lets no object intercept `if`, `!` or `===`, so without these hooks a test on a shader value would be true. */

import type { BinaryExpression, CallExpression, Node } from 'oxc-parser';
import { isIdentifier, nameOfMember, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const EQUALITY_OPERATORS = new Set(['===', '!==', '==', '!=']);
const TESTING_METHODS = new Set(['some', 'every', 'filter', 'find', 'findIndex', 'findLast', 'findLastIndex']);

export function weaveDecisions(weave: Weave, node: Node): void {
  const tested = testedBy(node);
  if (tested && mayBeOperand(tested)) weave.hook('test', tested);
  else if (node.type === 'CallExpression') weavePredicate(weave, node);
  else if (node.type === 'BinaryExpression' && EQUALITY_OPERATORS.has(node.operator))
    weaveEquality(weave, node as BinaryExpression);
}

function testedBy(node: Node): Node | null {
  switch (node.type) {
    case 'IfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'ForStatement':
    case 'ConditionalExpression':
    case 'SwitchCase':
      return node.test;
    case 'SwitchStatement':
      return node.discriminant;
    case 'LogicalExpression':
      return node.operator === '??' ? null : node.left;
    case 'UnaryExpression':
      return node.operator === '!' ? node.argument : null;
    case 'CallExpression': {
      const [first] = node.arguments;
      return isIdentifier(node.callee, 'Boolean') && first && first.type !== 'SpreadElement' ? first : null;
    }
    default:
      return null;
  }
}

/** Operators give plain values, and so do literals. */
const mayBeOperand = (node: Node): boolean =>
  !['Literal', 'TemplateLiteral', 'UnaryExpression', 'BinaryExpression'].includes(unwrapped(node).type);

function weavePredicate(weave: Weave, { callee, arguments: [first] }: CallExpression): void {
  const member = unwrapped(callee);
  const isTesting = member.type === 'MemberExpression' && TESTING_METHODS.has(nameOfMember(member) ?? '');
  if (isTesting && first && first.type !== 'SpreadElement') weave.hook('predicate', first);
}

function weaveEquality(weave: Weave, comparison: BinaryExpression): void {
  const { left, right, operator } = comparison;
  if (!mayBeOperand(left) && !mayBeOperand(right)) return;
  weave.hook('compare', comparison, `(a, b) => a ${operator} b`);
  weave.replace({ start: left.end, end: right.start }, ', ');
}

/** JavaScript lets no object intercept `if` or `===`, so without these hooks a test on a shader value would be true. */

import type { BinaryExpression, CallExpression, Node } from 'oxc-parser';
import { isEquality, mayBeShaderValue } from './formulas.js';
import { isIdentifier, nameOfMember, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const TESTING_METHODS = new Set(['some', 'every', 'filter', 'find', 'findIndex', 'findLast', 'findLastIndex']);

export function weaveDecisions(weave: Weave, node: Node): void {
  const tested = testedBy(weave, node);
  if (tested && mayBeOperand(weave, tested)) weave.hook('test', tested);
  else if (node.type === 'CallExpression') weavePredicate(weave, node);
  else if (weave.writer === 'library' && isEquality(node)) weaveEquality(weave, node as BinaryExpression);
}

/** An operator checks its own result, and only where an operand is an object, which keeps plain loops fast. */
export function noteTests(weave: Weave, node: Node): void {
  const tested = testedBy(weave, node);
  if (!tested) return;
  const pending = [tested];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const inner = unwrapped(next);
    if (inner.type === 'UnaryExpression' ? inner.operator === '!' : inner.type === 'BinaryExpression')
      weave.tested.add(inner);
    else if (inner.type === 'LogicalExpression') pending.push(inner.right);
  }
}

function testedBy(weave: Weave, node: Node): Node | null {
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
      return node.operator === '!' && (weave.writer === 'library' || weave.tested.has(node)) ? node.argument : null;
    case 'CallExpression': {
      const [first] = node.arguments;
      return isIdentifier(node.callee, 'Boolean') && first && first.type !== 'SpreadElement' ? first : null;
    }
    default:
      return null;
  }
}

/** A library's operators give plain values, and an author's have checked what they give to a test. */
function mayBeOperand(weave: Weave, expression: Node): boolean {
  const node = unwrapped(expression);
  const isOperator = node.type === 'UnaryExpression' || node.type === 'BinaryExpression';
  return mayBeShaderValue(node) && !(isOperator && (weave.writer === 'library' || weave.tested.has(node)));
}

function weavePredicate(weave: Weave, { callee, arguments: [first] }: CallExpression): void {
  const member = unwrapped(callee);
  const isTesting = member.type === 'MemberExpression' && TESTING_METHODS.has(nameOfMember(member) ?? '');
  if (isTesting && first && first.type !== 'SpreadElement') weave.hook('predicate', first);
}

function weaveEquality(weave: Weave, comparison: BinaryExpression): void {
  const { left, right, operator } = comparison;
  if (!mayBeOperand(weave, left) && !mayBeOperand(weave, right)) return;
  weave.hook('compare', comparison, `(a, b) => a ${operator} b`);
  weave.replace({ start: left.end, end: right.start }, ', ');
}

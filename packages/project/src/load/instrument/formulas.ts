/** What the syntax alone tells of whether an expression involves a shader value. */

import type { Node, Span } from 'oxc-parser';
import { isIdentifier, unwrapped } from './syntax.js';

export type Operation = Extract<Node, { type: `${'Binary' | 'Unary' | 'Update' | 'Assignment'}Expression` }>;

const PLAIN_OPERATORS = new Set(['in', 'instanceof', 'typeof', 'void', 'delete', '=', '&&=', '||=', '??=']);

export const isEquality = (node: Node): boolean => node.type === 'BinaryExpression' && /^[=!]=/.test(node.operator);

const isOperation = (node: Node): node is Operation =>
  /^(?:Binary|Unary|Update|Assignment)Expression$/.test(node.type) &&
  !PLAIN_OPERATORS.has((node as Operation).operator);

/** `other` is what is neither a number nor a boolean: text, `null` or `undefined`. */
type Kind = 'plain' | 'other' | 'unknown';

/** Each operator of a long chain asks about all that lies to its left. */
const kinds = new WeakMap<Node, Kind>();

function kindOf(expression: Node): Kind {
  const node = unwrapped(expression);
  const chain: Node[] = [];
  // A chain may be too long for recursion.
  for (let link = node; !kinds.has(link); link = unwrapped(link.left)) {
    chain.push(link);
    if (link.type !== 'BinaryExpression') break;
  }
  for (const link of chain.toReversed()) kinds.set(link, ownKindOf(link));
  return kinds.get(node)!;
}

function ownKindOf(node: Node): Kind {
  if (node.type === 'TemplateLiteral' || isIdentifier(node, 'undefined')) return 'other';
  if (node.type === 'Literal') return typeof node.value === 'string' || node.value === null ? 'other' : 'plain';
  if (node.type === 'UnaryExpression') {
    if (node.operator === 'typeof' || node.operator === 'void') return 'other';
    return isOperation(node) && kindOf(node.argument) === 'unknown' ? 'unknown' : 'plain';
  }
  if (node.type !== 'BinaryExpression') return 'unknown';
  const operands = [kindOf(node.left), kindOf(node.right)];
  if (operands.includes('other')) return node.operator === '+' ? 'other' : 'plain';
  return isOperation(node) && operands.includes('unknown') ? 'unknown' : 'plain';
}

export const mayBeShaderValue = (node: Node): boolean => kindOf(node) === 'unknown';

export const mayBeShaderOperation = (node: Node): node is Operation => isOperation(node) && mayBeShaderValue(node);

/** What may lie between an operand and the operator after it. */
const GAP = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;

export function operatorOf(source: string, node: Operation): Span {
  if ('left' in node) {
    GAP.lastIndex = node.left.end;
    GAP.test(source);
  }
  const { length } = node.operator;
  const start = 'left' in node ? GAP.lastIndex : node.prefix ? node.start : node.end - length;
  return { start, end: start + length };
}

/** Questions about a syntax tree. */

import {
  visitorKeys,
  type ArrowFunctionExpression,
  type CallExpression,
  type Function as FunctionNode,
  type MemberExpression,
  type Node,
} from 'oxc-parser';

export type AnyFunction = ArrowFunctionExpression | FunctionNode;

export const isFunction = (node: Node): node is AnyFunction =>
  node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression' || node.type === 'FunctionDeclaration';

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const key of visitorKeys[node.type] ?? []) {
    const field = Reflect.get(node, key) as Node | null | undefined | (Node | null)[];
    for (const child of Array.isArray(field) ? field : [field]) if (child) children.push(child);
  }
  return children;
}

/** The function that marks an operator's place. `pins.ts` explains it. */
export const PIN = '__mordantPin';

export const isPin = (node: Node): node is CallExpression & { readonly callee: { readonly name: typeof PIN } } =>
  node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === PIN;

/** A node without the parentheses and type assertions around it, which mean nothing at run time. */
export function unwrapped(node: Node): Node {
  switch (node.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
    case 'ChainExpression':
      return unwrapped(node.expression);
    case 'CallExpression':
      return isPin(node) ? unwrapped(node.arguments[0]!) : node;
    default:
      return node;
  }
}

export function isIdentifier(node: Node, name: string): boolean {
  const inner = unwrapped(node);
  return inner.type === 'Identifier' && inner.name === name;
}

/** The name of a member or of a pattern's property. Undefined if it is computed. */
export function staticName(key: Node, computed: boolean): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return !computed && key.type === 'Identifier' ? key.name : undefined;
}

export const nameOfMember = ({ property, computed }: MemberExpression): string | undefined =>
  staticName(property, computed);

/** The member or call with the last `?.` of a chain, which `node` would continue. */
export function lastOptionalLink(node: Node): Node | undefined {
  if (node.type === 'TSNonNullExpression') return lastOptionalLink(node.expression);
  if (node.type === 'MemberExpression') return node.optional ? node : lastOptionalLink(node.object);
  if (node.type === 'CallExpression') return node.optional ? node : lastOptionalLink(node.callee);
  return undefined;
}

export interface Target {
  /** The target is an identifier, or in an assignment it may be a member. */
  readonly node: Node;
  /** Whether it receives a new array or object, as `rest` does in `[first, ...rest]`. */
  readonly isRest: boolean;
}

/** All that a declaration's or an assignment's pattern writes to. */
export function targetsOf(pattern: Node, isRest = false): Target[] {
  const node = unwrapped(pattern);
  switch (node.type) {
    case 'ArrayPattern':
    case 'ObjectPattern':
      return childrenOf(node).flatMap((part) => targetsOf(part));
    case 'Property':
      return targetsOf(node.value);
    case 'AssignmentPattern':
      return targetsOf(node.left);
    case 'RestElement':
      return targetsOf(node.argument, true);
    case 'TSParameterProperty':
      return targetsOf(node.parameter);
    default:
      return node.type === 'Identifier' || node.type === 'MemberExpression' ? [{ node, isRest }] : [];
  }
}

export const namesOf = (targets: readonly Target[]): string[] =>
  targets.flatMap(({ node }) => (node.type === 'Identifier' ? node.name : []));

/** Which function a name belongs to. Blocks are not told apart: only the function matters here. */

import { visitorKeys, type ArrowFunctionExpression, type Function as FunctionNode, type Node } from 'oxc-parser';

export type AnyFunction = ArrowFunctionExpression | FunctionNode;

export const isFunction = (node: Node): node is AnyFunction =>
  node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression' || node.type === 'FunctionDeclaration';

export function childrenOf(node: Node): Node[] {
  return (visitorKeys[node.type] ?? [])
    .flatMap((key) => Reflect.get(node, key) as Node | null | (Node | null)[])
    .filter((child) => child !== null && child !== undefined);
}

/** A function and those around it. */
export class Lexical {
  private declared: Set<string> | undefined;

  constructor(
    readonly node: AnyFunction,
    private readonly outer: Lexical | undefined,
  ) {}

  /** Undefined for a name of the module's. */
  ownerOf(name: string): Lexical | undefined {
    this.declared ??= declaredIn(this.node);
    return this.declared.has(name) ? this : this.outer?.ownerOf(name);
  }
}

function declaredIn({ params, body }: AnyFunction): Set<string> {
  const names = new Set<string>();
  const patterns: Node[] = [...params];
  const pending: Node[] = body ? [body] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'VariableDeclarator') patterns.push(node.id);
    if (node.type === 'CatchClause' && node.param) patterns.push(node.param);
    if (!isFunction(node)) pending.push(...childrenOf(node));
  }
  for (let pattern = patterns.pop(); pattern; pattern = patterns.pop()) {
    if (pattern.type === 'Identifier') names.add(pattern.name);
    else if (pattern.type === 'AssignmentPattern') patterns.push(pattern.left);
    else patterns.push(...(pattern.type === 'Property' ? [pattern.value] : childrenOf(pattern)));
  }
  return names;
}

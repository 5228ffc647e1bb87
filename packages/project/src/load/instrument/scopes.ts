/** Which function each name belongs to. */

import type { Node } from 'oxc-parser';
import { childrenOf, isFunction, namesOf, targetsOf } from './syntax.js';

/** Whether a node runs later than the code around it: a function, or the initialiser of an instance's field. */
const isDeferred = (node: Node): boolean =>
  isFunction(node) || ((node.type === 'PropertyDefinition' || node.type === 'AccessorProperty') && !node.static);

const BLOCKS = new Set([
  'BlockStatement',
  'StaticBlock',
  'SwitchStatement',
  'CatchClause',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
]);

export class Scope {
  /** The function that it lies in. Undefined at the top of a module. */
  readonly owner: Node | undefined;
  private declared: Set<string> | undefined;

  constructor(
    private readonly node: Node,
    private readonly outer?: Scope,
  ) {
    this.owner = isDeferred(node) ? node : outer?.owner;
  }

  /** The scope that the children of `node` are in. */
  inside(node: Node): Scope {
    return isDeferred(node) || BLOCKS.has(node.type) ? new Scope(node, this) : this;
  }

  /** The function that declares it. Undefined for a name of the module's, or a global. */
  ownerOf(name: string): Node | undefined {
    if (!this.owner) return undefined;
    this.declared ??= new Set(declarationsOf(this.node).flatMap((pattern) => namesOf(targetsOf(pattern))));
    return this.declared.has(name) ? this.owner : this.outer?.ownerOf(name);
  }
}

function declarationsOf(node: Node): Node[] {
  if (isFunction(node)) return [...node.params, ...hoistedIn(node)];
  if (node.type === 'CatchClause') return node.param ? [node.param] : [];
  const statements = node.type === 'SwitchStatement' ? node.cases.flatMap(childrenOf) : childrenOf(node);
  return statements.flatMap((statement): Node | Node[] => {
    if (statement.type === 'VariableDeclaration') return statement.declarations.map(({ id }) => id);
    return statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration' ? statement.id! : [];
  });
}

function hoistedIn(owner: Node): Node[] {
  const patterns: Node[] = [];
  const pending = childrenOf(owner);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'VariableDeclaration' && node.kind === 'var')
      patterns.push(...node.declarations.map(({ id }) => id));
    if (!isFunction(node) && !node.type.endsWith('Expression'))
      for (const child of childrenOf(node)) pending.push(child);
  }
  return patterns;
}

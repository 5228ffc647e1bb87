/**
 * Weaves calls of the DSL's `loaderHooks` into an author's module. JavaScript lets no object intercept `if`, `!` or
 * `===`, so without this a test on a shader value would be silently true, and `x = …` in a `when` silently certain.
 */

import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ShaderError } from '@mordant/ir';
import MagicString from 'magic-string';
import { parseSync, type BinaryExpression, type CallExpression, type Node, type Span } from 'oxc-parser';
import { positionAt } from '../position.js';
import { childrenOf, isFunction, Lexical, type AnyFunction } from './bindings.js';

/** The free name by which instrumented code refers to the hooks. */
export const HOOKS = '__mordantHooks';

const EQUALITY_OPERATORS = new Set(['===', '!==', '==', '!=']);
const TESTING_METHODS = new Set(['some', 'every', 'filter', 'find', 'findIndex', 'findLast', 'findLastIndex']);

/** The module with its tests guarded, and an inline source map back to the original. */
export function instrument(file: string, source: string): string {
  const { program, errors } = parseSync(file, source);
  const [error] = errors;
  if (error) {
    const position = positionAt(file, source, error.labels[0]?.start ?? 0);
    throw new ShaderError({
      code: 'syntax',
      message: error.message,
      position,
      fix: error.helpMessage ?? 'Correct the syntax. Modules are read as UTF-8.',
    });
  }
  const weaver = new Weaver(file, source);
  const pending: [Node, Lexical | undefined][] = [[program, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, around] = next;
    weaver.visit(node, around);
    const inside = isFunction(node) ? new Lexical(node, around) : around;
    for (const child of childrenOf(node)) pending.push([child, inside]);
  }
  return weaver.finish();
}

/** Parents must be visited before their children, so that their calls end up on the outside. */
class Weaver {
  private readonly text: MagicString;
  private readonly openings = new Map<number, string>();
  private readonly homes = new Map<AnyFunction, string>();

  constructor(
    private readonly file: string,
    private readonly source: string,
  ) {
    this.text = new MagicString(source);
  }

  visit(node: Node, around: Lexical | undefined): void {
    switch (node.type) {
      case 'IfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForStatement':
      case 'ConditionalExpression':
        return this.guard(node.test);
      case 'SwitchStatement':
        return this.guard(node.discriminant);
      case 'LogicalExpression':
        return this.guard(node.operator === '??' ? null : node.left);
      case 'UnaryExpression':
        return this.guard(node.operator === '!' ? node.argument : null);
      case 'CallExpression':
        return this.guardCall(node);
      case 'UpdateExpression':
        return this.guardReassignment(node, node.argument, undefined, around);
      case 'AssignmentExpression':
        if (node.operator === '&&=' || node.operator === '||=')
          return this.guardAssignment(node, this.textOf(node.left));
        return this.guardReassignment(node, node.left, node.operator === '=' ? node.right : undefined, around);
      case 'BinaryExpression':
        return EQUALITY_OPERATORS.has(node.operator) ? this.guardEquality(node as BinaryExpression) : undefined;
      case 'VariableDeclarator':
        if (node.id.type !== 'Identifier' || node.init?.type !== 'CallExpression') return;
        return this.surround(node.init, `${HOOKS}.name(`, `, ${JSON.stringify(node.id.name)})`);
      case 'MetaProperty':
        return node.meta.name === 'import' ? this.keepOwnLocation(node) : undefined;
      default:
    }
  }

  finish(): string {
    for (const [owner, home] of [...this.homes].toSorted(([a], [b]) => b.start - a.start))
      this.declareHome(owner, home);
    for (const [offset, opening] of this.openings) {
      // Inserted text has no place in a source map, but text that replaces a character has that character's.
      const first = String.fromCodePoint(this.source.codePointAt(offset)!);
      this.text.update(offset, offset + first.length, ` ${opening}${first}`);
    }
    const map = this.text.generateMap({
      hires: 'boundary',
      source: encodeURIComponent(basename(this.file)),
      includeContent: true,
    });
    return `${this.text.toString()}\n//# sourceMappingURL=${map.toUrl()}\n`;
  }

  private guard(test: Span | null | undefined): void {
    if (test) this.surround(test, `${HOOKS}.test((`, '))');
  }

  private guardCall({ callee, arguments: [first] }: CallExpression): void {
    if (!first || first.type === 'SpreadElement') return;
    if (this.textOf(callee) === 'Boolean') this.guard(first);
    const method = callee.type === 'MemberExpression' ? this.textOf(callee.property) : '';
    if (TESTING_METHODS.has(method)) this.surround(first, `${HOOKS}.predicate(`, ')');
  }

  /** Guards an assignment to a variable of an enclosing function, which a shader's branch or loop may lie between. */
  private guardReassignment(
    assignment: Span,
    target: Node,
    value: Span | undefined,
    around: Lexical | undefined,
  ): void {
    const owner = target.type === 'Identifier' ? around?.ownerOf(target.name) : undefined;
    if (target.type !== 'Identifier' || !owner || owner === around) return;
    const home = `${HOOKS}Home${owner.node.start}`;
    this.homes.set(owner.node, home);
    this.surround(assignment, `${HOOKS}.reassign(${home}, ${JSON.stringify(target.name)}, ${target.name}, `, ')');
    if (value) this.surround(value, `${HOOKS}.confine(${home}, `, ')');
  }

  /** Comes last, so it goes outside all that has been woven into the body. */
  private declareHome({ body }: AnyFunction, home: string): void {
    const declaration = `const ${home} = ${HOOKS}.home();`;
    if (body?.type === 'BlockStatement') this.text.appendLeft(body.start + 1, declaration);
    else if (body) this.text.appendLeft(body.start, `{ ${declaration} return `).appendLeft(body.end, '}');
  }

  /** The target is read a second time, so only a plain path, which has no side effect, is guarded. */
  private guardAssignment(assignment: Span, target: string): void {
    if (/^[\w$.]+$/.test(target))
      this.surround(assignment, `${HOOKS}.name((${HOOKS}.test(${target}), `, `), ${JSON.stringify(target)})`);
  }

  private guardEquality(comparison: BinaryExpression): void {
    this.surround(comparison, `${HOOKS}.compare(`, `, (a, b) => a ${comparison.operator} b)`);
    this.text.update(comparison.left.end, comparison.right.start, ', ');
  }

  /** Modules run from one bundled file, but should still find the files beside them. */
  private keepOwnLocation(importMeta: Span): void {
    const location = { url: pathToFileURL(this.file).href, filename: this.file, dirname: dirname(this.file) };
    this.surround(importMeta, 'Object.assign({}, ', `, ${JSON.stringify(location)})`);
  }

  private surround({ start, end }: Span, opening: string, closing: string): void {
    this.openings.set(start, (this.openings.get(start) ?? '') + opening);
    this.text.prependLeft(end, closing);
  }

  private textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }
}

/** A module's text, with calls of the hooks woven around its expressions. */

import { loaderHooks, type Writer } from '@mordant/dsl';
import MagicString from 'magic-string';
import type { MemberExpression, Node, Span } from 'oxc-parser';
import { isFunction, lastOptionalLink, type AnyFunction } from './syntax.js';

interface Wrap {
  opening: string;
  closing: string;
}

interface Prologue {
  readonly wrap: Wrap;
  readonly isBlock: boolean;
  readonly statements: Set<string>;
}

/** Of two wraps that start or end together, the earlier goes outside. So parents must be woven before their children. */
export class Weave {
  private readonly openings = new Map<number, Wrap[]>();
  private readonly closings = new Map<number, Wrap[]>();
  private readonly prologues = new Map<Node, Prologue>();
  private readonly cutChains = new Set<Node>();
  private readonly text: MagicString;

  constructor(
    readonly file: string,
    readonly source: string,
    readonly writer: Writer,
  ) {
    this.text = new MagicString(source);
  }

  /** Called for each node before anything is woven for it. */
  enter(node: Node): void {
    if (isFunction(node)) this.reservePrologue(node);
    else if (node.type === 'MemberExpression' && this.cutChains.has(node)) this.hook('optional', node.object);
  }

  textOf({ start, end }: Span): string {
    return this.source.slice(start, end);
  }

  /** The text of a hook's call. */
  call(hook: string, ...args: string[]): string {
    return `${this.pathTo(hook)}(${args.join(', ')})`;
  }

  /** Makes an expression the first argument of a hook. */
  hook(hook: string, node: Node, ...more: string[]): void {
    const [open, close] = node.type === 'SequenceExpression' ? ['(', ')'] : ['', ''];
    this.surround(node, `${this.pathTo(hook)}(${open}`, `${[close, ...more].join(', ')})`);
  }

  /** Hooks the object of a member, and keeps the meaning of an optional chain that this cuts in two. */
  hookObject(hook: string, { object, property, computed, optional }: MemberExpression, ...more: string[]): void {
    const link = optional ? undefined : lastOptionalLink(object);
    this.hook(hook, object, ...more);
    if (link) this.replace({ start: object.end, end: property.start }, computed ? '?.[' : '?.');
    if (link?.type !== 'MemberExpression') return;
    this.hook('required', object);
    this.cutChains.add(link);
  }

  /** Evaluates some expressions just before another. */
  precede(span: Span, expressions: readonly string[]): void {
    if (expressions.length > 0) this.surround(span, `${this.pathTo('last')}(${expressions.join(', ')}, `, ')');
  }

  surround({ start, end }: Span, opening: string, closing: string): Wrap {
    const wrap = { opening, closing };
    listAt(this.openings, start).push(wrap);
    listAt(this.closings, end).unshift(wrap);
    return wrap;
  }

  append(offset: number, text: string): void {
    listAt(this.closings, offset).unshift({ opening: '', closing: text });
  }

  replace({ start, end }: Span, text: string): void {
    this.text.update(start, end, text);
  }

  /** Puts a statement at the start of a function, once. */
  addToPrologue(owner: Node, statement: string): void {
    this.prologues.get(owner)?.statements.add(statement);
  }

  finish(): MagicString {
    for (const { wrap, isBlock, statements } of this.prologues.values()) {
      const text = [...statements].join(' ');
      if (text)
        Object.assign(wrap, isBlock ? { opening: `; ${text} ` } : { opening: `{ ${text} return `, closing: ' }' });
    }
    for (const [offset, wraps] of this.openings) {
      const opening = wraps.map((wrap) => wrap.opening).join('');
      // Inserted text has no place in a source map, but text that replaces a character has that character's.
      const first = String.fromCodePoint(this.source.codePointAt(offset)!);
      if (opening) this.text.update(offset, offset + first.length, ` ${opening}${first}`);
    }
    for (const [offset, wraps] of this.closings) {
      const closing = wraps.map((wrap) => wrap.closing).join('');
      if (closing) this.text.appendLeft(offset, closing);
    }
    return this.text;
  }

  private pathTo(hook: string): string {
    return `${loaderHooks.globalName}.${this.writer}.${hook}`;
  }

  /** Whether a function needs a prologue is known only later, from the code inside it. */
  private reservePrologue(owner: AnyFunction): void {
    const { body } = owner;
    if (!body) return;
    const isBlock = body.type === 'BlockStatement';
    // A directive such as 'use strict' counts only at the very start.
    const directive = isBlock ? body.body.findLast((statement) => Reflect.get(statement, 'directive')) : undefined;
    const wrap = this.surround({ start: directive?.end ?? body.start + Number(isBlock), end: body.end }, '', '');
    this.prologues.set(owner, { wrap, isBlock, statements: new Set() });
  }
}

function listAt(lists: Map<number, Wrap[]>, offset: number): Wrap[] {
  if (!lists.has(offset)) lists.set(offset, []);
  return lists.get(offset)!;
}

/** A module's text, with calls of the hooks woven around its expressions. */

import { loaderHooks, type Writer } from '@mordant/dsl';
import MagicString from 'magic-string';
import type { MemberExpression, Node, Span } from 'oxc-parser';
import { isFunction, lastOptionalLink, type AnyFunction } from './syntax.js';

interface Wrap extends Span {
  opening: string;
  closing: string;
}

interface Prologue {
  readonly wrap: Wrap;
  readonly isBlock: boolean;
  readonly statements: Set<string>;
}

/** Wrappers nest as their spans do. Of two around the same span, the earlier goes outside. */
export class Weave {
  private readonly wraps: Wrap[] = [];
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
    const wrap = { start, end, opening, closing };
    this.wraps.push(wrap);
    return wrap;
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
    const openings = new Map<number, string>();
    for (const { start, end, opening, closing } of this.wraps.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (opening) openings.set(start, (openings.get(start) ?? '') + opening);
      if (closing) this.text.prependLeft(end, closing);
    }
    for (const [offset, opening] of openings) {
      // Inserted text has no place in a source map, but text that replaces a character has that character's.
      const first = String.fromCodePoint(this.source.codePointAt(offset)!);
      this.text.update(offset, offset + first.length, ` ${opening}${first}`);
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

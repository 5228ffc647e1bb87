/** A module's text, with calls of the hooks woven around its expressions. */

import { basename } from 'node:path';
import { loaderHooks, type Writer } from '@mordant/dsl';
import MagicString, { type SourceMap } from 'magic-string';
import type { MemberExpression, Node, Span } from 'oxc-parser';
import { mapWithMarks } from './marks.js';
import { isFunction, lastOptionalLink, type AnyFunction } from './syntax.js';

export interface Instrumented {
  readonly code: string;
  readonly map: SourceMap;
}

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
  /** The operations whose result JavaScript tests for truth. */
  readonly tested = new Set<Node>();
  /** The name of the variable that an expression initialises. */
  readonly names = new Map<Node, string>();
  private readonly wraps: Wrap[] = [];
  private readonly prologues = new Map<Node, Prologue>();
  private readonly cutChains = new Set<Node>();
  private readonly replacements = new Map<number, { readonly end: number; readonly text: string }>();
  private readonly statementStarts = new Set<number>();
  private readonly moduleVariables = new Set<string>();
  private unusedPrefix: string | undefined;

  constructor(
    readonly file: string,
    readonly source: string,
    readonly writer: Writer,
    /** Whether the code may call the hooks. */
    readonly isChecked: boolean,
  ) {}

  /** What the names of temporaries start with. No name in the module does, even if it was rewritten before. */
  get prefix(): string {
    this.unusedPrefix ??= '_'.repeat(
      [...this.source.matchAll(/\b(_+)[a-z]\d*\b/g)].reduce((most, [, run]) => Math.max(most, run!.length), 1) + 1,
    );
    return this.unusedPrefix;
  }

  /** Called for each node before anything is woven for it. */
  enter(node: Node): void {
    if (isFunction(node)) this.reservePrologue(node);
    else if (node.type === 'ExpressionStatement') this.statementStarts.add(node.start);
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
    this.replacements.set(start, { end, text });
  }

  /** Declares a variable in a function, or else in the module. */
  declare(owner: Node | undefined, name: string): void {
    if (owner) this.addToPrologue(owner, `var ${name};`);
    else this.moduleVariables.add(name);
  }

  /** Puts a statement at the start of a function, once. */
  addToPrologue(owner: Node, statement: string): void {
    this.prologues.get(owner)?.statements.add(statement);
  }

  finish(): Instrumented {
    const text = this.woven();
    if (this.moduleVariables.size > 0) text.append(`\n;var ${[...this.moduleVariables].join(', ')};`);
    // A library may be megabytes long, and a map of its lines and its hooks takes a fifth of the time.
    const hires = this.writer === 'author' && 'boundary';
    const code = text.toString();
    const map = text.generateDecodedMap({ hires, source: encodeURIComponent(basename(this.file)) });
    return { code, map: mapWithMarks(map, code, this.source) };
  }

  private woven(): MagicString {
    for (const { wrap, isBlock, statements } of this.prologues.values()) {
      const text = [...statements].join(' ');
      if (text)
        Object.assign(wrap, isBlock ? { opening: `; ${text} ` } : { opening: `{ ${text} return `, closing: ' }' });
    }
    const woven = new MagicString(this.source);
    const openings = new Map<number, string>();
    for (const { start, end, opening, closing } of this.wraps.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (opening) openings.set(start, (openings.get(start) ?? '') + opening);
      if (closing) woven.prependLeft(end, closing);
    }
    for (const [offset, opening] of openings) {
      // Inserted text has no place in a source map, but text that replaces a character has that character's.
      const first = String.fromCodePoint(this.source.codePointAt(offset)!);
      const { end, text } = this.replacements.get(offset) ?? { end: offset + first.length, text: first };
      // A bracket would continue a line before it that has no semicolon.
      const lead = opening.startsWith('(') && this.statementStarts.has(offset) ? ' 0, ' : ' ';
      this.replace({ start: offset, end }, lead + opening + text);
    }
    for (const [start, { end, text }] of this.replacements) woven.update(start, end, text);
    return woven;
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

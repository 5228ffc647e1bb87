/** The preprocessor that HLSL and GLSL share. It works on tokens, so each keeps its place in the author's file. */

import { dirname, resolve } from 'node:path';
import { ShaderError, type SourcePosition } from '@mordant/ir';
import { evaluateInteger } from './conditions.js';
import { Macros } from './macros.js';
import { fault, readSource, type Source } from './source.js';
import { spell, tokenize, type Token } from './tokens.js';

/** The macros and include paths with which a source is read. */
export interface PreprocessorOptions {
  /** Macros to start with, as in `{ QUALITY: 2, USE_FOG: true }`. One that is `false` is not defined. */
  readonly defines?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** Folders in which `#include` looks, after that of the file itself. */
  readonly includePaths?: readonly string[] | undefined;
}

export interface Preprocessed {
  readonly tokens: readonly Token[];
  /** GLSL's `#extension` lines, without the `#`. */
  readonly extensions: readonly (readonly Token[])[];
  /** What follows each `#pragma`. */
  readonly pragmas: readonly (readonly Token[])[];
}

export const MAX_INCLUDE_DEPTH = 32;

/** An open `#if`. */
interface Conditional {
  readonly directive: Token;
  isActive: boolean;
  /** No later arm can be taken. */
  isDecided: boolean;
  hasElse: boolean;
}

/** The sources are read in order, as if each included the one before. */
export function preprocess(sources: readonly Source[], options: PreprocessorOptions): Preprocessed {
  const preprocessor = new Preprocessor(options, sources.at(-1)!.start);
  for (const source of sources) preprocessor.read(tokenize(source), []);
  return preprocessor;
}

class Preprocessor implements Preprocessed {
  readonly tokens: Token[] = [];
  readonly extensions: Token[][] = [];
  readonly pragmas: (readonly Token[])[] = [];
  private readonly macros = new Macros();
  private readonly files = new Map<string, Token[][] | undefined>();
  private readonly readOnce = new Set<string>();

  constructor(
    private readonly options: PreprocessorOptions,
    start: SourcePosition,
  ) {
    for (const [name, value] of Object.entries(options.defines ?? {})) {
      const [first, ...rest] = tokenize({ text: `${name} ${value === true ? 1 : value}`, start }).flat();
      if (first?.kind !== 'word')
        fault('bad-option', `\`${name}\` cannot name a macro.`, start, 'Use letters, digits and `_`.');
      if (value !== false) this.macros.define(first, rest);
    }
  }

  /** `includers` are the `#include` lines that led here. */
  read(lines: readonly (readonly Token[])[], includers: readonly Token[]): void {
    const open: Conditional[] = [];
    // A macro's arguments may run over several lines.
    let text: Token[] = [];
    const flush = (): void => {
      for (const token of this.macros.expand(text)) this.tokens.push(token);
      text = [];
    };
    for (const line of lines) {
      this.macros.spend(line.length, line[0]!);
      const [hash, directive, ...rest] = line;
      const isActive = open.at(-1)?.isActive ?? true;
      if (hash!.text !== '#') {
        if (isActive) for (const token of line) text.push(token);
      } else if (directive && !this.followConditional(directive, rest, open) && isActive) {
        flush();
        this.obey(directive, rest, includers);
      }
    }
    flush();
    const [unclosed] = open;
    if (unclosed) fault('syntax', 'This condition has no `#endif`.', unclosed.directive.position, 'Add one.');
  }

  /** Returns whether the directive is one of those that make up a conditional. */
  private followConditional(directive: Token, rest: readonly Token[], open: Conditional[]): boolean {
    const { text, position } = directive;
    if (!/^(?:if|ifdef|ifndef|elif|else|endif)$/.test(text)) return false;
    if (text.startsWith('if'))
      open.push({ directive, isActive: false, isDecided: open.at(-1)?.isActive === false, hasElse: false });
    const current = open.at(-1);
    if (!current || (current.hasElse && text !== 'endif'))
      fault('syntax', `This \`#${text}\` belongs to no \`#if\`.`, position, 'Remove it, or add the `#if`.');
    if (text === 'endif') return open.pop() !== undefined;
    current.hasElse = text === 'else';
    current.isActive = !current.isDecided && (current.hasElse || this.holds(directive, rest));
    current.isDecided ||= current.isActive;
    return true;
  }

  private holds(directive: Token, rest: readonly Token[]): boolean {
    if (directive.text.endsWith('def'))
      return this.macros.has(nameAfter(directive, rest).text) === (directive.text === 'ifdef');
    const condition = this.answerDefined(this.macros.expand(this.answerDefined(rest)));
    return evaluateInteger(`The condition of this \`#${directive.text}\``, directive, condition) !== 0;
  }

  private answerDefined(tokens: readonly Token[]): Token[] {
    const answered: Token[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index]!;
      const brackets = Number(tokens[index + 1]?.text === '(' && tokens[index + 3]?.text === ')');
      const name = token.text === 'defined' ? tokens[index + 1 + brackets] : undefined;
      answered.push(name ? { ...token, kind: 'number', text: this.macros.has(name.text) ? '1' : '0' } : token);
      if (name) index += 1 + 2 * brackets;
    }
    return answered;
  }

  private obey(directive: Token, rest: readonly Token[], includers: readonly Token[]): void {
    switch (directive.text) {
      case 'define':
        return this.macros.define(nameAfter(directive, rest), rest.slice(1));
      case 'undef':
        return this.macros.remove(nameAfter(directive, rest).text);
      case 'include':
      case 'include_with_pragmas':
        return this.include(directive, rest, includers);
      case 'error':
        return fault('directive', `#error ${spell(rest)}`, directive.position, 'Change the macros that lead here.');
      case 'extension':
        return void this.extensions.push([directive, ...rest]);
      case 'pragma':
        this.pragmas.push(rest);
        return void (rest[0]?.text === 'once' && this.readOnce.add(directive.position.file));
      case 'version':
      case 'line':
      case 'warning':
        return undefined;
      default:
        return fault(
          'syntax',
          `There is no directive \`#${directive.text}\`.`,
          directive.position,
          'Check its spelling.',
        );
    }
  }

  private include(directive: Token, rest: readonly Token[], includers: readonly Token[]): void {
    const { position } = directive;
    const written = spell(rest[0]?.kind === 'word' ? this.macros.expand(rest) : rest);
    const name =
      /^["<](.+)[">]$/.exec(written)?.[1]!.replaceAll('\\', '/') ??
      fault('syntax', '`#include` needs the name of a file.', position, 'Write `#include "name"`.');
    const folders = [dirname(position.file), ...(this.options.includePaths ?? [])];
    const file =
      folders.map((folder) => resolve(folder, name)).find((path) => this.linesOf(path, position)) ??
      fault(
        'missing-file',
        `There is no file ${name} to include.`,
        position,
        'Check its name, or add its folder to the include paths.',
      );
    if (includers.length >= MAX_INCLUDE_DEPTH) throw endlessIncludes([...includers, directive]);
    if (!this.readOnce.has(file)) this.read(this.files.get(file)!, [...includers, directive]);
  }

  private linesOf(file: string, position: SourcePosition): Token[][] | undefined {
    if (!this.files.has(file)) {
      const source = readSource(file, position);
      this.files.set(file, source && tokenize(source));
    }
    return this.files.get(file);
  }
}

const nameAfter = (directive: Token, [name]: readonly Token[]): Token =>
  name?.kind === 'word'
    ? name
    : fault('syntax', `\`#${directive.text}\` needs a name.`, directive.position, 'Add one.');

/** Files that guard themselves may include each other, so only depth shows a cycle. */
function endlessIncludes(includers: readonly Token[]): ShaderError {
  const last = includers.at(-1)!;
  const repeat = includers.slice(0, -1).lastIndexOf(last);
  return new ShaderError({
    code: 'too-deep',
    message:
      repeat < 0 ? `Includes nest more than ${MAX_INCLUDE_DEPTH} deep here.` : 'This file includes itself recursively.',
    position: last.position,
    notes:
      repeat < 0
        ? []
        : includers
            .slice(repeat + 1, -1)
            .map(({ position }) => ({ message: 'The cycle goes through here.', position })),
    fix: 'Add `#pragma once` or an `#ifndef` guard, or remove one of the includes.',
  });
}

/**
 * What the rules are written with: chevrotain's parser, and the state of the parse that it is running. chevrotain learns
 * the grammar by running each rule once on dummies, so code that looks into a token or a result goes in an `ACTION`.
 */

import { createRequire } from 'node:module';
import type * as Chevrotain from 'chevrotain';
import { ShaderError, type Diagnostic } from '@mordant/ir';
import type { Token } from '../../text/tokens.js';
import { fail, recoverable, unsupported } from '../faults.js';
import { MAX_FAULTS, MAX_SYNTAX_DEPTH } from '../limits.js';
import { GROUPS, kindAt, KINDS, REFUSED_WORDS, type Group, type Kind } from './vocabulary.js';

type Embedded = Chevrotain.EmbeddedActionsParser;

/** chevrotain expects a subclass, which would load it with this module. So its protected methods are opened up. */
export interface Parser extends Pick<Embedded, 'input' | 'errors'> {
  readonly RULE: Embedded['RULE'];
  readonly ACTION: Embedded['ACTION'];
  readonly LA: Embedded['LA'];
  readonly SKIP_TOKEN: Embedded['SKIP_TOKEN'];
  readonly consume: Embedded['consume'];
  readonly subrule: Embedded['subrule'];
  readonly option: Embedded['option'];
  readonly or: Embedded['or'];
  readonly many: Embedded['many'];
  readonly atLeastOne: Embedded['atLeastOne'];
  readonly performSelfAnalysis: Embedded['performSelfAnalysis'];
}

export type Rule<T> = Chevrotain.ParserMethod<[], T>;

export interface Parsed<T> {
  /** Undefined if there are errors. */
  readonly tree: T | undefined;
  readonly faults: readonly Diagnostic[];
}

const LABELS: Partial<Record<Kind | Group, string>> = { name: 'a name', argument: 'a type or a number' };

/** Each message is only what was expected. `describe` makes the sentence. */
const EXPECTATIONS: Chevrotain.IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL!,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription!,
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription!,
  buildNotAllInputParsedMessage: () => 'nothing more',
};

export class Grammar {
  readonly parser: Parser;
  tokens: readonly Token[] = [];
  isType: (name: string) => boolean = () => false;
  private readonly types: ReadonlyMap<Kind | Group, Chevrotain.TokenType>;
  private readonly isMismatch: (error: Error) => boolean;
  private faults: Diagnostic[] = [];
  private depth = 0;

  constructor() {
    const chevrotain = createRequire(import.meta.url)('chevrotain') as typeof Chevrotain;
    const types = new Map<Kind | Group, Chevrotain.TokenType>();
    const groups = Object.keys(GROUPS) as Group[];
    for (const name of [...groups, ...KINDS]) {
      const categories = groups.filter((group) => GROUPS[group].some((kind) => kind === name));
      const label = LABELS[name] ?? `\`${name}\``;
      types.set(
        name,
        chevrotain.createToken({ name, label, categories: categories.map((group) => types.get(group)!) }),
      );
    }
    this.types = types;
    this.isMismatch = chevrotain.isRecognitionException;
    // Alternatives that start alike have gates, which chevrotain's validation would call ambiguous.
    const options = { maxLookahead: 1, skipValidations: true, errorMessageProvider: EXPECTATIONS };
    this.parser = new chevrotain.EmbeddedActionsParser([...types.values()], options) as unknown as Parser;
  }

  /** `occurrence` tells apart the places in one rule that take the same kind. */
  take(kind: Kind | Group, occurrence = 0): Token {
    return this.parser.consume(occurrence, this.types.get(kind)!).payload as Token;
  }

  /** Any number of items, with commas between them. `occurrence` is also the index of its `option` and its `many`. */
  list<T>(item: Rule<T>, occurrence = 0): T[] {
    const items: T[] = [];
    this.parser.option(occurrence, () => {
      items.push(this.parser.subrule(0, item));
      this.parser.many(occurrence, () => {
        this.take(',', occurrence);
        items.push(this.parser.subrule(1, item));
      });
    });
    return items;
  }

  /** The offset of the next token. */
  get offset(): number {
    const { startOffset } = this.parser.LA(1);
    return Number.isNaN(startOffset) ? this.tokens.length : startOffset;
  }

  peek(ahead = 0): Token | undefined {
    return this.parser.LA(ahead + 1).payload as Token | undefined;
  }

  sees(kind: Kind, ahead = 0): boolean {
    return this.parser.LA(ahead + 1).tokenType === this.types.get(kind);
  }

  rule<T>(name: string, define: () => T): Rule<T> {
    return this.parser.RULE(name, define);
  }

  /** A rule through which the grammar recurses. */
  nestingRule<T>(name: string, define: () => T): Rule<T> {
    return this.rule(name, () => {
      if (++this.depth > MAX_SYNTAX_DEPTH) {
        const message = `Brackets, operators and statements nest more than ${MAX_SYNTAX_DEPTH} deep here.`;
        fail('too-deep', message, this.peek() ?? this.tokens.at(-1)!, 'Put parts of it in variables or functions.');
      }
      try {
        return define();
      } finally {
        this.depth--;
      }
    });
  }

  /** After an error, parsing continues from the offset that `resume` returns. */
  attempt<T>(rule: Rule<T>, resume: (start: number, fault: number) => number): T | undefined {
    const start = this.offset;
    try {
      return this.parser.subrule(0, rule);
    } catch (error) {
      const isOurs = error instanceof ShaderError || !this.isMismatch(error as Error);
      this.faults.push(...(isOurs ? recoverable(error) : [this.describe(this.parser.errors.at(-1)!)]));
      // Each enclosing attempt then gives up too.
      if (this.faults.length >= MAX_FAULTS) throw new ShaderError();
      // chevrotain copies this list whenever it is read.
      this.parser.errors = [];
      for (const end = resume(start, this.offset); this.offset < end;) this.parser.SKIP_TOKEN();
      return undefined;
    }
  }

  /** `tokens` is not empty. */
  parse<T>(rule: Rule<T>, tokens: readonly Token[], isType: Grammar['isType']): Parsed<T> {
    Object.assign(this, { tokens, isType, faults: [] });
    this.parser.input = tokens.map((token, startOffset) => {
      const tokenType = this.types.get(kindAt(tokens, startOffset))!;
      return { image: token.text, startOffset, tokenType, tokenTypeIdx: tokenType.tokenTypeIdx!, payload: token };
    });
    try {
      const tree = rule.call(this.parser);
      const faults = [...this.faults, ...this.parser.errors.map((error) => this.describe(error))];
      return { tree: faults.length === 0 ? tree : undefined, faults };
    } catch (error) {
      if (error instanceof ShaderError) return { tree: undefined, faults: [...this.faults, ...error.diagnostics] };
      throw error;
    }
  }

  private describe({ message: expected, token: { startOffset } }: Chevrotain.IRecognitionException): Diagnostic {
    const found = this.tokens[startOffset];
    const advice = found && REFUSED_WORDS.get(found.text);
    if (advice) return unsupported(`\`${found.text}\``, found, advice);
    const before = this.tokens[found ? startOffset - 1 : this.tokens.length - 1];
    if (before && expected === '`;`' && found?.position.line !== before.position.line)
      return { code: 'syntax', message: 'A `;` is missing after this.', position: before.position, fix: 'Add it.' };
    return {
      code: 'syntax',
      message: `Expected ${expected}, but found ${found ? `\`${found.text}\`` : 'the end'}.`,
      position: (found ?? before)?.position,
      fix:
        found?.kind === 'stray'
          ? 'Outside comments, HLSL has no such character.'
          : 'Correct the syntax here or just before. If it relies on a macro, define that.',
    };
  }
}

/** Macro replacement, as in section 6.10.3 of C99. */

import { fault } from './source.js';
import { spell, tokenize, type Token } from './tokens.js';

/** The most tokens that one source may produce or scan, counting its includes. */
export const MAX_TOKENS = 2_000_000;

/** The deepest nesting of macros in each other's bodies or arguments. */
export const MAX_MACRO_DEPTH = 200;

const VARIADIC = '__VA_ARGS__';

interface Macro {
  /** Absent for a macro without brackets. */
  readonly parameters: readonly string[] | undefined;
  readonly body: readonly Token[];
}

/** The macros whose replacement produced a token, which it therefore does not call again. */
interface Lineage {
  readonly name: string;
  readonly parent: Lineage | undefined;
  readonly depth: number;
}

interface Scanned extends Token {
  readonly lineage?: Lineage | undefined;
  /** The token named a macro inside that macro's own replacement, so it is never expanded again. */
  readonly isFinal?: boolean;
}

function descendsFrom({ lineage, text }: Scanned): boolean {
  for (let link = lineage; link; link = link.parent) if (link.name === text) return true;
  return false;
}

export class Macros {
  private readonly defined = new Map<string, Macro>();
  private work = 0;

  has(name: string): boolean {
    return this.defined.has(name) || name === '__LINE__';
  }

  remove(name: string): void {
    this.defined.delete(name);
  }

  /** Defines a macro from the tokens after `#define`. */
  define(name: Token, rest: readonly Token[]): void {
    if (rest[0]?.text !== '(' || rest[0].followsSpace)
      return void this.defined.set(name.text, { parameters: undefined, body: rest });
    const end = rest.findIndex(({ text }) => text === ')');
    const list = rest.slice(1, end).map(({ text }) => text);
    if (end < 0 || !/^(?:(?:[A-Za-z_]\w* , )*(?:[A-Za-z_]\w*|\.\.\.))?$/.test(list.join(' ')))
      fault(
        'syntax',
        `The parameters of macro \`${name.text}\` are not a list of names.`,
        name.position,
        'Write `#define NAME(a, b) …`.',
      );
    const parameters = list.filter((text) => text !== ',').map((text) => (text === '...' ? VARIADIC : text));
    return void this.defined.set(name.text, { parameters, body: rest.slice(end + 1) });
  }

  /** Counts tokens against the limit. */
  spend(count: number, at: Token): void {
    if ((this.work += count) <= MAX_TOKENS) return;
    const message = `With its macros and includes expanded, this source has more than ${MAX_TOKENS} tokens.`;
    fault('too-large', message, at.position, 'Look for a macro or an include that expands to many copies of itself.');
  }

  expand(tokens: readonly Scanned[], depth = 0): Token[] {
    const pending = tokens.toReversed();
    const expanded: Scanned[] = [];
    for (let token = pending.pop(); token; token = pending.pop()) {
      const macro = token.kind === 'word' && !token.isFinal ? this.defined.get(token.text) : undefined;
      if (token.text === '__LINE__') expanded.push({ ...token, kind: 'number', text: String(token.position.line) });
      else if (macro && descendsFrom(token)) expanded.push({ ...token, isFinal: true });
      else if (!macro || (macro.parameters && pending.at(-1)?.text !== '(')) expanded.push(token);
      else for (const next of this.replace(token, macro, pending, depth).toReversed()) pending.push(next);
    }
    return expanded;
  }

  private replace(name: Scanned, { parameters, body }: Macro, pending: Scanned[], depth: number): Scanned[] {
    const lineage = { name: name.text, parent: name.lineage, depth: (name.lineage?.depth ?? 0) + 1 };
    if (Math.max(depth, lineage.depth) > MAX_MACRO_DEPTH)
      fault('too-deep', `Macros nest more than ${MAX_MACRO_DEPTH} deep here.`, name.position, 'Use fewer levels.');
    const given = new Map(parameters && this.takeArguments(name, parameters, pending));
    const expanded = new Map<string, Token[]>();
    const replacement: Scanned[] = [];
    let left: readonly Token[] = [];
    for (let index = 0; index < body.length; index++) {
      const token = body[index]!;
      const [before, after] = [body[index - 1]?.text, body[index + 1]?.text];
      if (token.text === '##' || (token.text === '#' && given.has(after ?? ''))) continue;
      let tokens: readonly Token[] = given.get(token.text) ?? [{ ...token, position: name.position }];
      if (given.has(token.text) && before === '#') {
        tokens = [{ ...token, kind: 'string', text: JSON.stringify(spell(tokens)), position: name.position }];
      } else if (given.has(token.text) && before !== '##' && after !== '##') {
        if (!expanded.has(token.text)) expanded.set(token.text, this.expand(tokens, depth + 1));
        tokens = expanded.get(token.text)!;
      }
      if (before === '##' && left.length > 0)
        tokens = [...this.paste(replacement.pop()!, tokens[0]), ...tokens.slice(1)];
      this.spend(tokens.length + 1, name);
      for (const part of tokens) replacement.push({ ...part, lineage });
      left = tokens;
    }
    return replacement;
  }

  private takeArguments(name: Token, parameters: readonly string[], pending: Scanned[]): [string, Scanned[]][] {
    const given: Scanned[][] = [[]];
    pending.pop();
    for (let depth = 1; ;) {
      const token =
        pending.pop() ??
        fault('syntax', `The arguments of macro \`${name.text}\` never end.`, name.position, 'Add the `)`.');
      this.spend(1, name);
      depth += Number(token.text === '(') - Number(token.text === ')');
      if (depth === 0) break;
      if (depth === 1 && token.text === ',' && parameters[given.length - 1] !== VARIADIC) given.push([]);
      else given.at(-1)!.push(token);
    }
    if (parameters.length === 0 && given.length === 1 && given[0]!.length === 0) return [];
    if (parameters[given.length] === VARIADIC) given.push([]);
    if (given.length === parameters.length) return parameters.map((parameter, index) => [parameter, given[index]!]);
    const message = `Macro \`${name.text}\` takes ${parameters.length} arguments, but is given ${given.length}.`;
    return fault('syntax', message, name.position, `Its parameters are (${parameters.join(', ')}).`);
  }

  private paste(left: Token, right: Token | undefined): Token[] {
    const text = left.text + (right?.text ?? '');
    // Pasting doubles a token's length at no other cost.
    this.spend(text.length, left);
    return tokenize({ text, start: left.position }).flat();
  }
}

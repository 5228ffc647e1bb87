/** Finds the declarations at the top of a GLSL source. It need not understand more: glslang checks the result. */

import { evaluateInteger } from '../text/conditions.js';
import { fault } from '../text/source.js';
import { skipBrackets, splitAtCommas, tokenize, type Token } from '../text/tokens.js';

/** Each item runs up to its `;`, or for a function to the end of its body. Only braces need match for the next to be found. */
export function splitTopLevel(tokens: readonly Token[]): Token[][] {
  const items: Token[][] = [[]];
  let [depth, isFunction] = [0, false];
  tokens.forEach((token) => {
    const { text } = token;
    items.at(-1)!.push(token);
    if (depth === 0 && text === '{') isFunction = opensFunction(items.at(-1)!);
    depth = Math.max(depth + Number(text === '{') - Number(text === '}'), 0);
    if (depth === 0 && (text === ';' || (text === '}' && isFunction))) items.push([]);
  });
  return items.filter((item) => item.length > 0);
}

/** `start` ends in a brace. That of an initialiser follows `=`, and a struct or block has no parentheses but its layout's. */
function opensFunction(start: readonly Token[]): boolean {
  if (start.at(-2)?.text === '=') return false;
  for (
    let next = 0;
    next < start.length;
    next = start[next]!.text === 'layout' ? skipBrackets(start, next + 1) : next + 1
  )
    if (start[next]!.text === '(') return true;
  return false;
}

/** Makes tokens that have the source position of another token. */
export const tokensAt = ({ position }: Token, text: string): Token[] =>
  tokenize({ text, start: position }).flatMap((line) => line.map((token) => ({ ...token, position })));

export interface Declarator {
  readonly name: Token;
  /** The declarator's tokens: the name, any array size and any initialiser. */
  readonly tokens: readonly Token[];
}

export interface Declaration {
  /** What stands inside `layout(…)`, between the commas. */
  readonly layout: readonly (readonly Token[])[];
  readonly qualifiers: readonly Token[];
  /** The type's tokens, with its precision and the braces of a struct or block. */
  readonly type: readonly Token[];
  readonly declarators: readonly Declarator[];
}

const QUALIFIERS = new Set(
  `const uniform buffer attribute varying in out inout flat smooth centroid noperspective sample invariant precise
  shared coherent volatile restrict readonly writeonly`.split(/\s+/),
);

/** Constants that name each other could otherwise double at each step. */
const MAX_CONSTANT_TOKENS = 200;

const PRECISIONS = new Set(['lowp', 'mediump', 'highp']);

/** Parses a declaration of variables, a block or a parameter, without a closing `;`. */
export function parseDeclaration(tokens: readonly Token[]): Declaration {
  const [layout, qualifiers, type]: [Token[][], Token[], Token[]] = [[], [], []];
  let next = 0;
  const textAt = (offset = 0): string => tokens[next + offset]?.text ?? '';
  const take = (end: number): Token[] => tokens.slice(next, (next = end));
  for (;;) {
    if (textAt() === 'layout' && textAt(1) === '(')
      layout.push(...splitAtCommas(take(skipBrackets(tokens, next + 1)).slice(2, -1)));
    else if (QUALIFIERS.has(textAt())) qualifiers.push(...take(next + 1));
    else if (PRECISIONS.has(textAt())) type.push(...take(next + 1));
    else break;
  }
  type.push(...take(next + (textAt() === 'struct' && textAt(1) !== '{' ? 2 : 1)));
  while (textAt() === '{' || textAt() === '[') type.push(...take(skipBrackets(tokens, next)));
  const declarators = splitAtCommas(tokens.slice(next)).flatMap((part) =>
    part[0] ? [{ name: part[0], tokens: part }] : [],
  );
  return { layout, qualifiers, type, declarators };
}

export interface Heading {
  /** The whole function. */
  readonly item: readonly Token[];
  readonly name: Token;
  readonly result: readonly Token[];
  readonly parameters: readonly Declaration[];
}

/** Undefined if the item is not a function with a body. */
export function headingOf(item: readonly Token[]): Heading | undefined {
  const opening = item.findIndex(({ text }) => text === '(');
  if (item.at(-1)!.text !== '}' || opening < 2) return undefined;
  const list = item.slice(opening + 1, skipBrackets(item, opening) - 1);
  const parameters =
    list.length === 0 || (list.length === 1 && list[0]!.text === 'void')
      ? []
      : splitAtCommas(list).map(parseDeclaration);
  return { item, name: item[opening - 1]!, result: item.slice(0, opening - 1), parameters };
}

/** The names of the members of a block or a struct. */
export function membersOf({ type }: Declaration): Token[] {
  const [opening, closing] = [
    type.findIndex(({ text }) => text === '{'),
    type.findLastIndex(({ text }) => text === '}'),
  ];
  return splitTopLevel(type.slice(opening + 1, Math.max(closing, 0))).flatMap((member) =>
    parseDeclaration(member.slice(0, -1)).declarators.map(({ name }) => name),
  );
}

export const has = ({ qualifiers }: Declaration, ...texts: readonly string[]): boolean =>
  qualifiers.some(({ text }) => texts.includes(text));

export const typeNameOf = ({ type }: Declaration): string => type.find(({ text }) => !PRECISIONS.has(text))?.text ?? '';

export const isSampler = (declaration: Declaration): boolean =>
  /^[iu]?(?:sampler|texture|image|subpassInput)/.test(typeNameOf(declaration));

/** The whole numbers that `const` declarations name, since they may be the lengths of arrays. */
export class Constants {
  private readonly values = new Map<string, readonly Token[]>();

  note(declaration: Declaration): void {
    if (!has(declaration, 'const') || !/^u?int$/.test(typeNameOf(declaration))) return;
    for (const { name, tokens } of declaration.declarators) {
      const value = this.substitute(tokens.slice(2));
      const isPlain = tokens[1]?.text === '=' && value.length > 0 && value.every(({ kind }) => kind !== 'word');
      if (isPlain && value.length < MAX_CONSTANT_TOKENS)
        this.values.set(name.text, [...tokensAt(name, '('), ...value, ...tokensAt(name, ')')]);
    }
  }

  evaluate(at: Token, tokens: readonly Token[]): number {
    const literal = this.substitute(tokens);
    const word = literal.find(({ kind }) => kind === 'word');
    if (word)
      fault('unsupported', 'This size is not plain arithmetic on constants.', word.position, 'Write it as a number.');
    return evaluateInteger('This size', at, literal);
  }

  /** The length of an array, or 1 for any other type. */
  lengthOf({ type }: Declaration, declarator: Declarator | undefined): number {
    const sized = [type, declarator?.tokens ?? []].find((part) => part.at(-1)?.text === ']');
    return sized
      ? this.evaluate(sized.at(-1)!, sized.slice(sized.findLastIndex(({ text }) => text === '[') + 1, -1))
      : 1;
  }

  private substitute(tokens: readonly Token[]): Token[] {
    return tokens.flatMap((token) => this.values.get(token.text) ?? [token]);
  }
}

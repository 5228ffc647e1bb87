/**
 * glslang checks all that it is given, and stops at an error anywhere. So a function of a library is compiled with only
 * the items that it names, and without the faulty ones among them that it does not really use, such as other overloads.
 */

import { append, getOrInsert, ShaderError, type Diagnostic } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { headingOf, membersOf, parseDeclaration, tokensAt } from './declarations.js';

/** A function, a prototype or a declaration at the top of a source. */
type Item = readonly Token[];

type Attempt<Result> = { result: Result } | { faults: readonly Diagnostic[] };

const STUB = 'mordant3';

export class Pruner<Result> {
  private readonly definitions = new Map<string, Item[]>();
  private readonly faults = new Map<Item, readonly Diagnostic[]>();
  private readonly declarations = new Map<Item, Item>();

  /** `compile` throws a `ShaderError`. It is given tokens that end in a `main`. */
  constructor(
    private readonly items: readonly Item[],
    private readonly compile: (tokens: readonly Token[]) => Result,
  ) {
    for (const item of items) for (const name of namesDefinedBy(item)) append(this.definitions, name, item);
  }

  /** Compiles a `main` that calls the function `called`. */
  compileMain(main: readonly Token[], called: Item): Result {
    const needed = this.neededBy(called, (item) => item);
    const whole = this.attempt([...needed.flat(), ...main]);
    if ('result' in whole) return whole.result;
    const faulty = needed.filter((item) => this.faultsOf(item).length > 0);
    if (faulty.includes(called)) throw new ShaderError(...this.faultsOf(called));
    // A faulty function keeps its prototype, so that a call of it fails to link rather than finds another overload.
    const withPrototypes = (unlinked: readonly Item[]): Attempt<Result> => {
      const partOf = (item: Item): Item =>
        unlinked.includes(item) ? this.soundDeclarationOf(item) : this.stubOf(item);
      return this.attempt([...needed.flatMap((item) => (faulty.includes(item) ? partOf(item) : item)), ...main]);
    };
    const pruned = withPrototypes(faulty);
    if ('result' in pruned) return pruned.result;
    const causes = faulty.filter((item) => 'faults' in withPrototypes([item]));
    throw new ShaderError(...(causes.length > 0 ? this.faultsAmong(causes) : pruned.faults));
  }

  /** Compiles a `main` that calls a function with the heading of `called` and an empty body, if that is sound. */
  compileHeading(main: readonly Token[], called: Item): Result | undefined {
    const needed = this.neededBy(this.declarationOf(called), (item) => this.declarationOf(item));
    const declarations = needed.flatMap((item) => this.soundDeclarationOf(item));
    const attempt = this.attempt([...declarations, ...this.stubOf(called), ...main]);
    return 'result' in attempt ? attempt.result : undefined;
  }

  /** A function that links in place of a faulty one, and does nothing. Nothing stands for any other faulty item. */
  private stubOf(item: Item): Item {
    const [heading, prototype] = [headingOf(item), this.soundDeclarationOf(item)];
    if (!heading || prototype.length === 0) return [];
    const { name, result } = heading;
    const body = result.at(-1)!.text === 'void' ? [] : [...result, ...tokensAt(name, `${STUB}; return ${STUB};`)];
    return [...prototype.slice(0, -1), ...tokensAt(name, '{'), ...body, ...tokensAt(name, '}')];
  }

  /** In the order of the source. Names are matched with no regard to scope, so it may be more than is used. */
  private neededBy(root: Item, partOf: (item: Item) => Item): Item[] {
    const found = new Set([root]);
    for (const item of found) {
      const tokens = item === root ? item : partOf(item);
      const names = tokens.filter((_, index) => tokens[index - 1]?.text !== '.');
      for (const { text } of names) for (const definition of this.definitions.get(text) ?? []) found.add(definition);
    }
    return this.items.filter((item) => found.has(item) || item[0]!.text === 'precision');
  }

  /** Checks a whole item, or its prototype, against the declarations before it. The bodies of others play no part. */
  private faultsOf(item: Item, part = item): readonly Diagnostic[] {
    return getOrInsert(this.faults, part, () => {
      const needed = this.neededBy(item, (other) => this.declarationOf(other));
      const before = needed.slice(0, needed.indexOf(item));
      const declarations = before.flatMap((other) => this.soundDeclarationOf(other));
      const checked = this.attempt([...declarations, ...part, ...tokensAt(part.at(-1)!, 'void main() {}')]);
      if ('result' in checked) return [];
      // An error on a line that names what has been left out follows from that.
      const lines = new Set(checked.faults.map(({ position }) => position?.line));
      const named = part.flatMap(
        ({ text, position }) => (lines.has(position.line) && this.definitions.get(text)) || [],
      );
      const causes = before.filter((other) => named.includes(other) && this.soundDeclarationOf(other).length === 0);
      return causes.length > 0 ? this.faultsAmong(causes) : checked.faults;
    });
  }

  /** A function's prototype, or any other item whole. */
  private declarationOf(item: Item): Item {
    return getOrInsert(this.declarations, item, () => {
      const opening = headingOf(item) ? item.findIndex(({ text }) => text === '{') : -1;
      return opening < 0 ? item : [...item.slice(0, opening), ...tokensAt(item[opening]!, ';')];
    });
  }

  private soundDeclarationOf(item: Item): Item {
    const declaration = this.declarationOf(item);
    return this.faultsOf(item, declaration).length === 0 ? declaration : [];
  }

  private faultsAmong(items: readonly Item[]): Diagnostic[] {
    return [...new Set(items.flatMap((item) => this.faultsOf(item)))];
  }

  private attempt(tokens: readonly Token[]): Attempt<Result> {
    try {
      return { result: this.compile(tokens) };
    } catch (error) {
      if (error instanceof ShaderError) return { faults: error.diagnostics };
      throw error;
    }
  }
}

function namesDefinedBy(item: Item): string[] {
  const heading = headingOf(item);
  if (heading) return [heading.name.text];
  const declaration = parseDeclaration(item.slice(0, -1));
  const { type, declarators } = declaration;
  const inner = type[0]?.text === 'struct' ? type.slice(1, 2) : declarators.length > 0 ? [] : membersOf(declaration);
  return [...inner, ...declarators.map(({ name }) => name)].map(({ text }) => text);
}

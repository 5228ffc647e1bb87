/** What a file defines, by name. Only the heads of functions are parsed here, and nothing is checked until it is used. */

import { append, ShaderError, type Diagnostic } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { unsupported } from './faults.js';
import { declaredTypeNames, guessNames, outline, type Piece } from './grammar/outline.js';
import { parse } from './grammar/parse.js';
import { REFUSED_WORDS } from './grammar/vocabulary.js';
import { MAX_FAULTS } from './limits.js';
import type { BlockSyntax, Declarator, FunctionHead, Variables } from './syntax.js';
import { isBuiltinType } from './type-names.js';

/** `order` is the place of a definition in the file. */
export interface FunctionDefinition {
  readonly order: number;
  readonly head: FunctionHead;
  /** A prototype has no body. */
  readonly body: readonly Token[] | undefined;
}

export interface NameDefinition {
  readonly order: number;
  readonly name: Token;
  readonly variables: Variables;
  /** Absent where the name is that of a struct. */
  readonly declarator?: Declarator;
}

/** A definition that cannot be parsed is an error only for code that uses one of its names. */
export class Definitions {
  readonly functions = new Map<string, FunctionDefinition[]>();
  readonly types = new Map<string, NameDefinition[]>();
  readonly values = new Map<string, NameDefinition[]>();
  /** The functions that have a body, in order. */
  readonly functionNames = new Set<string>();
  /** The errors of unparsed definitions, by each word in them. They explain a name that is not found. */
  readonly mentions = new Map<string, readonly Diagnostic[]>();
  /** Functions with errors. One may be the overload that a call means, so no other of its name can be trusted. */
  readonly faultyFunctions = new Map<string, readonly Diagnostic[]>();
  private readonly isType: (name: string) => boolean;

  constructor(tokens: readonly Token[]) {
    const declared = declaredTypeNames(tokens);
    this.isType = (name) => declared.has(name) || isBuiltinType(name);
    outline(tokens).forEach((piece, order) => this.add(piece, order));
  }

  get names(): string[] {
    return [...this.values.keys(), ...this.types.keys(), ...this.functionNames];
  }

  parseBody(tokens: readonly Token[]): BlockSyntax {
    const { tree, faults } = parse('block', tokens, this.isType);
    if (tree) return tree;
    throw new ShaderError(...faults.slice(0, MAX_FAULTS));
  }

  private add(piece: Piece, order: number): void {
    const { head, body, namespace } = piece;
    if (namespace)
      return this.addFaulty(piece, [unsupported('`namespace`', namespace, REFUSED_WORDS.get('namespace')!)]);
    const { tree, faults } = parse('definition', head, this.isType);
    if (!tree) return this.addFaulty(piece, faults);
    if (tree.kind === 'variables') return this.addVariables(tree, order);
    if (body) this.functionNames.add(tree.token.text);
    return append(this.functions, tree.token.text, { order, head: tree, body });
  }

  private addVariables(variables: Variables, order: number): void {
    const { type, modifiers, declarators } = variables;
    if (type.kind === 'struct' && type.name) append(this.types, type.name.text, { order, name: type.name, variables });
    const table = modifiers.includes('typedef') ? this.types : this.values;
    for (const declarator of declarators)
      append(table, declarator.name.text, { order, name: declarator.name, variables, declarator });
  }

  private addFaulty(piece: Piece, faults: readonly Diagnostic[]): void {
    const { words, callable } = guessNames(piece);
    for (const word of words) if (!this.mentions.has(word)) this.mentions.set(word, faults);
    if (!callable || !piece.body) return;
    this.functionNames.add(callable);
    if (!piece.namespace) this.faultyFunctions.set(callable, faults);
  }
}

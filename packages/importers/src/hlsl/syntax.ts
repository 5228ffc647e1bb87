/** The syntax tree. Each node has the token at which its errors are reported. */

import type { Token } from '../text/tokens.js';

export interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly token: Token;
}

/** With the arguments of `vector<float, 3>` and its like. */
export type NamedType = Node<'named'> & { readonly args: readonly Token[] };
export type StructSyntax = Node<'struct'> & {
  readonly name?: Token | undefined;
  readonly members: readonly Variables[];
};
export type TypeSyntax = NamedType | StructSyntax;

export type Unary = Node<'prefix' | 'postfix'> & { readonly operand: Expression };
export type Binary = Node<'binary' | 'assignment'> & { readonly left: Expression; readonly right: Expression };
export type Call = Node<'call'> & { readonly callee: NamedType; readonly args: readonly Expression[] };

export type Expression =
  | Node<'number'>
  | Node<'name'>
  | Node<'string'>
  | Unary
  | Binary
  | Call
  | (Node<'choice'> & { readonly operands: readonly [test: Expression, ifTrue: Expression, ifFalse: Expression] })
  | (Node<'cast'> & { readonly type: NamedType; readonly sizes: Sizes; readonly operand: Expression })
  | (Node<'member'> & { readonly whole: Expression })
  | (Node<'method'> & { readonly whole: Expression; readonly args: readonly Expression[] })
  | (Node<'index'> & { readonly whole: Expression; readonly index: Expression });

/** An array's sizes, outermost first. Empty brackets give undefined. */
export type Sizes = readonly (Expression | undefined)[];

export type Initialiser = Expression | (Node<'list'> & { readonly items: readonly Initialiser[] });

export interface Declarator {
  readonly name: Token;
  readonly sizes: Sizes;
  readonly initialiser: Initialiser | undefined;
}

export interface Specifiers {
  /** Such as `static`, `inout` and `typedef`. */
  readonly modifiers: readonly string[];
  readonly type: TypeSyntax;
}

export type Variables = Node<'variables'> & Specifiers & { readonly declarators: readonly Declarator[] };
export type ParameterSyntax = Specifiers & Declarator;
export type FunctionHead = Node<'function'> & Specifiers & { readonly parameters: readonly ParameterSyntax[] };

export interface Attribute {
  readonly token: Token;
  readonly args: readonly Expression[];
}

export type BlockSyntax = Node<'block'> & { readonly statements: readonly Statement[] };

export interface Arm {
  readonly token: Token;
  readonly test: Expression;
  readonly body: Statement;
}

/** A chain of `else if` is one node, so its length costs no depth. */
export type If = Node<'if'> & { readonly arms: readonly Arm[]; readonly otherwise: Statement | undefined };

/** A `for`, `while` or `do` loop. Its token says which. */
export interface LoopSyntax extends Node<'loop'> {
  readonly start?: Statement | undefined;
  readonly test: Expression | undefined;
  readonly step?: Expression | undefined;
  readonly body: Statement;
}

export interface Section {
  /** `default` has no value. */
  readonly labels: readonly { readonly token: Token; readonly value?: Expression }[];
  readonly statements: readonly Statement[];
}

export type Switch = Node<'switch'> & { readonly selector: Expression; readonly sections: readonly Section[] };

export type Statement = (
  | Variables
  | BlockSyntax
  | If
  | LoopSyntax
  | Switch
  | Node<'jump'>
  | (Node<'return' | 'expression'> & { readonly value: Expression | undefined })
) & { readonly attributes?: readonly Attribute[] };

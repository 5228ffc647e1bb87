import type { Expression } from './expression.js';

/** A local variable, or a value that gets a name. */
export interface Definition {
  readonly name: string;
  /** The name with its type, as the dialect declares it. */
  readonly typed: string;
  readonly isVariable: boolean;
}

/** The shapes of statements, which most languages take from C. */
export interface Syntax {
  /** A branch whose one statement is a jump, on one line. */
  jumpIf(test: Expression, jump: string): string;
  /** The start of a branch, up to its brace. */
  branch(test: Expression): string;
  readonly endlessLoop: string;
  define(definition: Definition, initial?: Expression): string;
  /** The start of a function, up to its brace. */
  heading(name: string, parameters: string, result: string): string;
  /** Brackets those operands of a call or constructor that the language would misread in a list. */
  separate(operands: Expression[]): Expression[];
}

export const C_SYNTAX: Syntax = {
  jumpIf: (test, jump) => `if (${test.text}) ${jump}`,
  branch: (test) => `if (${test.text})`,
  endlessLoop: 'while (true)',
  define: ({ typed }, initial) => (initial ? `${typed} = ${initial.text}` : typed),
  heading: (name, parameters, result) => `${result} ${name}(${parameters})`,
  separate: (operands) => operands,
};

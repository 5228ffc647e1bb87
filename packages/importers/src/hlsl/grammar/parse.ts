/** The parser's entry points. chevrotain is slow to load, so it is loaded at the first parse. */

import type { Token } from '../../text/tokens.js';
import type { BlockSyntax, Expression, FunctionHead, Variables } from '../syntax.js';
import { defineDeclarations } from './declarations.js';
import { defineExpressions } from './expressions.js';
import { Grammar, type Parsed, type Rule } from './grammar.js';
import { defineStatements } from './statements.js';

interface Trees {
  readonly expression: Expression;
  readonly definition: Variables | FunctionHead;
  readonly block: BlockSyntax;
}

interface Loaded {
  readonly grammar: Grammar;
  readonly rules: { readonly [Start in keyof Trees]: Rule<Trees[Start]> };
}

let loaded: Loaded | undefined;

function load(): Loaded {
  const grammar = new Grammar();
  const expressions = defineExpressions(grammar);
  const rules = { ...expressions, ...defineDeclarations(grammar, expressions) };
  const block = defineStatements(grammar, rules);
  grammar.parser.performSelfAnalysis();
  return { grammar, rules: { ...rules, block } };
}

export function parse<Start extends keyof Trees>(
  start: Start,
  tokens: readonly Token[],
  isType: (name: string) => boolean,
): Parsed<Trees[Start]> {
  const { grammar, rules } = (loaded ??= load());
  return grammar.parse(rules[start], tokens, isType);
}

import { nestingOf, type Token } from '../../text/tokens.js';
import type { Arm, BlockSyntax, Expression, Section, Statement } from '../syntax.js';
import type { DeclarationRules } from './declarations.js';
import type { ExpressionRules } from './expressions.js';
import type { Grammar, Rule } from './grammar.js';

/** Returns the rule for a block. */
export function defineStatements(grammar: Grammar, rules: ExpressionRules & DeclarationRules): Rule<BlockSyntax> {
  const { parser } = grammar;

  /** Parses up to a `}` or one of the `ends`. A statement with an error is skipped, so that the rest are read too. */
  const statementsUntil = (...ends: string[]): Statement[] =>
    parser.ACTION(() => {
      const statements: Statement[] = [];
      while (!['}', ...ends].includes(grammar.peek()?.text ?? '}')) {
        const found = grammar.attempt(statement, (start, fault) => resumeAt(grammar.tokens, start, fault));
        if (found) statements.push(found);
      }
      return statements;
    });

  const block: Rule<BlockSyntax> = grammar.rule('block', () => {
    const [token, statements] = [grammar.take('{'), statementsUntil(), grammar.take('}')];
    return { kind: 'block', token, statements };
  });

  const statement: Rule<Statement> = grammar.nestingRule('statement', () => {
    const attributes = parser.subrule(0, rules.attributes);
    const alternatives: Rule<Statement>[] = [block, branch, forLoop, whileLoop, doLoop, choice, jump, result, simple];
    const DEF = alternatives.map((rule) => ({ ALT: () => parser.subrule(0, rule) }));
    return { ...parser.or(0, { ERR_MSG: 'a statement', DEF }), attributes };
  });

  const seesVariables = (): boolean => !grammar.sees('name') || grammar.sees('name', 1) || grammar.sees('modifier', 1);

  const optionalExpression = (occurrence: number): Expression | undefined =>
    parser.option(occurrence, () => parser.subrule(occurrence, rules.expression));

  const simple: Rule<Statement> = grammar.rule('simple', () =>
    parser.or<Statement>(0, {
      ERR_MSG: 'a statement',
      DEF: [
        { GATE: seesVariables, ALT: () => parser.subrule(0, rules.variables) },
        { ALT: () => ({ kind: 'expression', value: optionalExpression(0), token: grammar.take(';') }) },
      ],
    }),
  );

  const condition = grammar.rule('condition', () => {
    const [, test] = [grammar.take('('), parser.subrule(0, rules.expression), grammar.take(')')];
    return test;
  });

  const arm: Rule<Arm> = grammar.rule('arm', () => ({
    token: grammar.take('if'),
    test: parser.subrule(0, condition),
    body: parser.subrule(0, statement),
  }));

  const branch: Rule<Statement> = grammar.rule('branch', () => {
    const arms = [parser.subrule(0, arm)];
    parser.many(0, {
      GATE: () => grammar.sees('if', 1),
      DEF() {
        grammar.take('else');
        arms.push(parser.subrule(1, arm));
      },
    });
    const otherwise = parser.option(0, () => {
      grammar.take('else', 1);
      return parser.subrule(0, statement);
    });
    return { kind: 'if', token: arms[0]!.token, arms, otherwise };
  });

  const forLoop: Rule<Statement> = grammar.rule('forLoop', () => {
    const [token, , start] = [grammar.take('for'), grammar.take('('), parser.subrule(0, simple)];
    const [test, , step] = [optionalExpression(0), grammar.take(';'), optionalExpression(1), grammar.take(')')];
    return { kind: 'loop', token, start, test, step, body: parser.subrule(0, statement) };
  });

  const whileLoop: Rule<Statement> = grammar.rule('whileLoop', () => {
    const [token, test] = [grammar.take('while'), parser.subrule(0, condition)];
    return { kind: 'loop', token, test, body: parser.subrule(0, statement) };
  });

  const doLoop: Rule<Statement> = grammar.rule('doLoop', () => {
    const [token, body] = [grammar.take('do'), parser.subrule(0, statement), grammar.take('while')];
    const [test] = [parser.subrule(0, condition), grammar.take(';')];
    return { kind: 'loop', token, test, body };
  });

  const section: Rule<Section> = grammar.rule('section', () => {
    const labels: Section['labels'][number][] = [];
    const valued = (): number =>
      labels.push({ token: grammar.take('case'), value: parser.subrule(0, rules.assignment) });
    parser.atLeastOne(0, () => {
      parser.or(0, [{ ALT: valued }, { ALT: () => labels.push({ token: grammar.take('default') }) }]);
      grammar.take(':');
    });
    return { labels, statements: statementsUntil('case', 'default') };
  });

  const choice: Rule<Statement> = grammar.rule('choice', () => {
    const [token, selector] = [grammar.take('switch'), parser.subrule(0, condition), grammar.take('{')];
    const sections: Section[] = [];
    parser.many(0, () => sections.push(parser.subrule(0, section)));
    grammar.take('}');
    return { kind: 'switch', token, selector, sections };
  });

  const jump: Rule<Statement> = grammar.rule('jump', () => {
    const [token] = [grammar.take('jump'), grammar.take(';')];
    return { kind: 'jump', token };
  });

  const result: Rule<Statement> = grammar.rule('result', () => {
    const [token, value] = [grammar.take('return'), optionalExpression(0), grammar.take(';')];
    return { kind: 'return', token, value };
  });

  return block;
}

/** Where the statement after a faulty one starts. Braces are known to match; other brackets may not. */
function resumeAt(tokens: readonly Token[], start: number, fault: number): number {
  let [braces, brackets, headerEnds] = [0, 0, 0];
  for (let index = start; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text } = token;
    const before = tokens[index - 1]!;
    const lacksSemicolon = index === fault && index > start && token.position.line > before.position.line;
    if (lacksSemicolon && braces + brackets === 0 && token.kind === 'word' && text !== 'else') return index;
    if (text === '{' || text === '}') braces += nestingOf(token);
    else brackets += nestingOf(token);
    if (braces < 0) return index;
    if (text === 'for' && braces === 0) headerEnds = 2;
    if (text === '{' || brackets === 0) headerEnds = text === 'for' ? headerEnds : 0;
    const ends = text === '}' || (text === ';' && headerEnds-- <= 0);
    const goesOn = /^(?:else|;|,)$/.test(tokens[index + 1]?.text ?? '');
    if (ends && braces === 0 && index >= fault && !goesOn) return index + 1;
  }
  return tokens.length;
}

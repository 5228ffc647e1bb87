import type { Token } from '../../text/tokens.js';
import type { Expression, NamedType, Sizes } from '../syntax.js';
import type { Grammar, Rule } from './grammar.js';
import { PRECEDENCE, type Kind } from './vocabulary.js';

export interface ExpressionRules {
  readonly expression: Rule<Expression>;
  /** An expression with no top-level comma. */
  readonly assignment: Rule<Expression>;
  readonly argumentList: Rule<Expression[]>;
  readonly namedType: Rule<NamedType>;
  readonly sizes: Rule<Sizes>;
}

export function defineExpressions(grammar: Grammar): ExpressionRules {
  const { parser } = grammar;

  const expression: Rule<Expression> = grammar.rule('expression', () => {
    let left = parser.subrule(0, assignment);
    parser.many(0, () => {
      left = { kind: 'binary', token: grammar.take(','), left, right: parser.subrule(1, assignment) };
    });
    return left;
  });

  const assignment: Rule<Expression> = grammar.nestingRule('assignment', () => {
    const left = parser.subrule(0, chain);
    const assign = (): Expression => {
      const token = grammar.take('assignment');
      return { kind: 'assignment', token, left, right: parser.subrule(0, assignment) };
    };
    const choose = (): Expression => {
      const [token, ifTrue] = [grammar.take('?'), parser.subrule(0, expression), grammar.take(':')];
      return { kind: 'choice', token, operands: [left, ifTrue, parser.subrule(1, assignment)] };
    };
    return parser.or(0, [{ ALT: assign }, { ALT: choose }, { ALT: () => left }]);
  });

  const chain: Rule<Expression> = grammar.rule('chain', () => {
    const first = parser.subrule(0, unary);
    const rest: [Token, Expression][] = [];
    parser.many(0, () => rest.push([grammar.take('binary'), parser.subrule(1, unary)]));
    return parser.ACTION(() => group(first, rest));
  });

  const unary: Rule<Expression> = grammar.rule('unary', () =>
    parser.or<Expression>(0, {
      ERR_MSG: 'a value',
      DEF: [
        { ALT: () => ({ kind: 'prefix', token: grammar.take('unary'), operand: parser.subrule(0, operand) }) },
        { GATE: () => seesCast(grammar), ALT: () => parser.subrule(0, cast) },
        { ALT: () => parser.subrule(0, postfix) },
      ],
    }),
  );

  const operand: Rule<Expression> = grammar.nestingRule('operand', () => parser.subrule(0, unary));

  const cast: Rule<Expression> = grammar.rule('cast', () => {
    const token = grammar.take('(');
    const [type, dimensions] = [parser.subrule(0, namedType), parser.subrule(0, sizes), grammar.take(')')];
    return { kind: 'cast', token, type, sizes: dimensions, operand: parser.subrule(0, operand) };
  });

  const postfix: Rule<Expression> = grammar.rule('postfix', () => {
    let whole = parser.subrule(0, primary);
    const index = (): Expression => {
      const [token, inside] = [grammar.take('['), parser.subrule(0, expression), grammar.take(']')];
      return { kind: 'index', token, whole, index: inside };
    };
    const member = (): Expression => {
      const [, token] = [grammar.take('.'), grammar.take('name')];
      const args = parser.option(0, () => parser.subrule(0, argumentList));
      return args ? { kind: 'method', token, whole, args } : { kind: 'member', token, whole };
    };
    const increment = (): Expression => ({ kind: 'postfix', token: grammar.take('increment'), operand: whole });
    parser.many(0, () => (whole = parser.or(0, [{ ALT: index }, { ALT: member }, { ALT: increment }])));
    return whole;
  });

  const primary: Rule<Expression> = grammar.rule('primary', () => {
    const bracketed = (): Expression => {
      const [, inside] = [grammar.take('('), parser.subrule(0, expression), grammar.take(')')];
      return inside;
    };
    const nameOrCall = (): Expression => {
      const callee = parser.subrule(0, namedType);
      const args = parser.option(0, () => parser.subrule(0, argumentList));
      return args ? { kind: 'call', token: callee.token, callee, args } : { kind: 'name', token: callee.token };
    };
    const text = (): Expression => ({ kind: 'string', token: grammar.take('string') });
    const number = (): Expression => ({ kind: 'number', token: grammar.take('number') });
    return parser.or(0, [{ ALT: nameOrCall }, { ALT: number }, { ALT: bracketed }, { ALT: text }]);
  });

  const argumentList: Rule<Expression[]> = grammar.rule('argumentList', () => {
    grammar.take('(');
    const args = grammar.list(assignment);
    grammar.take(')');
    return args;
  });

  const namedType: Rule<NamedType> = grammar.rule('namedType', () => {
    const generic = (): NamedType => {
      const [token] = [grammar.take('generic'), grammar.take('<')];
      parser.option(0, () => grammar.take('modifier'));
      const args = [grammar.take('name', 1)];
      parser.many(0, () => {
        grammar.take(',');
        args.push(grammar.take('argument'));
      });
      grammar.take('>');
      return { kind: 'named', token, args };
    };
    const plain = (): NamedType => ({ kind: 'named', token: grammar.take('name'), args: [] });
    return parser.or(0, { ERR_MSG: 'a type', DEF: [{ ALT: plain }, { ALT: generic }] });
  });

  const sizes: Rule<Sizes> = grammar.rule('sizes', () => {
    const found: (Expression | undefined)[] = [];
    parser.many(0, () => {
      grammar.take('[');
      found.push(parser.option(0, () => parser.subrule(0, assignment)));
      grammar.take(']');
    });
    return found;
  });

  return { expression, assignment, argumentList, namedType, sizes };
}

/** Only the name tells `(T) - x` from a subtraction. Before a name or a number, it can be nothing but a cast. */
function seesCast(grammar: Grammar): boolean {
  if (grammar.sees('generic', 1)) return /^(?:vector|matrix)$/.test(grammar.peek(1)!.text) && !seesConstructor(grammar);
  if (!grammar.sees('name', 1)) return false;
  const isType = grammar.isType(grammar.peek(1)!.text);
  if (!grammar.sees(')', 2)) return isType && grammar.sees('[', 2);
  return (isType ? OPERAND_STARTS : OPERAND_STARTS.slice(0, 2)).some((kind) => grammar.sees(kind, 3));
}

const OPERAND_STARTS: readonly Kind[] = ['name', 'number', 'generic', '(', 'sign', 'prefix', 'increment'];

/** `(vector<float, 2>(…` or `(matrix<float, 2, 2>(…` */
const seesConstructor = (grammar: Grammar): boolean => grammar.sees('(', grammar.peek(1)!.text === 'vector' ? 7 : 9);

/** Groups operators by precedence, from the left. It does not recurse, so a chain may have any length. */
function group(first: Expression, rest: readonly (readonly [Token, Expression])[]): Expression {
  const operands = [first];
  const operators: Token[] = [];
  const reduceDownTo = (level: number): void => {
    while (operators.length > 0 && PRECEDENCE.get(operators.at(-1)!.text)! >= level) {
      const [left, right] = operands.splice(-2) as [Expression, Expression];
      operands.push({ kind: 'binary', token: operators.pop()!, left, right });
    }
  };
  for (const [operator, operand] of rest) {
    reduceDownTo(PRECEDENCE.get(operator.text)!);
    operators.push(operator);
    operands.push(operand);
  }
  reduceDownTo(0);
  return operands[0]!;
}

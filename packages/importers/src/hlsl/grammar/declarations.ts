import type { Token } from '../../text/tokens.js';
import { refuse } from '../faults.js';
import type {
  Attribute,
  Declarator,
  FunctionHead,
  Initialiser,
  ParameterSyntax,
  Specifiers,
  StructSyntax,
  TypeSyntax,
  Variables,
} from '../syntax.js';
import type { ExpressionRules } from './expressions.js';
import type { Grammar, Rule } from './grammar.js';

export interface DeclarationRules {
  readonly attributes: Rule<Attribute[]>;
  readonly variables: Rule<Variables>;
  /** Any definition at file scope, without a function's body. */
  readonly definition: Rule<Variables | FunctionHead>;
}

export function defineDeclarations(grammar: Grammar, rules: ExpressionRules): DeclarationRules {
  const { parser } = grammar;

  const attributes = grammar.rule('attributes', () => {
    const found: Attribute[] = [];
    parser.many(0, () => {
      const [, token] = [grammar.take('['), grammar.take('name')];
      found.push({ token, args: parser.option(0, () => parser.subrule(0, rules.argumentList)) ?? [] });
      grammar.take(']');
    });
    return found;
  });

  // Semantics place a value in a pipeline or a register, which is the compiler's job here.
  const semantics = grammar.rule('semantics', () =>
    parser.many(0, () => {
      grammar.take(':');
      grammar.take('name');
      parser.option(0, () => parser.subrule(0, rules.argumentList));
    }),
  );

  const specifiers: Rule<Specifiers> = grammar.rule('specifiers', () => {
    const modifiers: Token[] = [];
    parser.many(0, () => modifiers.push(grammar.take('modifier')));
    const type = parser.or<TypeSyntax>(0, {
      ERR_MSG: 'a type',
      DEF: [{ ALT: () => parser.subrule(0, rules.namedType) }, { ALT: () => parser.subrule(0, struct) }],
    });
    parser.many(1, () => modifiers.push(grammar.take('modifier', 1)));
    return parser.ACTION(() => ({ modifiers: modifiers.map(({ text }) => text), type }));
  });

  const struct: Rule<StructSyntax> = grammar.nestingRule('struct', () => {
    const token = grammar.take('struct');
    const name = parser.option(0, () => grammar.take('name'));
    parser.ACTION(() => grammar.sees(':') && refuse('inheritance', grammar.peek()!, 'Make the base a member.'));
    const members: Variables[] = [];
    grammar.take('{');
    parser.many(0, () => members.push(parser.subrule(0, variables)));
    grammar.take('}');
    return { kind: 'struct', token, name, members };
  });

  const initialiser: Rule<Initialiser> = grammar.rule('initialiser', () =>
    parser.or<Initialiser>(0, {
      ERR_MSG: 'a value',
      DEF: [{ ALT: () => parser.subrule(0, rules.assignment) }, { ALT: () => parser.subrule(0, list) }],
    }),
  );

  const list: Rule<Initialiser> = grammar.nestingRule('list', () => {
    const token = grammar.take('{');
    const items: Initialiser[] = [];
    parser.many(0, () => {
      items.push(parser.subrule(0, initialiser));
      parser.ACTION(() => grammar.sees('}') || grammar.take(','));
    });
    grammar.take('}');
    return { kind: 'list', token, items };
  });

  const declarator: Rule<Declarator> = grammar.rule('declarator', () => {
    const [name, sizes] = [grammar.take('name'), parser.subrule(0, rules.sizes), parser.subrule(0, semantics)];
    const value = parser.option(0, () => {
      grammar.take('=');
      return parser.subrule(0, initialiser);
    });
    return { name, sizes, initialiser: value };
  });

  const seesFunction = (): boolean => grammar.sees('name') && grammar.sees('(', 1);

  function variablesAfter(before: Specifiers): Variables {
    const declarators = grammar.list(declarator, 1);
    grammar.take(';', 1);
    return parser.ACTION(() => ({ kind: 'variables', token: before.type.token, ...before, declarators }));
  }

  const variables: Rule<Variables> = grammar.rule('variables', () => {
    const before = parser.subrule(0, specifiers);
    parser.ACTION(
      () =>
        seesFunction() &&
        refuse('methods and inner functions', grammar.peek()!, 'Make it a function at the top of the file.'),
    );
    return variablesAfter(before);
  });

  const parameter: Rule<ParameterSyntax> = grammar.rule('parameter', () => ({
    ...parser.subrule(0, specifiers),
    ...parser.subrule(0, declarator),
  }));

  function functionAfter(before: Specifiers): FunctionHead {
    const [token] = [grammar.take('name'), grammar.take('(')];

    parser.ACTION(() => grammar.peek()?.text === 'void' && grammar.sees(')', 1) && parser.SKIP_TOKEN());
    const parameters = grammar.list(parameter, 2);
    grammar.take(')');
    parser.subrule(0, semantics);
    parser.option(3, () => grammar.take(';'));
    return { kind: 'function', token, ...before, parameters };
  }

  const definition = grammar.rule('definition', () => {
    const [, before] = [parser.subrule(0, attributes), parser.subrule(0, specifiers)];
    return parser.or<Variables | FunctionHead>(0, {
      ERR_MSG: 'a name',
      DEF: [{ GATE: seesFunction, ALT: () => functionAfter(before) }, { ALT: () => variablesAfter(before) }],
    });
  });

  return { attributes, variables, definition };
}

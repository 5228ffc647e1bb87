/** Gives a module operators, and inserts calls of the DSL's `loaderHooks`, so that JavaScript which would go wrong is an error. */

import type { Writer } from '@mordant/dsl';
import { ShaderError } from '@mordant/ir';
import { parseSync, type Node, type ParserOptions } from 'oxc-parser';
import { positionAt } from '../../position.js';
import { weaveBirths } from './births.js';
import { weaveChanges } from './changes.js';
import { noteTests, weaveDecisions } from './decisions.js';
import { weaveNatives } from './natives.js';
import { weaveOperators } from './operators.js';
import { removePins, weavePins } from './pins.js';
import { Scope } from './scopes.js';
import { childrenOf, nameOfMember, unwrapped } from './syntax.js';
import { Weave, type Instrumented } from './weave.js';
import { writerOf } from './writer.js';

export type Weaver = (weave: Weave, node: Node, scope: Scope) => void;

/** Where two weavers hook the same expression, the earlier goes outside. */
const WEAVERS: Readonly<Record<Writer, readonly Weaver[]>> = {
  author: [keepSyntax, noteTests, weaveDecisions, weaveChanges, weaveNames, weaveNatives, weaveBirths, weaveOperators],
  // A library knows nothing of shader values, so its arithmetic stays as it is.
  library: [keepSyntax, weaveDecisions, weaveChanges, weaveNatives, weaveBirths],
};

const OPERATOR_WEAVERS: readonly Weaver[] = [keepSyntax, noteTests, weaveOperators];

export interface InstrumentOptions extends Pick<ParserOptions, 'lang' | 'sourceType'> {
  /** An extra weaver, for what only one loader needs. */
  readonly weaver?: Weaver;
}

export function instrument(file: string, source: string, options: InstrumentOptions = {}): Instrumented {
  const { weaver, ...syntax } = options;
  const weave = new Weave(file, source, writerOf(file, source), true);
  return rewrite(weave, [removePins, ...WEAVERS[weave.writer], ...(weaver ? [weaver] : [])], syntax);
}

/** Gives a module operators and none of the checks. The result needs no hooks, so it runs with no loader. */
export const rewriteOperators = (file: string, source: string): Instrumented =>
  rewrite(new Weave(file, source, 'author', false), OPERATOR_WEAVERS, {});

/** Prepares an author's TypeScript for a compiler that runs before `instrument`. */
export const pinOperators = (file: string, source: string): Instrumented =>
  rewrite(new Weave(file, source, 'author', false), [weavePins], {});

function rewrite(weave: Weave, weavers: readonly Weaver[], syntax: ParserOptions): Instrumented {
  const program = parse(weave.file, weave.source, syntax);
  const pending: [Node, Scope][] = [[program, new Scope(program)]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, scope] = next;
    weave.enter(node);
    for (const weaveNode of weavers) weaveNode(weave, node, scope);
    const inside = scope.inside(node);
    for (const child of childrenOf(node)) if (!isLeftAlone(child, node)) pending.push([child, inside]);
  }
  return weave.finish();
}

export const withInlineMap = ({ code, map }: Instrumented): string => `${code}\n//# sourceMappingURL=${map.toUrl()}\n`;

/** A declaration has no code, and a bundler reads an enum and the options of `import()` by their form. */
const isLeftAlone = (node: Node, parent: Node): boolean =>
  Reflect.get(node, 'declare') === true ||
  node.type === 'TSEnumDeclaration' ||
  (parent.type === 'ImportExpression' && node === parent.options);

function parse(file: string, source: string, syntax: ParserOptions): Node {
  const { program, errors } = parseSync(file, source, syntax);
  const [error] = errors;
  if (!error) return program;
  throw new ShaderError({
    code: 'syntax',
    message: error.message,
    position: positionAt(file, source, error.labels[0]?.start ?? 0),
    fix: error.helpMessage ?? 'Correct the syntax. Modules are read as UTF-8.',
  });
}

function keepSyntax(weave: Weave, node: Node): void {
  // Without parentheses, a decorator is only a path and one call.
  if (node.type === 'Decorator' && node.expression.type === 'CallExpression') weave.surround(node.expression, '(', ')');
  // A line that ended with `x++` or `}` now ends with a call, which the next line might continue.
  for (const { start, end } of statementsOf(node))
    if (weave.source[end - 1] !== ';' && CONTINUATION.test(weave.source.slice(end, end + 200)))
      weave.surround({ start, end }, '', ';');
}

/** A comment starts with `/` too, so it counts whatever follows it. A generator method starts with `*`. */
const CONTINUATION = /^\s*[([`+\-/*]/;

function statementsOf(node: Node): readonly Node[] {
  switch (node.type) {
    case 'Program':
    case 'BlockStatement':
    case 'StaticBlock':
    case 'TSModuleBlock':
    case 'ClassBody':
      return node.body;
    default:
      return node.type === 'SwitchCase' ? node.consequent : [];
  }
}

function weaveNames(weave: Weave, node: Node): void {
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier' || !node.init) return;
  const { init } = node;
  // Reading a variable's `value` records an instruction, as a call does.
  const records =
    init.type === 'CallExpression' || (init.type === 'MemberExpression' && nameOfMember(init) === 'value');
  if (records) weave.hook('name', init, JSON.stringify(node.id.name));
  else weave.names.set(unwrapped(init), node.id.name);
}

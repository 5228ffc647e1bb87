/** Inserts calls of the DSL's `loaderHooks` into a module, so that JavaScript which would go wrong is an error. */

import { basename } from 'node:path';
import { ShaderError } from '@mordant/ir';
import type { SourceMap } from 'magic-string';
import { parseSync, type Node, type ParserOptions } from 'oxc-parser';
import { positionAt } from '../../position.js';
import { weaveBirths } from './births.js';
import { weaveChanges } from './changes.js';
import { weaveDecisions } from './decisions.js';
import { weaveNatives } from './natives.js';
import { Scope } from './scopes.js';
import { childrenOf } from './syntax.js';
import { Weave } from './weave.js';
import { writerOf } from './writer.js';

export type Weaver = (weave: Weave, node: Node, scope: Scope) => void;

/** Where two weavers hook the same expression, the earlier goes outside. */
const WEAVERS: readonly Weaver[] = [keepSyntax, weaveDecisions, weaveChanges, weaveNames, weaveNatives, weaveBirths];

export interface InstrumentOptions extends Pick<ParserOptions, 'lang' | 'sourceType'> {
  /** An extra weaver, for what only one loader needs. */
  readonly weaver?: Weaver;
}

export interface Instrumented {
  readonly code: string;
  readonly map: SourceMap;
}

export function instrument(file: string, source: string, options: InstrumentOptions = {}): Instrumented {
  const { weaver, ...syntax } = options;
  const program = parse(file, source, syntax);
  const weave = new Weave(file, source, writerOf(file, source));
  const weavers = weaver ? [...WEAVERS, weaver] : WEAVERS;
  const pending: [Node, Scope][] = [[program, new Scope(program)]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, scope] = next;
    weave.enter(node);
    for (const weaveNode of weavers) weaveNode(weave, node, scope);
    const inside = scope.inside(node);
    for (const child of childrenOf(node)) if (!isLeftAlone(child, node)) pending.push([child, inside]);
  }
  const text = weave.finish();
  // A library may be megabytes long, and a map of its lines and its hooks takes a fifth of the time.
  const hires = weave.writer === 'author' && 'boundary';
  return { code: text.toString(), map: text.generateMap({ hires, source: encodeURIComponent(basename(file)) }) };
}

export const withInlineMap = ({ code, map }: Instrumented): string => `${code}\n//# sourceMappingURL=${map.toUrl()}\n`;

/** A declaration has no code, and a bundler reads the options of `import()` by their form. */
const isLeftAlone = (node: Node, parent: Node): boolean =>
  Reflect.get(node, 'declare') === true || (parent.type === 'ImportExpression' && node === parent.options);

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
  const statements = node.type === 'Program' || node.type === 'BlockStatement' ? node.body : [];
  for (const { start, end } of node.type === 'SwitchCase' ? node.consequent : statements)
    if (weave.source[end - 1] !== ';' && /^\s*[([`+\-/]/.test(weave.source.slice(end, end + 200)))
      weave.surround({ start, end }, '', ';');
}

function weaveNames(weave: Weave, node: Node): void {
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier' || node.init?.type !== 'CallExpression')
    return;
  if (weave.writer === 'author') weave.hook('name', node.init, JSON.stringify(node.id.name));
}

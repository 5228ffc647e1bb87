/** Hooks on all syntax that creates an object, so that the DSL can tell a callback's own objects from older ones. */

import type { ClassBody, Node } from 'oxc-parser';
import type { Scope } from './scopes.js';
import { isFunction, lastOptionalLink, nameOfMember, namesOf, staticName, targetsOf, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

export function weaveBirths(weave: Weave, node: Node, { owner }: Scope): void {
  if (owner) weaveInFunction(weave, node, owner);
  else if (weave.writer === 'author') weaveHeld(weave, node);
  if (node.type === 'ClassBody') weaveClass(weave, node);
  else if (isFunction(node))
    for (const call of callsFor(weave, restsIn(node.params))) weave.addToPrologue(node, `${call};`);
}

function weaveHeld(weave: Weave, node: Node): void {
  if (makesObject(node)) weave.hook('held', node);
  else if (node.type === 'VariableDeclarator' && node.init?.type === 'CallExpression') weave.hook('held', node.init);
}

const methodOf = (node: Node): string | undefined =>
  node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? nameOfMember(node.callee) : undefined;

const makesObject = (node: Node): boolean =>
  node.type === 'ObjectExpression' ||
  node.type === 'ArrayExpression' ||
  node.type === 'NewExpression' ||
  (node.type === 'Literal' && 'regex' in node) ||
  (methodOf(node) === 'bind' && !lastOptionalLink(node));

/** What a pattern or a declaration makes is noted afterwards, by name. A function inside a hook's call would get no name. */
function weaveInFunction(weave: Weave, node: Node, owner: Node): void {
  if (makesObject(node)) weave.hook('made', node);
  switch (node.type) {
    case 'CallExpression':
      // `Object.assign(() => …, { … })` is the one way to change a function that has no name.
      if (methodOf(node) === 'assign' && node.arguments[0] && isFunction(node.arguments[0]))
        weave.hook('made', node.arguments[0]);
      return;
    case 'ThisExpression':
      // An instance's creation must be recorded before its constructor writes to it.
      if (isFunction(owner) && /^function\b/.test(weave.source.slice(owner.start, owner.start + 9)))
        weave.addToPrologue(owner, `if (new.target) ${weave.call('made', 'this')};`);
      return;
    case 'AssignmentExpression': {
      const calls = callsFor(weave, newIn(node.left, node.right));
      return calls.length > 0 ? weave.hook('first', node, ...calls) : undefined;
    }
    case 'ForOfStatement': {
      const calls = callsFor(
        weave,
        restsIn(node.left.type === 'VariableDeclaration' ? [node.left.declarations[0]!.id] : [node.left]),
      );
      return calls.length > 0 ? void weave.surround(node.body, `{ ${calls.join()}; `, ' }') : undefined;
    }
    case 'BlockStatement':
      return weaveStatements(weave, node.body);
    case 'SwitchCase':
      return weaveStatements(weave, node.consequent);
    default:
  }
}

function weaveStatements(weave: Weave, statements: readonly Node[]): void {
  const hoisted = statements.flatMap((node) => (node.type === 'FunctionDeclaration' ? node.id!.name : []));
  const first = statements.find((node) => !Reflect.get(node, 'directive'));
  if (first && hoisted.length > 0) weave.surround(first, `; ${callsFor(weave, hoisted).join()}; `, '');
  for (const node of statements) {
    if (node.type !== 'VariableDeclaration' || node.declare) continue;
    const calls = callsFor(
      weave,
      node.declarations.flatMap(({ id, init }) => newIn(id, init)),
    );
    if (calls.length > 0) weave.surround(node, '', `; ${calls.join()};`);
  }
}

/** The creation of the class, and of each instance, is recorded before any of their fields. */
function weaveClass(weave: Weave, { start, body }: ClassBody): void {
  const accessors = body.flatMap((member) => {
    const name = member.type === 'AccessorProperty' ? staticName(member.key, member.computed) : undefined;
    const holder = Reflect.get(member, 'static') ? 'this' : 'this.prototype';
    return name === undefined ? [] : weave.call('accessor', holder, JSON.stringify(name));
  });
  const made = weave.call('made', 'this');
  weave.surround(
    { start, end: start + 1 },
    '',
    `static { ${[made, ...accessors].join()}; } #__mordantBirth = ${made};`,
  );
}

const callsFor = (weave: Weave, names: readonly string[]): string[] => names.map((name) => weave.call('made', name));

const restsIn = (patterns: readonly Node[]): string[] =>
  namesOf(patterns.flatMap((pattern) => targetsOf(pattern)).filter(({ isRest }) => isRest));

const newIn = (pattern: Node, value: Node | null): string[] =>
  pattern.type === 'Identifier' && value && isFunction(unwrapped(value)) ? [pattern.name] : restsIn([pattern]);

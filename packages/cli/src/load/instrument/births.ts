/** Hooks on all that makes an object, so that the DSL can tell what a callback made from what it found. */

import type { NewExpression, Node, VariableDeclaration } from 'oxc-parser';
import type { Scope } from './scopes.js';
import { isFunction, isIdentifier, nameOfMember, namesOf, targetsOf, unwrapped, type AnyFunction } from './syntax.js';
import type { Weave } from './weave.js';

const isFunctionValue = (node: Node): boolean => isFunction(node) || node.type === 'ClassExpression';

export function weaveBirths(weave: Weave, node: Node, { owner }: Scope): void {
  if (owner && makesObject(node)) weave.hook('made', node);
  if (!owner && weave.writer === 'author') weaveHeld(weave, node);
  switch (node.type) {
    case 'NewExpression':
      return weaveNew(weave, node);
    case 'CallExpression':
      return weaveAssignToFunction(weave, node.callee, node.arguments[0]);
    case 'ClassBody':
      // An instance must have its birth before its constructor writes to it.
      return weave.append(node.start + 1, `#__mordantBirth = ${weave.call('made', 'this')};`);
    case 'ThisExpression':
      // The same for a plain function that is called with `new`.
      if (owner && weave.source.startsWith('function', owner.start) && owner.type.startsWith('Function'))
        weave.addToPrologue(owner, `if (new.target) ${weave.call('made', 'this')};`);
      return;
    case 'BlockStatement':
    case 'SwitchCase':
      if (owner) for (const statement of 'body' in node ? node.body : node.consequent) weaveDeclared(weave, statement);
      return;
    default:
      if (isFunction(node)) weaveRestParameters(weave, node);
  }
}

const makesObject = (node: Node): boolean =>
  node.type === 'ObjectExpression' ||
  node.type === 'ArrayExpression' ||
  node.type === 'NewExpression' ||
  (node.type === 'CallExpression' && !node.optional && isIdentifier(node.callee, 'Array'));

function weaveHeld(weave: Weave, node: Node): void {
  if (makesObject(node)) weave.hook('held', node);
  else if (node.type === 'VariableDeclarator' && node.init?.type === 'CallExpression') weave.hook('held', node.init);
}

function weaveNew(weave: Weave, node: NewExpression): void {
  if (isIdentifier(node.callee, 'Date') && node.arguments.length === 0) weave.hook('now', node);
  // A hook's call at the start of the constructor would be taken for the constructor.
  if (node.callee.type !== 'Identifier') weave.surround(node.callee, '(', ')');
}

/** `Object.assign(() => …, { … })` is the one way to change a function that has no name. */
function weaveAssignToFunction(weave: Weave, callee: Node, first: Node | undefined): void {
  if (first && isFunctionValue(first) && callee.type === 'MemberExpression' && nameOfMember(callee) === 'assign')
    weave.hook('made', first);
}

function weaveRestParameters(weave: Weave, node: AnyFunction): void {
  const rests = node.params.flatMap((parameter) => targetsOf(parameter)).filter(({ isRest }) => isRest);
  for (const name of namesOf(rests)) weave.addToPrologue(node, `${weave.call('made', name)};`);
}

/** A function is noted afterwards, by its name, since inside a hook's call it would not be given one. */
function weaveDeclared(weave: Weave, statement: Node): void {
  const isNamed = statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration';
  const names = statement.type === 'VariableDeclaration' ? newIn(statement) : isNamed ? [statement.id!.name] : [];
  for (const name of Reflect.get(statement, 'declare') ? [] : names)
    weave.append(statement.end, `; ${weave.call('made', name)};`);
}

const newIn = ({ declarations }: VariableDeclaration): string[] =>
  declarations.flatMap(({ id, init }) =>
    namesOf(targetsOf(id).filter(({ isRest }) => isRest || (init && isFunctionValue(unwrapped(init))))),
  );

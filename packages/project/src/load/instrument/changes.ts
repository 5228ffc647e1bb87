/** Hooks on all syntax that changes JavaScript's state. */

import type { AssignmentExpression, Node, Span } from 'oxc-parser';
import type { Scope } from './scopes.js';
import { isFunction, nameOfMember, namesOf, targetsOf, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const isTesting = ({ operator }: AssignmentExpression): boolean => operator === '||=' || operator === '&&=';

export function weaveChanges(weave: Weave, node: Node, scope: Scope): void {
  // The top of a module has run before any shader is recorded, but `||=` is a test as well as a change.
  if (!scope.owner && !(node.type === 'AssignmentExpression' && isTesting(node))) return;
  switch (node.type) {
    case 'AssignmentExpression':
      return weaveAssignment(weave, node, scope);
    case 'UpdateExpression':
      return weaveWrite(weave, node.argument, node, scope);
    case 'UnaryExpression':
      return node.operator === 'delete' ? weaveWrite(weave, node.argument, node, scope) : undefined;
    case 'ForInStatement':
    case 'ForOfStatement':
      weaveWrite(weave, node.left, node.right, scope);
      return weaveIterable(weave, node.right);
    case 'CallExpression':
    case 'ArrayExpression':
      for (const item of 'elements' in node ? node.elements : node.arguments)
        if (item?.type === 'SpreadElement') weaveIterable(weave, item.argument);
      return;
    case 'VariableDeclarator':
      return node.id.type === 'ArrayPattern' && node.init ? weaveIterable(weave, node.init) : undefined;
    default:
  }
}

function weaveAssignment(weave: Weave, assignment: AssignmentExpression, scope: Scope): void {
  const { operator, left, right } = assignment;
  const isTested = isTesting(assignment);
  const path = weave.textOf(unwrapped(left));
  // A variable or a private field has no stand-in that could test it, so it is read a second time.
  if (isTested && /^[\w$]+(?:[\w$.]*\.#[\w$]+)?$/.test(path)) weave.precede(assignment, [weave.call('test', path)]);
  if (left.type === 'ArrayPattern') weaveIterable(weave, right);
  // A logical assignment writes only if it gets as far as its right side.
  weaveWrite(weave, left, isTested || operator === '??=' ? right : assignment, scope, isTested);
}

/** The checks of variables go before `moment`, an expression that is evaluated whenever the write happens. */
function weaveWrite(weave: Weave, pattern: Node, moment: Span, scope: Scope, isTested = false): void {
  const targets = targetsOf(pattern);
  const checks = namesOf(targets).flatMap((name) => checkOfVariable(weave, name, moment, scope) ?? []);
  weave.precede(moment, checks);
  for (const { node } of targets) {
    if (node.type !== 'MemberExpression') continue;
    const name = nameOfMember(node);
    if (node.object.type === 'Super')
      weave.precede(moment, [weave.call('property', 'this', JSON.stringify(name ?? ''))]);
    else if (node.property.type !== 'PrivateIdentifier') weave.hookObject('target', node, String(isTested));
    else weave.hookObject('field', node, JSON.stringify(name), `(object) => ${saverOf(`object.${name}`)}`);
  }
}

function checkOfVariable(weave: Weave, name: string, moment: Span, scope: Scope): string | undefined {
  const owner = scope.ownerOf(name);
  // A function's own variables are created by its call. Its parameters' defaults cannot see its prologue.
  if (owner === scope.owner || (owner && isFunction(owner) && moment.start < owner.body!.start)) return undefined;
  const home = owner ? `__mordantHome${owner.start}` : JSON.stringify(weave.file);
  if (owner) weave.addToPrologue(owner, `const ${home} = ${weave.call('home')};`);
  return weave.call('variable', home, JSON.stringify(name), `() => ${saverOf(name)}`);
}

/** The body of a function that reads `place`, and returns a function that puts the value back. */
const saverOf = (place: string): string =>
  `{ const __mordantOld = ${place}; return () => { ${place} = __mordantOld; }; }`;

/** Stepping through an iterator uses it up. */
function weaveIterable(weave: Weave, iterable: Node): void {
  if (iterable.type !== 'ArrayExpression') weave.hook('iterable', iterable);
}

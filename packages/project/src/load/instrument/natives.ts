/** Hooks that replace one of JavaScript's own functions, such as `push` or `Object.assign`, with a checked version. */

import { loaderHooks } from '@mordant/dsl';
import type { CallExpression, Node } from 'oxc-parser';
import type { Scope } from './scopes.js';
import { isIdentifier, nameOfMember, staticName, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const { methods, globals } = loaderHooks.nativeNames;

const isNativeName = (name: string | undefined): boolean => name !== undefined && methods.has(name);

const isNativeGlobal = (node: Node): boolean => node.type === 'Identifier' && globals.has(node.name);

function mayBeNativeMember(node: Node): boolean {
  const member = unwrapped(node);
  return member.type === 'MemberExpression' && isNativeName(nameOfMember(member));
}

export function weaveNatives(weave: Weave, node: Node, scope: Scope): void {
  switch (node.type) {
    case 'CallExpression':
      return weaveCall(weave, node, scope);
    case 'NewExpression':
      // A hook's call at the start of the constructor would be taken for the constructor.
      if (node.callee.type !== 'Identifier' || isNativeGlobal(node.callee)) weave.surround(node.callee, '(', ')');
      return isNativeGlobal(node.callee) ? weave.hook('global', node.callee) : undefined;
    case 'VariableDeclarator':
      return node.init ? weaveStored(weave, node.id, node.init) : undefined;
    case 'AssignmentExpression':
      return weaveStored(weave, node.left, node.right);
    case 'PropertyDefinition':
      return weaveValue(weave, node.value);
    case 'ArrayExpression':
      return node.elements.forEach((element) => weaveValue(weave, element));
    case 'ObjectExpression':
      return node.properties.forEach((property) => weaveValue(weave, 'value' in property ? property.value : null));
    default:
  }
}

function weaveCall(weave: Weave, { callee, arguments: args }: CallExpression, { owner }: Scope): void {
  const member = unwrapped(callee);
  const method = member.type === 'MemberExpression' ? nameOfMember(member) : undefined;
  // Elsewhere `Boolean` names a type, as in `expect.any(Boolean)`, and must stay itself.
  const takesCallback = /^(?:map|filter|some|every|find\w*)$/.test(method ?? '');
  for (const argument of args) {
    if (takesCallback && isIdentifier(argument, 'Boolean')) weave.hook('global', argument);
    else weaveValue(weave, argument);
  }
  if (isNativeGlobal(callee)) weave.hook('global', callee);
  if (member.type !== 'MemberExpression') return;
  if (method === 'call' || method === 'apply' || method === 'bind') {
    if (member.object.type === 'Identifier' || mayBeNativeMember(member.object)) weave.hookObject('value', member);
  } else if (owner && (method === undefined || isNativeName(method))) {
    if (member.object.type === 'Super') weave.hook('inherited', callee, 'this');
    else weave.hookObject('receiver', member);
  }
}

/** A function may be kept now and called later, where its name no longer shows. */
function weaveStored(weave: Weave, pattern: Node, value: Node): void {
  if (pattern.type !== 'ObjectPattern') return weaveValue(weave, value);
  const keys = pattern.properties.filter((property) => property.type === 'Property');
  const takesNative = keys.some(({ key, computed }) => isNativeName(staticName(key, computed)));
  const isBuiltIn = /^[A-Z]\w*(?:\.prototype)?$/.test(weave.textOf(value));
  if (takesNative && isBuiltIn && keys.length === pattern.properties.length) weave.hook('members', value);
}

/** A call's result is hooked since it may be an iterator. */
function weaveValue(weave: Weave, value: Node | null): void {
  if (value && (unwrapped(value).type === 'CallExpression' || mayBeNativeMember(value))) weave.hook('value', value);
}

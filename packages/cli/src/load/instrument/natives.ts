/** Hooks that put a checking twin in the place of one of JavaScript's own functions, such as `push` or `Object.assign`. */

import { loaderHooks } from '@mordant/dsl';
import type { CallExpression, Node } from 'oxc-parser';
import type { Scope } from './scopes.js';
import { isIdentifier, nameOfMember, staticName, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const isNativeName = (name: string | undefined): boolean => name !== undefined && loaderHooks.nativeMethods.has(name);

const isNativeGlobal = (node: Node): boolean => isIdentifier(node, 'Boolean') || isIdentifier(node, 'structuredClone');

function mayBeNativeMember(node: Node): boolean {
  const member = unwrapped(node);
  return member.type === 'MemberExpression' && isNativeName(nameOfMember(member));
}

export function weaveNatives(weave: Weave, node: Node, scope: Scope): void {
  if (node.type === 'CallExpression') weaveCall(weave, node, scope);
  else if (node.type === 'VariableDeclarator' && node.init) weaveStored(weave, node.id, node.init);
  else if (node.type === 'AssignmentExpression') weaveStored(weave, node.left, node.right);
  else if (node.type === 'ObjectExpression')
    for (const property of node.properties) if (property.type === 'Property') weaveValue(weave, property.value);
}

function weaveCall(weave: Weave, { callee, arguments: args }: CallExpression, { owner }: Scope): void {
  const member = unwrapped(callee);
  const method = member.type === 'MemberExpression' ? nameOfMember(member) : undefined;
  // Elsewhere `Boolean` names a type, as in `expect.any(Boolean)`, and must stay itself.
  const takesCallback = /^(?:map|filter|some|every|find\w*)$/.test(method ?? '');
  for (const argument of args)
    if (mayBeNativeMember(argument) || (takesCallback && isNativeGlobal(argument))) weave.hook('value', argument);
  if (isIdentifier(callee, 'structuredClone')) weave.hook('value', callee);
  if (member.type !== 'MemberExpression') return;
  if (method === 'call' || method === 'apply' || method === 'bind') {
    if (mayBeNativeMember(member.object)) weave.hookObject('value', member);
  } else if (owner && (method === undefined || isNativeName(method))) {
    if (member.object.type === 'Super') weave.hook('inherited', callee, 'this');
    else weave.hookObject('receiver', member);
  }
}

/** A function may be kept now and called later, where its name no longer shows. */
function weaveStored(weave: Weave, pattern: Node, value: Node): void {
  if (pattern.type !== 'ObjectPattern')
    return isNativeGlobal(value) ? weave.hook('value', value) : weaveValue(weave, value);
  const keys = pattern.properties.filter((property) => property.type === 'Property');
  const takesNative = keys.some(({ key, computed }) => isNativeName(staticName(key, computed)));
  const isBuiltIn = /^[A-Z]\w*(?:\.prototype)?$/.test(weave.textOf(value));
  if (takesNative && isBuiltIn && keys.length === pattern.properties.length) weave.hook('members', value);
}

/** A call's result is hooked since it may be an iterator. */
function weaveValue(weave: Weave, value: Node): void {
  if (unwrapped(value).type === 'CallExpression' || mayBeNativeMember(value)) weave.hook('value', value);
}

/** How the reference writes one of TypeDoc's reflections. */

import { Comment, makeRecursiveVisitor, ReflectionKind } from 'typedoc';
import type { DeclarationReflection, ParameterReflection, Reflection, SignatureReflection, SomeType } from 'typedoc';

/** A longer type alias is machinery for `tsc`, unless it only lists strings. */
const LONGEST_TYPE = 160;

/** Authors only hand these on. Their members are for the compiler. */
const OPAQUE = new Set(['Base', 'Effect', 'Engine', 'Flat', 'PostImage']);

/** `tsc` orders a union by where it first met each member, so an unrelated change would make the pages stale. */
const sortUnions = (code: string): string =>
  code.replace(/"[^" ]*"(?: \| "[^" ]*")+/g, (union) => union.split(' | ').toSorted().join(' | '));

const textOf = ({ comment }: Reflection): string => Comment.combineDisplayParts(comment?.summary).replaceAll('\n', ' ');

/** A function's comment is on its signatures. */
export const summaryOf = (reflection: DeclarationReflection): string =>
  [...new Set([reflection, ...reflection.getAllSignatures()].map(textOf))].filter(Boolean).join(' ');

const isExport = (reflection: Reflection | undefined): boolean =>
  reflection?.parent?.kindOf(ReflectionKind.Module) ?? false;

/** The fields of an object type, where the export is one or has one. */
const bodyOf = (reflection: DeclarationReflection): DeclarationReflection =>
  reflection.type?.type === 'reflection' ? reflection.type.declaration : reflection;

/** What it inherits from another export is listed there. Members with symbols for names are only for `tsc`. */
export const membersOf = (reflection: DeclarationReflection): DeclarationReflection[] =>
  ((!OPAQUE.has(reflection.name) && bodyOf(reflection).children) || []).filter(
    ({ name, inheritedFrom }) => !name.startsWith('[') && !isInherited(reflection, name, inheritedFrom !== undefined),
  );

const isInherited = (reflection: DeclarationReflection, name: string, inherits: boolean): boolean =>
  inherits && basesOf(reflection).some((base) => base.getChildByName([name]));

const basesOf = ({ extendedTypes = [] }: DeclarationReflection): Reflection[] =>
  extendedTypes.flatMap((type) => (type.type === 'reference' && isExport(type.reflection) ? [type.reflection!] : []));

const typeParametersOf = ({ typeParameters }: DeclarationReflection): string =>
  typeParameters ? `<${typeParameters.map(({ name }) => name).join(', ')}>` : '';

function parameterOf({ name, flags, defaultValue, type }: ParameterReflection): string[] {
  if (name === 'this') return [];
  if (flags.isRest && type?.type === 'tuple') return type.elements.map(String);
  // A destructured parameter has no name, so it takes that of its type.
  const typeName =
    type?.type === 'reference' && type.reflection ? type.name.replace(/^./, (first) => first.toLowerCase()) : 'options';
  const title = name === '__namedParameters' ? typeName : name;
  return [`${flags.isRest ? '...' : ''}${title}${flags.isOptional || defaultValue ? '?' : ''}: ${String(type)}`];
}

function callOf(name: string, { parameters = [], type }: SignatureReflection): string {
  const call = `${name}(${parameters.flatMap(parameterOf).join(', ')})`;
  return name === 'constructor' ? call : `${call}: ${String(type)}`;
}

function linesOf(reflection: DeclarationReflection): string[] {
  const name = reflection.name + (reflection.flags.isOptional ? '?' : '');
  const calls = bodyOf(reflection).signatures?.map((signature) => callOf(name, signature));
  return calls ?? [`${name}: ${String(reflection.type ?? reflection.getSignature?.type)}`];
}

export const memberOf = (member: DeclarationReflection): string =>
  linesOf(member)
    .map((line) => `\`${sortUnions(line).replaceAll('`', "'")}\``)
    .join('<br>');

function codeOf(reflection: DeclarationReflection): string[] {
  const { name, type, defaultValue } = reflection;
  const title = name + typeParametersOf(reflection);
  if (reflection.kindOf(ReflectionKind.ClassOrInterface)) {
    const bases = basesOf(reflection).map((base) => base.name);
    const calls = reflection.signatures?.map((signature) => callOf('', signature)) ?? [];
    return [...(bases.length > 0 ? [`${title} extends ${bases.join(', ')}`] : []), ...calls];
  }
  if (membersOf(reflection).length > 0) return [];
  if (!reflection.kindOf(ReflectionKind.TypeAlias))
    return type?.type === 'literal' ? [`${name} = ${defaultValue}`] : linesOf(reflection);
  const text = String(type);
  return text.length <= LONGEST_TYPE || type?.type === 'union' ? [`type ${title} = ${text}`] : [];
}

export function declarationOf(reflection: DeclarationReflection): string {
  const lines = codeOf(reflection);
  return lines.length > 0 ? ['```ts', ...lines.map(sortUnions), '```'].join('\n') : '';
}

/** The other exports that its entry names. */
export function mentionedBy(reflection: DeclarationReflection): Reflection[] {
  const found = new Set(basesOf(reflection));
  const visitor = makeRecursiveVisitor({
    reference: (type) => void (isExport(type.reflection) && found.add(type.reflection!)),
    reflection: ({ declaration }) => [declaration, ...(declaration.children ?? [])].forEach(visit),
  });
  function visit(part: DeclarationReflection): void {
    const typed: { type?: SomeType }[] = part.getAllSignatures().flatMap((call) => [...(call.parameters ?? []), call]);
    for (const { type } of [part, ...typed]) type?.visit(visitor);
  }
  [reflection, ...membersOf(reflection)].forEach(visit);
  found.delete(reflection);
  return [...found];
}

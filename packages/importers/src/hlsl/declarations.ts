/** Types, initial values and local variables. */

import { filled, isConstant, ShaderError, type Value } from '@mordant/ir';
import { termOf, type Operand, type Term } from './context.js';
import { lowerExpression, lowerOperand, requireData, withSizes } from './expressions.js';
import { fail, refuse } from './faults.js';
import type { Frame } from './frame.js';
import { declaredTwice, FAULTY } from './scope.js';
import type { Declarator, Initialiser, Specifiers, StructSyntax, Variables } from './syntax.js';
import { arrayOf, isData, sizeOf, structOf, withElement, type DataType, type HlslType, type Struct } from './types.js';
import { assemble, convert, reshapingOf } from './values/conversions.js';

/** Each local is filled with zeros, which for an array takes time and memory. */
const NUMBERS_PER_STEP = 16;

export function baseType(frame: Frame, { modifiers, type: syntax }: Specifiers, alias?: string): HlslType {
  if (modifiers.includes('groupshared')) refuse('`groupshared`', syntax.token, 'Use a local variable.');
  const type = syntax.kind === 'struct' ? structType(frame, syntax, alias) : frame.resolve(syntax);
  return modifiers.includes('unsigned') && type.kind === 'numeric' && type.element === 'int'
    ? withElement(type, 'uint')
    : type;
}

function structType(frame: Frame, { token, name, members }: StructSyntax, alias = 'Record'): Struct {
  const declared = members.flatMap((member) => {
    if (member.modifiers.includes('static')) refuse('static members', member.token, 'Move it out of the struct.');
    const base = frame.work.descend(member.token, () => baseType(frame, member));
    return member.declarators.map(({ name, sizes, initialiser }) => {
      if (initialiser) refuse('initial values of members', initialiser.token, 'Set it where the struct is made.');
      const type = requireData(withSizes(frame, base, sizes, name), name, 'members of structs');
      return { name, type, isPrecise: member.modifiers.includes('precise') };
    });
  });
  if (declared.length === 0) refuse('structs with no members', token, 'Give it one.');
  const fields = declared.map((field) => ({ ...field, name: field.name.text }));
  const type = structOf(name?.text ?? alias, fields, name ?? token);
  for (const field of declared) {
    const first = declared.find((other) => other.name.text === field.name.text)!;
    if (first !== field) throw declaredTwice(field.name, first.name);
  }
  return type;
}

function leavesOf(frame: Frame, initialiser: Initialiser): Operand[] {
  return initialiser.kind === 'list'
    ? initialiser.items.flatMap((item) => leavesOf(frame, item))
    : [lowerOperand(frame, initialiser)];
}

/** Inner braces mean nothing in HLSL: a list is its scalars in order. */
export function lowerInitialiser(frame: Frame, initialiser: Initialiser, type: DataType): Value {
  const leaves = leavesOf(frame, initialiser);
  frame.locate(initialiser.token);
  return initialiser.kind === 'list' ? assemble(frame, leaves, type) : convert(frame, leaves[0]!, type);
}

/** An array with empty brackets takes its length from its list, which is lowered on trial for that. */
export function declaredType(frame: Frame, base: HlslType, { name, sizes, initialiser }: Declarator): HlslType {
  if (sizes.length === 0 || sizes[0] || initialiser?.kind !== 'list') return withSizes(frame, base, sizes, name);
  const item = requireData(withSizes(frame, base, sizes.slice(1), name), name, 'items of arrays');
  let given = 0;
  frame.builder.nested(() => leavesOf(frame, initialiser).forEach(({ type }) => (given += sizeOf(type))));
  return arrayOf(item, Math.max(1, Math.ceil(given / sizeOf(item))), name);
}

export function declareLocals(frame: Frame, variables: Variables): void {
  const { unit, scope } = frame;
  const { modifiers, type: syntax, declarators } = variables;
  const isAlias = modifiers.includes('typedef');
  const base = unit.attempt(() => baseType(frame, variables, isAlias ? declarators[0]?.name.text : undefined));
  if (syntax.kind === 'struct' && syntax.name) scope.declare(syntax.name, base ? { type: base } : FAULTY);
  for (const declarator of declarators) {
    const type = base && unit.attempt(() => declaredType(frame, base, declarator));
    const term = type && !isAlias && unit.attempt(() => localFor(frame, modifiers, declarator, type));
    if (term && modifiers.includes('precise')) unit.markPrecise(term);
    scope.declare(declarator.name, type && isAlias ? { type } : term ? { term } : FAULTY);
  }
}

function localFor(frame: Frame, modifiers: readonly string[], declarator: Declarator, type: HlslType): Term {
  if (!isData(type)) return resourceAlias(frame, declarator, type);
  const { name, initialiser } = declarator;
  frame.work.spend(sizeOf(type) / NUMBERS_PER_STEP, name);
  const isConst = modifiers.includes('const');
  if (isConst && !initialiser) fail('read-only', `The constant \`${name.text}\` has no value.`, name, 'Give it one.');
  const value = initialiser && frame.unit.attempt(() => lowerInitialiser(frame, initialiser, type));
  // Code that uses an invalid constant, such as the size of an array, would only give follow-up errors.
  if (isConst && !value) throw new ShaderError();
  frame.locate(name);
  if (isConst && isConstant(value!)) return termOf({ type, value });
  const first = value ?? filled(type.ir, 0);
  if (isConst || !modifiers.includes('static')) return frame.unit.variable(name, type, first, !isConst);
  if (!isConstant(first))
    refuse('a static local whose first value is not constant', name, 'Remove `static`, or start it at a constant.');
  return frame.reach(
    frame.file.staticFor(name, () => ({ name, type, isUniform: false, isWritable: true, initial: () => first })),
  );
}

function resourceAlias(frame: Frame, { name, initialiser }: Declarator, type: HlslType): Term {
  if (type.kind === 'void') requireData(type, name, 'variables');
  const term = initialiser && initialiser.kind !== 'list' ? lowerExpression(frame, initialiser) : undefined;
  if (term && reshapingOf(term.type, type)) return retyped(term, type);
  return refuse(`a local ${type.name} that is not set where it is declared`, name, `Set it to another ${type.name}.`);
}

/** A resource is read as the type of the name through which it is reached. */
export const retyped = (term: Term, type: HlslType): Term =>
  'declared' in term && term.kind === type.kind ? ({ ...term, type } as Term) : term;

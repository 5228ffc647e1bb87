/** The types, constants, static variables and uniforms at file scope. */

import { filled, isConstant, type Value } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { resourceTerm, SAMPLER_TERM, termOf, type Term } from './context.js';
import { baseType, declaredType, lowerInitialiser } from './declarations.js';
import type { Definitions, NameDefinition } from './definitions.js';
import { requireData } from './expressions.js';
import { refuse } from './faults.js';
import { Frame, type FileScope } from './frame.js';
import { Memo } from './memo.js';
import { CONSTANTS } from './prelude.js';
import { declaredTwice } from './scope.js';
import { isData, type HlslType } from './types.js';
import { Unit, type Facts, type Shared } from './unit.js';
import { realLiteral } from './values/literals.js';

/** `facts` are those of its initial value. */
type Global = { readonly term: Term } | { readonly shared: Shared; readonly facts: Facts };

export class Globals {
  private readonly types = new Memo<NameDefinition, HlslType>();
  private readonly values = new Memo<NameDefinition, Global>();

  constructor(
    private readonly file: FileScope,
    private readonly definitions: Definitions,
  ) {}

  findType(name: Token): HlslType | undefined {
    const definition = only(this.definitions.types.get(name.text));
    return definition && this.types.get(definition, name, () => this.define(definition, typeOf));
  }

  findValue(frame: Frame, name: Token): Term | undefined {
    const definition = only(this.definitions.values.get(name.text));
    if (!definition) {
      const number = CONSTANTS.get(name.text);
      if (number !== undefined) frame.explainMissing(name.text);
      return number === undefined ? undefined : termOf(realLiteral(frame, number));
    }
    const global = this.values.get(definition, name, () => this.define(definition, globalOf));
    if ('term' in global) return global.term;
    frame.unit.facts.include(global.facts);
    return frame.reach(global.shared);
  }

  private define<T>(definition: NameDefinition, lower: (frame: Frame, definition: NameDefinition) => T): T {
    const { name, order } = definition;
    const frame = new Frame(this.file, new Unit(true), name, order);
    const result = this.file.work.descend(name, () => lower(frame, definition));
    frame.unit.facts.faults.throwAny();
    return result;
  }
}

function only([first, second]: readonly NameDefinition[] = []): NameDefinition | undefined {
  // `typedef struct S { … } S;` says the same thing twice.
  if (first && second && (first.variables !== second.variables || first.declarator))
    throw declaredTwice(second.name, first.name);
  return first;
}

function typeOf(frame: Frame, { variables, declarator }: NameDefinition): HlslType {
  const alias = variables.modifiers.includes('typedef') ? variables.declarators[0]?.name.text : undefined;
  const base = baseType(frame, variables, alias);
  return declarator ? declaredType(frame, base, declarator) : base;
}

/** Only the variables that a function reaches are initialised for it, so an initialiser must not change another. */
function checkChangesNothing(name: Token, initial: (unit: Unit) => Value): void {
  const unit = new Unit(false);
  const body = unit.builder.nested(() => initial(unit));
  if (unit.assigns(body, () => true))
    refuse('an initial value that changes a `static` variable', name, 'Set it at the start of the function.');
}

function globalOf(frame: Frame, definition: NameDefinition): Global {
  const { name, order, variables, declarator } = definition;
  const { facts } = frame.unit;
  const declared = typeOf(frame, definition);
  if (declared.kind === 'sampler') {
    const isTextures = frame.file.definitions.names.some((other) => `sampler${other}` === name.text);
    return { term: isTextures ? SAMPLER_TERM : { ...SAMPLER_TERM, name } };
  }
  if (declared.kind === 'handles' && declared.item.kind === 'sampler') return { term: resourceTerm(declared, name) };
  if (!isData(declared) && declared.kind !== 'void')
    return { shared: { name, type: declared, isUniform: true, isWritable: false, initial: undefined }, facts };

  const type = requireData(declared, name, 'variables');
  const { initialiser } = declarator!;
  const [isStatic, isConst, isUniform, isPrecise = false] = ['static', 'const', 'uniform', 'precise'].map((word) =>
    variables.modifiers.includes(word),
  );
  const value = initialiser ? lowerInitialiser(frame, initialiser, type) : isStatic ? filled(type.ir, 0) : undefined;
  if (isConst && !isUniform && value && isConstant(value)) return { term: termOf({ type, value }) };
  const initial = (unit: Unit): Value =>
    isConstant(value!) ? value : lowerInitialiser(new Frame(frame.file, unit, name, order), initialiser!, type);
  if (initialiser && facts.shared.size > 0) checkChangesNothing(name, initial);
  // FXC lets code assign to a uniform, which changes only the invocation's own copy.
  const isWritable = !isConst;
  const shared = { name, type, isUniform: !isStatic, isWritable, isPrecise, initial: value && initial };
  return { shared, facts };
}

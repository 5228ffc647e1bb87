/** A checked function as a `Library` sees it. */

import { MAX_PARAMETERS, times, VOID, type FlowBuilder, type LocalVariable, type Value } from '@mordant/ir';
import type { Argument, ForeignFunction, ForeignParameter } from '../library/front-end.js';
import type { Token } from '../text/tokens.js';
import { resourceTerm, type Term } from './context.js';
import { fail, refuse, type Work } from './faults.js';
import type { Checked, Functions } from './functions.js';
import type { Overload } from './overloads.js';
import { propagatePrecise } from './precise.js';
import { holds, integersOf, isData, scalarFor, type HlslType } from './types.js';
import { Unit, type Facts } from './unit.js';

/** A parameter, or a variable that is shared with callers. */
interface Slot {
  readonly name: Token;
  readonly type: HlslType;
  readonly direction: ForeignParameter['direction'];
  readonly isWritable: boolean;
  readonly isGiven: boolean;
  readonly initial: ((unit: Unit) => Value) | undefined;
}

export function foreignFunction(
  functions: Functions,
  work: Work,
  overload: Overload,
  checked: Checked,
): ForeignFunction {
  const { name, result } = overload;
  const { facts, syntax } = checked;
  const own = overload.parameters.map((formal): Slot => ({
    ...formal,
    isWritable: !formal.isConst,
    isGiven: (formal.type.kind === 'handles' ? formal.type.item : formal.type).kind !== 'sampler',
    initial: formal.fallback && ((unit) => functions.defaultOf(unit, overload, formal)),
  }));
  const shared = [...facts.shared];
  const outer = shared.map((variable): Slot => ({ ...variable, direction: 'in', isGiven: variable.isUniform }));
  const given = [...own, ...outer].filter(({ isGiven }) => isGiven);
  const parameters = describeAll(given, facts);
  checkCrossing(result, name);
  if (parameters.length > MAX_PARAMETERS) {
    const message = `\`${name.text}\` has more than ${MAX_PARAMETERS} parameters and uniforms.`;
    fail('too-large', message, name, 'Put some in a struct or an array.');
  }

  function emit(builder: FlowBuilder, args: readonly Argument[]): Value | undefined {
    work.restart();
    const unit = new Unit(false, builder);
    const pending = [...args];
    const bySlot = new Map(given.map((slot) => [slot, pending.splice(0, suffixesOf(slot).length)]));
    const termFor = (slot: Slot): Term => bind(unit, slot, bySlot.get(slot) ?? []);
    // When this is known from the start, every call is inlined, so that `propagatePrecise` can follow it.
    unit.facts.hasPrecise = facts.hasPrecise;
    let value: Value | undefined;
    const body = builder.nested(() =>
      unit.withTables(() => {
        outer.forEach((slot, index) => unit.shared.set(shared[index]!, termFor(slot)));
        value = functions.lowerBody(unit, overload, syntax!, own.map(termFor));
      }),
    );
    unit.facts.faults.throwAny();
    builder.append(propagatePrecise(body, unit.preciseVariables));
    return value;
  }

  return {
    name: name.text,
    position: name.position,
    parameters,
    result: isData(result) ? result.ir : VOID,
    hasState: facts.changesUniform || shared.some(({ isWritable, isUniform }) => isWritable && !isUniform),
    emit,
    bodyOf: (callee) => functions.bodies.get(callee)!,
  };
}

function bind(unit: Unit, { name, type, direction, isWritable, initial }: Slot, args: readonly Argument[]): Term {
  const [given] = args;
  if (!isData(type)) return resourceTerm(type, name, type.kind === 'handles' ? args : given);
  if (direction !== 'in') return unit.reference(given as LocalVariable, type, true);
  return unit.variable(name, type, (given as Value | undefined) ?? initial!(unit), isWritable);
}

/** An array of textures is a parameter for each, as `maps_0` and on. */
const suffixesOf = ({ type }: Slot): string[] =>
  type.kind === 'handles' ? times(type.length, (index) => `_${index}`) : [''];

function describeAll(slots: readonly Slot[], facts: Facts): ForeignParameter[] {
  const taken = new Set<string>();
  return slots.flatMap((slot) =>
    suffixesOf(slot).map((suffix) => {
      // A parameter may shadow a uniform that a callee reads.
      let name = slot.name.text + suffix;
      while (taken.has(name)) name += 'Uniform';
      taken.add(name);
      const type = typeOf(slot.name, slot.type, facts);
      return { name, type, direction: slot.direction, isOptional: slot.initial !== undefined };
    }),
  );
}

/** HLSL does not say which textures hold depths, so their use decides. */
function typeOf(name: Token, type: HlslType, facts: Facts): ForeignParameter['type'] {
  checkCrossing(type.kind === 'buffer' ? type.item : type, name);
  switch (type.kind) {
    case 'handles':
      return typeOf(name, type.item, facts);
    case 'texture':
      return { kind: 'texture', dimension: type.dimension, depth: facts.compared.has(name), ...integersOf(type) };
    case 'image':
      return { kind: 'image', dimension: type.dimension, scalar: scalarFor(type.texel.element) };
    case 'buffer':
      return { kind: 'buffer', element: type.item.ir };
    default:
      return isData(type) ? type.ir : VOID;
  }
}

function checkCrossing(type: HlslType, name: Token): void {
  if (isData(type) && holds(type, (part) => part.kind === 'array' && part.item.kind === 'array'))
    refuse('arrays of arrays that pass to or from the DSL', name, 'Use one longer array, or an array of structs.');
}

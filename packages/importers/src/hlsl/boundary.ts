/** A checked function as a `Library` sees it. */

import { MAX_PARAMETERS, VOID, type FlowBuilder, type LocalVariable, type Value } from '@mordant/ir';
import type { Argument, ForeignFunction, ForeignParameter, TextureArgument } from '../library/front-end.js';
import type { Token } from '../text/tokens.js';
import { SAMPLER_TERM, type Term } from './context.js';
import { fail, refuse, type Work } from './faults.js';
import type { Checked, Functions } from './functions.js';
import type { Overload } from './overloads.js';
import { propagatePrecise } from './precise.js';
import { holds, isData, type HlslType } from './types.js';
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
    isGiven: formal.type.kind !== 'sampler',
    initial: formal.fallback && ((unit) => functions.defaultOf(unit, overload, formal)),
  }));
  const shared = [...facts.shared];
  const outer = shared.map((variable): Slot => ({ ...variable, direction: 'in', isGiven: variable.isUniform }));
  const given = [...own, ...outer].filter(({ isGiven }) => isGiven);
  checkCrossing(result, name);
  if (given.length > MAX_PARAMETERS) {
    const message = `\`${name.text}\` has more than ${MAX_PARAMETERS} parameters and uniforms.`;
    fail('too-large', message, name, 'Put some in a struct or an array.');
  }

  function emit(builder: FlowBuilder, args: readonly Argument[]): Value | undefined {
    work.restart();
    const unit = new Unit(false, builder);
    const termFor = (slot: Slot): Term => bind(unit, slot, args[given.indexOf(slot)]);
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
    parameters: describeAll(given, facts),
    result: isData(result) ? result.ir : VOID,
    hasState: shared.some(({ isWritable }) => isWritable),
    emit,
    bodyOf: (callee) => functions.bodies.get(callee)!,
  };
}

function bind(unit: Unit, { name, type, direction, isWritable, initial }: Slot, given: Argument): Term {
  if (type.kind === 'texture') return { kind: 'texture', type, declared: name, bound: given as TextureArgument };
  if (!isData(type)) return SAMPLER_TERM;
  if (direction !== 'in') return unit.reference(given as LocalVariable, type, true);
  return unit.variable(name, type, (given as Value | undefined) ?? initial!(unit), isWritable);
}

function describeAll(slots: readonly Slot[], facts: Facts): ForeignParameter[] {
  const taken = new Set<string>();
  return slots.map((slot) => {
    // A parameter may shadow a uniform that a callee reads.
    let name = slot.name.text;
    while (taken.has(name)) name += 'Uniform';
    taken.add(name);
    return { name, type: typeOf(slot, facts), direction: slot.direction, isOptional: slot.initial !== undefined };
  });
}

/** HLSL does not say which textures hold depths, so their use decides. */
function typeOf({ name, type }: Slot, { sampled, compared }: Facts): ForeignParameter['type'] {
  checkCrossing(type, name);
  if (type.kind !== 'texture') return isData(type) ? type.ir : VOID;
  if (sampled.has(name) && compared.has(name)) {
    const message = `\`${name.text}\` is used both for depth comparisons and for colour samples.`;
    fail('type-mismatch', message, name, 'Use a texture for each.');
  }
  return { kind: 'texture', dimension: type.dimension, depth: compared.has(name) };
}

function checkCrossing(type: HlslType, name: Token): void {
  if (isData(type) && holds(type, (part) => part.kind === 'array' && part.item.kind === 'array'))
    refuse('arrays of arrays that pass to or from the DSL', name, 'Use one longer array, or an array of structs.');
}

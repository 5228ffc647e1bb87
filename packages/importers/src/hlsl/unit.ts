import {
  contains,
  FlowBuilder,
  isConstant,
  type Block,
  type Constant,
  type LocalVariable,
  type Value,
} from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import type { Reference, Term } from './context.js';
import { Faults, recoverable } from './faults.js';
import { holds, type DataType, type HlslType } from './types.js';

/** A uniform or a static variable: what a function shares with its callers. */
export interface Shared {
  readonly name: Token;
  readonly type: HlslType;
  readonly isUniform: boolean;
  readonly isWritable: boolean;
  readonly isPrecise?: boolean;
  /** Emits its initial value into a unit. */
  readonly initial: ((unit: Unit) => Value) | undefined;
}

/** What checking finds out about code, and about all that it uses. */
export class Facts {
  readonly faults = new Faults();
  /** Each variable comes after those that its initial value reads. */
  readonly shared = new Set<Shared>();
  /** The names in the declarations of textures that are compared against. */
  readonly compared = new Set<Token>();
  discards = false;
  changesUniform = false;
  /** The code has a `precise` value, which propagates back through every call that contributes to it. */
  hasPrecise = false;
  callDepth = 0;

  include(other: Facts): void {
    this.faults.add(other.faults.all);
    for (const shared of other.shared) this.shared.add(shared);
    for (const { name } of other.shared) this.includeReads(other, name, name);
    this.discards ||= other.discards;
    this.changesUniform ||= other.changesUniform;
    this.hasPrecise ||= other.hasPrecise;
  }

  /** The texture that `other` knows as `theirs` is `ours` here. */
  includeReads(other: Facts, theirs: Token, ours: Token): void {
    if (other.compared.has(theirs)) this.compared.add(ours);
  }
}

/** One body of IR that is being built: a function, with all that is inlined into it. */
export class Unit {
  readonly facts = new Facts();
  readonly shared = new Map<Shared, Term>();
  /** The counters of the loops that are being unrolled, with their values in this iteration. */
  known = new Map<LocalVariable, Constant>();
  isSizingUp = false;
  /** A call has been left out, so the IR shows the types but does not compute the values. */
  isIncomplete = false;
  readonly preciseVariables = new Set<LocalVariable>();
  private readonly tables = new Map<Constant, LocalVariable>();

  /** With `isChecking`, calls that would be inlined are left out. */
  constructor(
    readonly isChecking: boolean,
    readonly builder = new FlowBuilder(),
  ) {}

  /** A reference that is not `isWritable` can only be initialised, with `store`. */
  reference(variable: LocalVariable, type: DataType, isWritable: boolean): Reference {
    const reference: Reference = {
      kind: 'data',
      type,
      address: { variable, path: [] },
      read: () => this.known.get(variable) ?? this.builder.load(variable),
      write: isWritable ? (value) => this.store(variable, value) : undefined,
    };
    if (holds(type, (part) => part.kind === 'struct' && part.hasPrecise === true)) this.markPrecise(reference);
    return reference;
  }

  variable({ text: name }: Token, type: DataType, initial: Value | undefined, isWritable: boolean): Reference {
    const variable: LocalVariable = { space: 'local', name, type: type.ir };
    if (initial) this.store(variable, initial);
    return this.reference(variable, type, isWritable);
  }

  /** Whether code of this unit assigns to a shared variable that passes the test. Stand-ins get no other value. */
  assigns(body: Block, test: (shared: Shared) => boolean): boolean {
    const variables = [...this.shared].map(
      ([shared, term]) => test(shared) && term.kind === 'data' && term.address?.variable,
    );
    return contains(body, (store) => store.op === 'store' && variables.some((variable) => variable === store.variable));
  }

  markPrecise(term: Term): void {
    if (term.kind !== 'data' || !term.address) return;
    this.preciseVariables.add(term.address.variable);
    this.facts.hasPrecise = true;
  }

  private store(variable: LocalVariable, value: Value): void {
    this.builder.name(value, variable.name);
    this.builder.store(variable, value);
    if (this.known.has(variable) && isConstant(value)) this.known.set(variable, value);
    else this.known.delete(variable);
  }

  spill(array: Value): LocalVariable {
    const variable: LocalVariable = { space: 'local', name: 'table', type: array.type };
    if (!isConstant(array)) this.builder.store(variable, array);
    else if (this.tables.has(array)) return this.tables.get(array)!;
    else this.tables.set(array, variable);
    return variable;
  }

  /** Emits what `build` does, after filling the constant tables that it indexes, so that no loop refills one. */
  withTables<T>(build: () => T): T {
    const { builder } = this;
    let result: T | undefined;
    const block: Block = builder.nested(() => (result = build()));
    for (const [array, variable] of this.tables) builder.store(variable, array);
    builder.append(block);
    return result as T;
  }

  /** Records the errors in a part of the code, and lets checking continue after it. */
  attempt<T>(lower: () => T): T | undefined {
    const { instructions } = this.builder;
    try {
      return lower();
    } catch (error) {
      this.facts.faults.add(recoverable(error));
      this.builder.instructions = instructions;
      return undefined;
    }
  }
}

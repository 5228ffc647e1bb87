import { ShaderError, type FlowBuilder, type Label, type LocalVariable, type Owner, type Value } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { Context, resourceTerm, type Term, type TextureTerm } from './context.js';
import { Definitions } from './definitions.js';
import type { Work } from './faults.js';
import { Scope } from './scope.js';
import { isData, NOTHING, type HlslType } from './types.js';
import type { Shared, Unit } from './unit.js';

/** The definitions at file scope. */
export interface FileScope {
  readonly work: Work;
  readonly definitions: Definitions;
  findValue(frame: Frame, name: Token): Term | undefined;
  findType(name: Token): HlslType | undefined;

  callFunction(frame: Frame, name: Token, args: readonly Term[], hasIntrinsic: boolean): Term | undefined;

  /** The one variable that a `static` declaration inside a function stands for. */
  staticFor(name: Token, make: () => Shared): Shared;
}

/** The context of one function's body, or of one definition at file scope. */
export class Frame extends Context {
  declare readonly builder: FlowBuilder;
  readonly isFormula = false;
  scope = new Scope();
  /** FXC lets the counter of a `for` outlive it. Here it does so where the name would otherwise be unknown. */
  readonly pastCounters = new Scope();
  result: HlslType = NOTHING;
  /** Where each jump goes from here. */
  exits: { readonly break?: Label; readonly continue?: Label; readonly return?: (value?: Value) => void } = {};
  returnCount = 0;
  private readonly owner: Owner;

  /** `order` is its place among the file's definitions. */
  constructor(
    readonly file: FileScope,
    readonly unit: Unit,
    name: Token,
    readonly order: number,
  ) {
    super(unit.builder, file.work, name);
    this.owner = { kind: 'function', name: name.text, site: { position: () => name.position } };
    this.locate(name);
  }

  get isUnrolling(): boolean {
    return this.unit.known.size > 0;
  }

  get isSizingUp(): boolean {
    return this.unit.isSizingUp;
  }

  override locate(token: Token): void {
    super.locate(token);
    this.builder.origins = [{ owner: this.owner, site: { position: () => token.position } }];
  }

  findValue(name: Token): Term | undefined {
    const meaning = this.scope.find(name.text);
    const term = meaning ? undefined : this.file.findValue(this, name);
    const found = meaning ?? (term ? { term } : this.pastCounters.find(name.text));
    return found && 'term' in found ? found.term : undefined;
  }

  findType(name: Token): HlslType | undefined {
    const meaning = this.scope.find(name.text);
    return meaning && 'type' in meaning ? meaning.type : this.file.findType(name);
  }

  knowsFunction(name: string): boolean {
    return this.file.definitions.functionNames.has(name);
  }

  callFunction(name: Token, args: readonly Term[], hasIntrinsic: boolean): Term | undefined {
    return this.file.callFunction(this, name, args, hasIntrinsic);
  }

  knownNames(): string[] {
    return [...this.scope.names(), ...this.file.definitions.names];
  }

  explainMissing(name: string): void {
    const faults = this.file.definitions.mentions.get(name);
    if (faults) throw new ShaderError(...faults);
  }

  spill(array: Value): LocalVariable {
    return this.unit.spill(array);
  }

  noteComparison({ declared }: TextureTerm): void {
    this.unit.facts.compared.add(declared);
  }

  discardIf(test: Value | undefined): void {
    const { builder } = this;
    this.unit.facts.discards = true;
    const discard = (): void => builder.jump('discard');
    if (test) builder.when(test, discard);
    else discard();
  }

  counted(emit: () => Value): Value {
    return emit();
  }

  /** While checking, a stand-in takes the place of what a caller will supply. */
  reach(shared: Shared): Term {
    const { unit } = this;
    unit.facts.shared.add(shared);
    if (!unit.shared.has(shared)) unit.shared.set(shared, this.standIn(shared.name, shared.type, shared.isWritable));
    const term = unit.shared.get(shared)!;
    if (shared.isPrecise) unit.markPrecise(term);
    return term;
  }

  standIn(name: Token, type: HlslType, isWritable: boolean): Term {
    if (isData(type)) return this.unit.variable(name, type, undefined, isWritable);
    return resourceTerm(type, name);
  }

  inScope<T>(lower: (scope: Scope) => T): T {
    const outer = this.scope;
    try {
      return lower((this.scope = new Scope(outer)));
    } finally {
      this.scope = outer;
    }
  }

  withExits(exits: Frame['exits'], lower: () => void): void {
    const outer = this.exits;
    this.exits = { ...outer, ...exits };
    try {
      lower();
    } finally {
      this.exits = outer;
    }
  }
}

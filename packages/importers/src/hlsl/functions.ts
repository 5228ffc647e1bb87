/**
 * A function is checked by lowering it once. A plain one becomes a function of the IR. One that writes to its arguments,
 * takes a texture, discards, shares variables with its callers or has anything `precise` is lowered again, in place, for
 * each call. Checking leaves such calls out, so a plain function that makes one is lowered a second time, with them.
 */

import {
  completeBody,
  filled,
  ShaderError,
  VOID,
  type Block,
  type Diagnostic,
  type Parameter,
  type Signature,
  type Value,
} from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { NO_TERM, termOf, type Term } from './context.js';
import { lowerInitialiser, retyped } from './declarations.js';
import type { Definitions } from './definitions.js';
import { fail, recoverable } from './faults.js';
import { Frame, type FileScope } from './frame.js';
import { MAX_CALL_DEPTH } from './limits.js';
import { Memo } from './memo.js';
import { chooseOverload, mergeDeclarations, overloadOf, type FormalParameter, type Overload } from './overloads.js';
import { canFinish } from './reachability.js';
import { lowerStatements } from './statements.js';
import type { BlockSyntax } from './syntax.js';
import { isData, type DataType } from './types.js';
import { Unit, type Facts } from './unit.js';
import { convert, operandOf } from './values/conversions.js';
import { assign } from './values/references.js';

export interface Checked {
  readonly facts: Facts;
  readonly syntax: BlockSyntax | undefined;
  /** Only a plain function has a signature. */
  readonly signature: Signature | undefined;
}

interface Family {
  readonly overloads: readonly Overload[];
  /** The errors of the overloads whose signatures cannot be imported. Those overloads are not in the list. */
  readonly faults: readonly Diagnostic[];
}

export class Functions {
  readonly bodies = new Map<Signature, Block>();
  private readonly families = new Memo<string, Family>();
  private readonly checks = new Memo<Overload, Checked>();

  constructor(
    private readonly file: FileScope,
    private readonly definitions: Definitions,
  ) {}

  familyOf(name: Token): Family {
    const unparsed = this.definitions.faultyFunctions.get(name.text);
    if (unparsed) throw new ShaderError(...unparsed);
    return this.families.get(name.text, name, () => {
      const faults: Diagnostic[] = [];
      const declarations = (this.definitions.functions.get(name.text) ?? []).flatMap((definition) => {
        try {
          return overloadOf(new Frame(this.file, new Unit(true), definition.head.token, definition.order), definition);
        } catch (error) {
          faults.push(...recoverable(error));
          return [];
        }
      });
      return { overloads: mergeDeclarations(declarations), faults };
    });
  }

  check(overload: Overload, use: Token): Checked {
    return this.checks.get(overload, use, () => {
      const unit = new Unit(true);
      const { body } = overload.definition;
      if (!body)
        fail('unknown-name', `\`${use.text}\` is declared, but has no body.`, use, 'Include the file that defines it.');
      const syntax = unit.attempt(() => this.definitions.parseBody(body));
      return { facts: unit.facts, syntax, signature: syntax && this.lowerAlone(unit, overload, syntax) };
    });
  }

  private lowerAlone(unit: Unit, overload: Overload, syntax: BlockSyntax): Signature | undefined {
    const { name, result, definition } = overload;
    const { builder, facts } = unit;
    const frame = this.frameFor(unit, overload);
    const parameters: Parameter[] = [];
    const terms = overload.parameters.map((formal) => {
      const { type, direction, fallback } = formal;
      if (fallback) builder.nested(() => unit.attempt(() => this.defaultOf(unit, overload, formal)));
      if (!isData(type) || direction !== 'in') return frame.standIn(formal.name, type, true);
      parameters.push({ op: 'parameter', name: formal.name.text, type: type.ir });
      return unit.variable(formal.name, type, parameters.at(-1), !formal.isConst);
    });
    const value = unit.withTables(() => this.lowerBody(unit, overload, syntax, terms));
    if (isData(result) && canFinish(syntax.statements)) {
      const message = `\`${name.text}\` can end without returning a value.`;
      facts.faults.add([
        { code: 'missing-return', message, position: definition.body!.at(-1)!.position, fix: 'Add a `return`.' },
      ]);
    }
    facts.changesUniform ||= unit.assigns(builder.instructions, ({ isUniform }) => isUniform);
    const isPlain =
      parameters.length === terms.length && facts.shared.size === 0 && !facts.discards && !facts.hasPrecise;
    if (!isPlain || facts.faults.all.length > 0) return undefined;
    if (unit.isIncomplete) {
      const complete = new Unit(false);
      const signature = this.lowerAlone(complete, overload, syntax);
      facts.faults.add(complete.facts.faults.all);
      return signature;
    }
    if (value) builder.jump('return', value);
    const signature = { name: name.text, parameters, result: value?.type ?? VOID };
    this.bodies.set(signature, completeBody(builder.instructions));
    return signature;
  }

  private frameFor(unit: Unit, { name, definition }: Overload): Frame {
    return new Frame(this.file, unit, name, definition.order);
  }

  /** A default value sees file scope, but neither the caller nor the other parameters. */
  defaultOf(unit: Unit, overload: Overload, { fallback, type }: FormalParameter): Value {
    return lowerInitialiser(this.frameFor(unit, overload), fallback!, type as DataType);
  }

  /** `terms` are what its parameters stand for. */
  lowerBody(unit: Unit, overload: Overload, syntax: BlockSyntax, terms: readonly Term[]): Value | undefined {
    const { result, parameters, definition } = overload;
    const frame = this.frameFor(unit, overload);
    parameters.forEach(({ name }, index) => unit.attempt(() => frame.scope.declare(name, { term: terms[index]! })));
    terms.forEach((term, index) => parameters[index]!.isPrecise && unit.markPrecise(term));
    frame.result = result;
    const value = unit.builder.routine(isData(result) ? result.ir : VOID, (leave) =>
      frame.withExits({ return: leave }, () => frame.inScope(() => lowerStatements(frame, syntax.statements))),
    );
    if (value && isData(result) && definition.head.modifiers.includes('precise'))
      unit.markPrecise(unit.variable(overload.name, result, value, false));
    return value;
  }

  call(caller: Frame, name: Token, args: readonly Term[], hasIntrinsic: boolean): Term | undefined {
    const overload = this.resolve(caller, name, args, hasIntrinsic);
    if (!overload) return undefined;
    const { unit, builder } = caller;
    const checked = this.file.work.descend(name, () => this.check(overload, name));
    includeCall(caller, overload, checked.facts, args);
    const { parameters } = overload;
    const inputs = parameters.map((formal, index) => this.inputFor(caller, overload, formal, args[index]));
    caller.locate(name);
    if (checked.signature && !unit.facts.hasPrecise)
      return resultOf(overload, builder.call(checked.signature, inputs as Value[]));

    const terms = parameters.map(({ name, type, isConst }, index) =>
      isData(type)
        ? unit.variable(name, type, inputs[index] ?? filled(type.ir, 0), !isConst)
        : retyped(args[index]!, type),
    );
    const value = unit.isChecking ? leaveOut(unit, overload) : this.lowerBody(unit, overload, checked.syntax!, terms);
    caller.locate(name);
    parameters.forEach(({ direction }, index) => {
      if (direction !== 'in') assign(caller, args[index]!, operandOf(caller, terms[index]!));
    });
    return resultOf(overload, value);
  }

  private resolve(caller: Frame, name: Token, args: readonly Term[], hasIntrinsic: boolean): Overload | undefined {
    const { overloads, faults } = this.familyOf(name);
    if (overloads.length === 0 && faults.length > 0 && !hasIntrinsic) throw new ShaderError(...faults);
    // A call cannot resolve to an overload that is declared later, but it can to one that is only defined later.
    const earlier = overloads.filter(({ knownFrom }) => knownFrom <= caller.order);
    // An overload that extends an intrinsic often calls that intrinsic.
    const others = earlier.filter(({ definition }) => definition.order !== caller.order);
    const candidates = hasIntrinsic ? others : earlier.length > 0 ? earlier : overloads;
    return candidates.length === 0 ? undefined : chooseOverload(name, candidates, args, hasIntrinsic);
  }

  private inputFor(
    caller: Frame,
    overload: Overload,
    formal: FormalParameter,
    given: Term | undefined,
  ): Value | undefined {
    if (!isData(formal.type) || formal.direction === 'out') return undefined;
    return given
      ? convert(caller, operandOf(caller, given), formal.type)
      : this.defaultOf(caller.unit, overload, formal);
  }
}

/** Gives a value that stands in for the result of a call. */
function leaveOut(unit: Unit, { name, result }: Overload): Value | undefined {
  unit.isIncomplete = true;
  return isData(result) ? unit.variable(name, result, undefined, false).read() : undefined;
}

const resultOf = ({ result }: Overload, value: Value | undefined): Term =>
  isData(result) ? termOf({ type: result, value: value! }) : NO_TERM;

function includeCall(caller: Frame, { parameters }: Overload, callee: Facts, args: readonly Term[]): void {
  const { facts } = caller.unit;
  facts.include(callee);
  args.forEach((arg, index) => 'declared' in arg && facts.includeReads(callee, parameters[index]!.name, arg.declared));
  facts.callDepth = Math.max(facts.callDepth, callee.callDepth + 1);
  if (facts.callDepth > MAX_CALL_DEPTH)
    caller.fail('too-deep', `Calls nest more than ${MAX_CALL_DEPTH} deep here.`, 'Use fewer levels of functions.');
}

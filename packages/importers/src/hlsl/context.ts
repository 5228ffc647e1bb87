/** Types are checked while IR is emitted. The context is what that needs to know about the function or formula. */

import {
  filled,
  scalarOf,
  type AtomicOperation,
  type Builder,
  type BuiltinName,
  type LocalVariable,
  type StorageTexture,
  type Value,
  type DiagnosticCode,
} from '@mordant/ir';
import { closest } from 'fastest-levenshtein';
import type { BufferArgument, TextureArgument } from '../library/front-end.js';
import type { Token } from '../text/tokens.js';
import { fail, type Work } from './faults.js';
import type { NamedType } from './syntax.js';
import { builtinType } from './type-names.js';
import {
  NOTHING,
  SAMPLER,
  type BufferType,
  type DataType,
  type Element,
  type HandleArray,
  type HlslType,
  type ImageType,
  type TextureType,
} from './types.js';

export interface Operand<T extends DataType = DataType> {
  readonly type: T;
  readonly value: Value;
}

/** An lvalue: data that has been named but not yet read. */
export interface Reference {
  readonly kind: 'data';
  readonly type: DataType;
  read(): Value;
  /** Absent where it cannot be assigned to. */
  readonly write?: ((value: Value) => void) | undefined;
  /** Present where the IR can reach it with one load. */
  readonly address?: { readonly variable: LocalVariable; readonly path: readonly Value[] };
  /** In a buffer: a field, an item or a component, which is reached without the rest. */
  readonly part?: (type: DataType, index: Value) => Reference;
  readonly atomic?: ((operation: AtomicOperation, values: readonly Value[]) => Value) | undefined;
}

export interface TextureTerm {
  readonly kind: 'texture';
  readonly type: TextureType;
  /** The name in the declaration of the parameter or uniform. */
  readonly declared: Token;
  /** Absent while a function is only being checked. */
  readonly bound?: TextureArgument | undefined;
  /** For the element of an array at a computed index: that index, and what each element is bound to. */
  readonly choice?: { readonly index: Value; readonly among: readonly TextureArgument[] } | undefined;
}

/** These are bound as a texture is. */
interface ResourceTerm<Type extends HlslType, Bound> {
  readonly kind: Type['kind'];
  readonly type: Type;
  readonly declared: Token;
  readonly bound?: Bound | undefined;
}

export type BufferTerm = ResourceTerm<BufferType, BufferArgument>;
export type ImageTerm = ResourceTerm<ImageType, StorageTexture>;
export type HandlesTerm = ResourceTerm<HandleArray, readonly TextureArgument[]>;

export interface SamplerTerm {
  readonly kind: 'sampler';
  readonly type: typeof SAMPLER;
  /** The name of a sampler that is declared at file scope, and does not belong to a texture. */
  readonly name?: Token;
}

export const SAMPLER_TERM: SamplerTerm = { kind: 'sampler', type: SAMPLER };
export const NO_TERM = { kind: 'void', type: NOTHING } as const;

/** What an expression stands for. */
export type Term = Reference | TextureTerm | BufferTerm | ImageTerm | HandlesTerm | SamplerTerm | typeof NO_TERM;

/** The term for a parameter or a uniform that holds no data. */
export function resourceTerm(type: Exclude<HlslType, DataType>, declared: Token, bound?: unknown): Term {
  return type.kind === 'sampler' || type.kind === 'void'
    ? SAMPLER_TERM
    : ({ kind: type.kind, type, declared, bound } as Term);
}

export const termOf = ({ type, value }: Operand): Reference => ({ kind: 'data', type, read: () => value });

/** Searching for a spelling suggestion counts against the work limit too. */
const NAMES_PER_STEP = 20;
const LONGEST_HINT = 100;

export abstract class Context {
  /** A formula has no assignments, truncates no vector, and divides as floats. */
  abstract readonly isFormula: boolean;
  /** Whether a loop is being unrolled, which makes its counter a constant. */
  abstract readonly isUnrolling: boolean;
  /** Whether a loop is being lowered as a trial, to see if it unrolls. Its counter may still become a constant. */
  abstract readonly isSizingUp: boolean;

  constructor(
    readonly builder: Builder,
    readonly work: Work,
    /** The token that is being lowered, at which an error is reported. */
    public token: Token,
  ) {}

  abstract findValue(name: Token): Term | undefined;
  abstract findType(name: Token): HlslType | undefined;
  abstract knowsFunction(name: string): boolean;
  /** Undefined if the source has no function of that name, or `hasIntrinsic` and none that suits the arguments. */
  abstract callFunction(name: Token, args: readonly Term[], hasIntrinsic: boolean): Term | undefined;
  /** The names to suggest for a misspelt one. */
  abstract knownNames(): string[];
  /** Throws the errors of a definition that could not be parsed, if the name appears in one. */
  abstract explainMissing(name: string): void;
  /** Spills an array to a variable, which a computed index needs. */
  abstract spill(array: Value): LocalVariable;
  abstract noteComparison(texture: TextureTerm): void;
  abstract discardIf(test: Value): void;
  /** Emits a sample or a derivative, which reports tell apart. */
  abstract counted(emit: () => Value): Value;

  locate(token: Token): void {
    this.token = token;
  }

  fail(code: DiagnosticCode, message: string, fix: string): never {
    return fail(code, message, this.token, fix);
  }

  failUnknown(kind: string, name: Token, others: readonly string[] = []): never {
    this.explainMissing(name.text);
    const names = [...this.knownNames(), ...others];
    this.work.spend(names.length / NAMES_PER_STEP, name);
    const near = names.filter(({ length }) => length < LONGEST_HINT && Math.abs(length - name.text.length) < 3);
    const hint = near.length > 0 ? ` The nearest name is \`${closest(name.text, near)}\`.` : '';
    const fix = this.isFormula ? 'Interpolate values with `${…}`.' : 'Declare it, or include the file that does.';
    return fail('unknown-name', `There is no ${kind} \`${name.text}\`.`, name, fix + hint);
  }

  /** Undefined if the name is not that of a type. */
  typeNamed(syntax: NamedType): HlslType | undefined {
    return (
      this.findType(syntax.token) ?? builtinType(syntax, (token) => this.resolve({ kind: 'named', token, args: [] }))
    );
  }

  resolve(syntax: NamedType): HlslType {
    return this.typeNamed(syntax) ?? this.failUnknown('type', syntax.token, ['float', 'float2', 'float3', 'float4']);
  }

  /** A literal takes the type of the last operand that is not a test. */
  apply(name: BuiltinName, ...operands: (Value | number)[]): Value {
    const like = operands.findLast((operand) => typeof operand !== 'number' && scalarOf(operand.type) !== 'bool');
    const values = operands.map((operand) =>
      typeof operand === 'number' ? filled((like as Value).type, operand) : operand,
    );
    return this.builder.apply(name, ...values);
  }

  inPrecisionOf<T>(element: Element, emit: () => T): T {
    const { builder } = this;
    const outer = builder.relaxed;
    builder.relaxed ||= element === 'half';
    try {
      return emit();
    } finally {
      builder.relaxed = outer;
    }
  }
}

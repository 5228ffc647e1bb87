/** What a language gives a `Library`. */

import type { importHooks } from '@mordant/dsl';
import type {
  Block,
  Diagnostic,
  FlowBuilder,
  LocalVariable,
  Sampler,
  Scalar,
  Signature,
  SourcePosition,
  StorageTexture,
  Texture,
  Type,
  Value,
} from '@mordant/ir';

export interface TextureShape extends Pick<Texture, 'dimension' | 'depth' | 'scalar'> {
  readonly kind: 'texture';
}

/** A declaration states only the kind of a buffer or image. The source has the rest. */
export interface BufferShape {
  readonly kind: 'buffer';
  readonly element?: Type;
}

export interface ImageShape extends Pick<StorageTexture, 'dimension'> {
  readonly kind: 'image';
  readonly scalar?: Scalar;
}

export type ResourceShape = TextureShape | BufferShape | ImageShape;

export const isResource = (type: Type | ResourceShape): type is ResourceShape =>
  type.kind === 'texture' || type.kind === 'buffer' || type.kind === 'image';

export type BufferArgument = Extract<ReturnType<typeof importHooks.storageOf>, { layout: unknown }>;

export type Resource = TextureArgument | BufferArgument | StorageTexture;

export interface TextureArgument {
  readonly texture: Texture;
  readonly sampler: Sampler;
  /** For a depth texture: the one that does not compare. */
  readonly rawSampler?: Sampler;
}

/** A parameter that the source declares, or a uniform outside the function that it reads. */
export interface ForeignParameter {
  readonly name: string;
  readonly type: Type | ResourceShape;
  readonly direction: 'in' | 'out' | 'inout';
  /** The source has a default for it. */
  readonly isOptional: boolean;
}

/** A value for an `in` parameter, and a local for one that is written. Undefined asks for the default. */
export type Argument = Value | LocalVariable | Resource | undefined;

export interface ForeignFunction {
  readonly name: string;
  readonly position: SourcePosition;
  readonly parameters: readonly ForeignParameter[];
  readonly result: Type;
  /** Whether it uses a mutable global, which is reset in each call from the DSL. */
  readonly hasState: boolean;
  /** Emits the body in place, with one argument for each parameter. The result is undefined for `VOID`. */
  emit(builder: FlowBuilder, args: readonly Argument[]): Value | undefined;
  /** The body of a function that `emit` has called, or that such a one calls. */
  bodyOf(callee: Signature): Block;
}

/** A function that cannot be imported. */
export interface FaultyOverload {
  readonly faults: readonly Diagnostic[];
  /** Those of its heading that are no resources, unless the heading is at fault too. */
  parameters(): readonly Pick<ForeignParameter, 'name' | 'type'>[] | undefined;
}

/** The functions of one name. There is at least one. */
export interface Overloads {
  readonly overloads: readonly ForeignFunction[];
  readonly faulty: readonly FaultyOverload[];
}

/** Overloads that call one faulty function share its errors, which are listed once. */
export function faultsOf(faulty: readonly FaultyOverload[]): Diagnostic[] {
  const keyOf = ({ message, position }: Diagnostic): string => JSON.stringify([message, position]);
  return [...new Map(faulty.flatMap(({ faults }) => faults.map((fault) => [keyOf(fault), fault] as const))).values()];
}

export interface FrontEnd {
  /** The names of the functions that the source defines, in its order. */
  readonly names: readonly string[];
  /** Checks the functions of that name, and what they use. */
  overloadsOf(name: string): Overloads;
}

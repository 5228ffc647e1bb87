/** What a language gives a `Library`. */

import type {
  Block,
  FlowBuilder,
  LocalVariable,
  Sampler,
  Signature,
  SourcePosition,
  Texture,
  Type,
  Value,
} from '@mordant/ir';

export interface TextureShape extends Pick<Texture, 'dimension' | 'depth'> {
  readonly kind: 'texture';
}

export interface TextureArgument {
  readonly texture: Texture;
  readonly sampler: Sampler;
}

/** A parameter that the source declares, or a uniform outside the function that it reads. */
export interface ForeignParameter {
  readonly name: string;
  readonly type: Type | TextureShape;
  readonly direction: 'in' | 'out' | 'inout';
  /** The source has a default for it. */
  readonly isOptional: boolean;
}

/** A value for an `in` parameter, and a local for one that is written. Undefined asks for the default. */
export type Argument = Value | LocalVariable | TextureArgument | undefined;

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

export interface FrontEnd {
  /** The names of the functions that the source defines, in its order. */
  readonly names: readonly string[];
  /** Checks the functions of that name, and what they use. It throws a `ShaderError` with all their faults. */
  overloadsOf(name: string): readonly ForeignFunction[];
}

/** Records a vertex and a fragment callback, and wires their inputs and outputs. Every kind of shader is built on it. */

import type { RenderState } from '@mordant/format';
import {
  BOOL,
  F32,
  scalarOf,
  ShaderError,
  U32,
  VEC4,
  type BuiltinVariable,
  type Drawn,
  type Module,
  type Owner,
  type RecordRequest,
  type StageVariable,
  type Type,
  type Value,
} from '@mordant/ir';
import { narrowAccess } from '../compute/narrow-access.js';
import { checkKeys } from '../declarations.js';
import { blaming, describe, diagnose, fail } from '../errors.js';
import { recordModule } from '../recording/module.js';
import { toType, toValue } from '../recording/operands.js';
import type { Recorder } from '../recording/recorder.js';
import { place, termOf } from '../recording/term.js';
import { expose } from '../values/objects.js';
import { typeOfSchema, type Schema, type ValuesOf } from '../values/schema.js';
import type {
  Bool,
  Formula,
  NumericScalar,
  Operand,
  ShapeOf,
  Typed,
  U32 as U32Value,
  ValueOf,
  Vec4,
  VectorShape,
} from '../values/types.js';

/** The types of a vertex's attributes, by name. */
export type Attributes = { readonly [name: string]: Schema<VectorShape<NumericScalar>> };

/** What the `vertex` of a program or an engine receives. */
export interface VertexInputs<A extends Attributes> {
  /** Their locations follow the order of their declaration. */
  readonly attributes: ValuesOf<A>;
  readonly vertexIndex: U32Value;
  readonly instanceIndex: U32Value;
}

/** A varying that `flat` has marked. */
export class Flat<V> {
  constructor(readonly value: V) {}
}

/** A varying that is not interpolated. Targets differ on which vertex it comes from, so give all three the same. */
export const flat = <V extends Operand<NumericScalar>>(value: V): Flat<V> => new Flat(value);

/** What a vertex stage hands to the fragment stage, by name. Integers are always flat. */
export type Varyings = { readonly [name: string]: Operand<NumericScalar> | Flat<Operand<NumericScalar>> };

/** The varyings, as the fragment stage reads them. */
export type Interpolated<V> = {
  readonly [Name in keyof V]: ValueOf<ShapeOf<V[Name] extends Flat<infer Inner> ? Inner : V[Name]>>;
};

/** What a program's `vertex` returns. */
export interface VertexOutputs<V extends Varyings> {
  /** In clip space, with Y up and depth from 0 to 1. */
  readonly position: Formula<Vec4>;
  readonly varyings?: V;
}

/** What a program's `fragment` receives, besides `params`. */
export interface FragmentInputs<V> {
  readonly varyings: Interpolated<V>;
  /** The pixel's centre counted from the top left, its depth, and 1 / w. */
  readonly fragCoord: Vec4;
  readonly frontFacing: Bool;
}

export type Color = Formula<Typed<VectorShape<NumericScalar, 4>>>;

/** One colour, or any number of colour targets and perhaps a depth. `{}` draws the rasteriser's depth alone. */
export type FragmentOutputs = Color | { readonly colors?: readonly Color[]; readonly depth?: Operand<'f32', 1> };

export interface Stages<A extends Attributes, V extends Varyings> {
  readonly owner: Owner;
  readonly attributes: readonly StageVariable[];
  readonly invariant: boolean;
  vertex(inputs: VertexInputs<A>, recorder: Recorder): VertexOutputs<V>;
  fragment(inputs: FragmentInputs<V>, recorder: Recorder): FragmentOutputs;
}

export const builtinVariable = (space: StageVariable['space'], slot: BuiltinVariable, type: Type): StageVariable => ({
  space,
  name: slot,
  type,
  slot,
});

export function checkStageType(subject: string, type: Type): Type {
  if (type.kind === 'vector' && type.scalar !== 'bool') return type;
  return fail(
    'type-mismatch',
    `${subject} must be a scalar or vector of numbers, but is ${type.name}.`,
    'Pass a matrix as its columns, a struct as its fields, and a bool as `u32`.',
  );
}

export function declareAttributes(attributes: Attributes = {}): StageVariable[] {
  return Object.entries(attributes).map(([name, schema], slot) => {
    const subject = `Attribute \`${name}\``;
    return { space: 'input', name, type: checkStageType(subject, typeOfSchema(schema, subject)), slot };
  });
}

export function recordStages<A extends Attributes, V extends Varyings>(
  stages: Stages<A, V>,
  request: RecordRequest,
): Drawn<Module> {
  const { owner } = stages;
  try {
    let varyings: StageVariable[] = [];
    const vertex = recordModule('vertex', owner, request, (recorder) => {
      const inputs = {
        attributes: readInputs<ValuesOf<A>>(recorder, stages.attributes),
        vertexIndex: readInput<U32Value>(recorder, builtinVariable('input', 'vertexIndex', U32)),
        instanceIndex: readInput<U32Value>(recorder, builtinVariable('input', 'instanceIndex', U32)),
      };
      const outputs = recorder.runAs(owner, () => stages.vertex(inputs, recorder));
      varyings = blaming(owner.site, () => storeVertexOutputs(recorder, outputs, stages.invariant));
    });
    const fragment = recordModule('fragment', owner, request, (recorder) => {
      const inputs = {
        varyings: readInputs<Interpolated<V>>(
          recorder,
          varyings.map((varying) => ({ ...varying, space: 'input' })),
        ),
        fragCoord: readInput<Vec4>(recorder, builtinVariable('input', 'fragCoord', VEC4)),
        frontFacing: readInput<Bool>(recorder, builtinVariable('input', 'frontFacing', BOOL)),
      };
      const outputs = recorder.runAs(owner, () => stages.fragment(inputs, recorder));
      blaming(owner.site, () => storeFragmentOutputs(recorder, outputs, request.pass.state));
    });
    return { vertex: narrowAccess(vertex), fragment: narrowAccess(fragment) };
  } catch (thrown) {
    throw new ShaderError(...diagnose(thrown));
  }
}

export const readInput = <T>(recorder: Recorder, variable: StageVariable): T => expose(place(variable, recorder.scope));

export function readInputs<T>(recorder: Recorder, variables: readonly StageVariable[]): T {
  return Object.freeze(
    Object.fromEntries(variables.map((variable) => [variable.name, readInput(recorder, variable)])),
  ) as T;
}

function storeVertexOutputs(recorder: Recorder, outputs: VertexOutputs<Varyings>, invariant: boolean): StageVariable[] {
  if (termOf(outputs)) fail('bad-output', '`vertex` returned a bare value.', 'Return `{ position, varyings }`.');
  checkKeys('The result of `vertex`', outputs, ['position', 'varyings'], ['position']);
  const varyings = storeVaryings(recorder, outputs.varyings ?? {});
  recorder.store(
    { ...builtinVariable('output', 'position', VEC4), invariant },
    toType(outputs.position, VEC4, '`position`'),
  );
  return varyings;
}

export function storeVaryings(recorder: Recorder, varyings: Varyings): StageVariable[] {
  return Object.entries(varyings).map(([name, given], slot): StageVariable => {
    const value = toValue(given instanceof Flat ? given.value : given);
    const type = checkStageType(`Varying \`${name}\``, value.type);
    const varying = {
      space: 'output',
      name,
      type,
      slot,
      flat: given instanceof Flat || scalarOf(type) !== 'f32',
    } as const;
    recorder.store(varying, value);
    return varying;
  });
}

/** What a `fragment` has returned, once it is checked. */
export function checkFragmentOutputs(
  outputs: FragmentOutputs,
  state: RenderState,
): { colors: Value[]; depth: Operand<'f32', 1> | undefined } {
  if (typeof outputs !== 'object' || Array.isArray(outputs)) {
    fail(
      'bad-output',
      `\`fragment\` returned ${describe(outputs)}.`,
      'Return a `vec4`, or `{ colors, depth }`, or `{}` to draw only depth.',
    );
  }
  const named = termOf(outputs) ? { colors: [outputs as Color] } : (outputs as Exclude<FragmentOutputs, Color>);
  checkKeys('The result of `fragment`', named, ['colors', 'depth']);
  const { colors = [], depth } = named;
  const values = colors.map((color) => checkColor(toValue(color)));
  checkState(
    state,
    values.map(({ type }) => type === VEC4),
  );
  return { colors: values, depth };
}

function storeFragmentOutputs(recorder: Recorder, outputs: FragmentOutputs, state: RenderState): void {
  const { colors, depth } = checkFragmentOutputs(outputs, state);
  colors.forEach((value, slot) => {
    recorder.store(
      { space: 'output', name: colors.length === 1 ? 'fragColor' : `fragColor${slot}`, type: value.type, slot },
      value,
    );
  });
  if (depth !== undefined) recorder.store(builtinVariable('output', 'fragDepth', F32), toType(depth, F32, '`depth`'));
}

function checkColor(color: Value): Value {
  const { type } = color;
  if (type.kind === 'vector' && type.size === 4 && type.scalar !== 'bool') return color;
  return fail(
    'bad-output',
    `A colour must have four components, but \`fragment\` returned ${type.name}.`,
    'Add the rest, as in `vec4(color, 1)`.',
  );
}

/** WebGPU refuses these pipelines, and the other targets ignore the state. */
function checkState({ blend, alphaToCoverage }: RenderState, areFloat: readonly boolean[]): void {
  if (blend && areFloat.includes(false))
    fail('bad-output', 'An integer colour cannot be blended.', 'Return floats, or remove `blend`.');
  if (alphaToCoverage && !areFloat[0]) {
    fail(
      'bad-output',
      "`alphaToCoverage` reads the first colour's alpha, but `fragment` returns no float colour.",
      "Return one, with `colorWrite: ''` if it should not be drawn.",
    );
  }
}

/** Runs shader code on plain numbers, for tests. It uses the CPU evaluator, in 32-bit floats. */

import { fromComponents, Quad, Resources, toComponents, type Bindings } from '@mordant/evaluator';
import {
  BOOL,
  componentCount,
  constant,
  F32,
  filled,
  interfaceOf,
  MAIN_PASS,
  packingProgramOf,
  structType,
  vectorType,
  type Constant,
  type Owner,
  type Type,
  type Value,
} from '@mordant/ir';
import { runPackingProgram, toCells } from '@mordant/runtime';
import { checkKeys } from './declarations.js';
import { SIGNATURE, type ShaderFn } from './fn.js';
import type { Effect } from './material/effect.js';
import { mutableVertex, surfaceValues, VEC3, type Geometry } from './material/surface.js';
import { recordModule } from './recording/module.js';
import { toValue } from './recording/operands.js';
import { builder } from './recording/recorder.js';
import { layOutParameters } from './shaders/parameter-block.js';
import { DEFAULT_TIER } from './shaders/program.js';
import { wrap } from './values/objects.js';
import type { Schema, Schemas, ShapeIn } from './values/schema.js';
import type {
  ArrayShape,
  MatrixShape,
  Operand,
  Scalar,
  ShapeOf,
  StructShape,
  Typed,
  VectorShape,
} from './values/types.js';
import { mutableRecord } from './variable.js';

type PlainScalar<S> = S extends 'bool' ? boolean : number;

/** A shape in JavaScript's terms. A matrix is one flat array, column by column. */
export type Plain<D> =
  D extends VectorShape<infer S, 1>
    ? PlainScalar<S>
    : D extends VectorShape<infer S extends Scalar>
      ? PlainScalar<S>[]
      : D extends MatrixShape
        ? number[]
        : D extends ArrayShape<infer Element>
          ? Plain<Element>[]
          : D extends StructShape<infer Fields>
            ? { -readonly [Name in keyof Fields]: Plain<Fields[Name]> }
            : never;

const OWNER: Owner = { kind: 'shader', name: 'evaluate' };

function run(record: () => Value, bindings: Bindings): unknown {
  const module = recordModule('fragment', OWNER, { allSites: false, guarded: false }, (recorder) => {
    const value = recorder.runAs(OWNER, record);
    recorder.store({ space: 'output', name: 'result', type: value.type, slot: 0 }, value);
  });
  const quad = new Quad(module, new Resources(bindings, interfaceOf(module)));
  quad.run();
  const [output] = quad.outputs;
  if (!output || quad.discarded) return undefined;
  const {
    register,
    variable: { type },
  } = output;
  return fromComponents(type, [...quad.registers.subarray(register, register + componentCount(type))]);
}

const given = <T>(type: Type, value: unknown, path: string): T => wrap(constant(type, toComponents(type, value, path)));

/** Calls a `fn` on plain values, or computes whatever a callback returns. The result is undefined if it discards. */
export function evaluate<Params extends Schemas, Returns extends Schema>(
  shaderFn: ShaderFn<Params, Returns>,
  args: { readonly [Name in keyof Params]: Plain<ShapeIn<Params[Name]>> },
  bindings?: Bindings,
): Plain<ShapeIn<Returns>>;
export function evaluate<Result extends Typed | Operand>(
  callback: () => Result,
  bindings?: Bindings,
): Plain<ShapeOf<Result>>;
export function evaluate(candidate: object, ...rest: (object | undefined)[]): unknown {
  const subject = candidate as (args?: unknown) => unknown;
  const signature = (subject as Partial<ShaderFn<Schemas, Schema>>)[SIGNATURE];
  if (!signature) return run(() => toValue(subject()), rest[0] ?? {});
  const [args = {}, bindings = {}] = rest;
  return run(
    () => toValue(subject(given(structType(signature.name, signature.parameters), args, signature.name))),
    bindings,
  );
}

type Numbers = readonly number[];

export interface EffectInputs extends Bindings {
  /** As for `pack`. What is left out takes its default. */
  readonly params?: object;
  /** What is left out is 0. */
  readonly masks?: Readonly<Record<string, number>>;
  /** What is left out takes the default of every base; the effect's own `fields` start as 0. */
  readonly surface?: Readonly<Record<string, unknown>>;
  /** Default: at the origin, facing an eye along +Z, with `uv` (0.5, 0.5). */
  readonly geometry?: { readonly [Name in Exclude<keyof Geometry, 'frontFacing'>]?: Numbers } & {
    readonly frontFacing?: boolean;
  };
  /** The colour that `finish` receives. Default: black. */
  readonly lit?: Numbers;
  readonly tier?: string;
}

export interface EffectResult {
  readonly vertex: Record<'position' | 'normal' | 'tangent' | 'uv', number[]>;
  readonly surface: Record<'albedo' | 'normal' | 'emissive', number[]> &
    Record<'alpha' | 'roughness' | 'metallic' | 'occlusion', number> &
    Record<string, unknown>;
  readonly lit: number[];
}

const VEC4 = vectorType('f32', 4);

const GEOMETRY = {
  position: [VEC3, 0],
  normal: [VEC3, [0, 0, 1]],
  tangent: [VEC4, [1, 0, 0, 1]],
  uv: [vectorType('f32', 2), 0.5],
  view: [VEC3, [0, 0, 1]],
  fragCoord: [VEC4, [0.5, 0.5, 0.5, 1]],
  frontFacing: [BOOL, true],
} satisfies Record<keyof Geometry, [Type, unknown]>;

/** Runs each of an effect's callbacks once, on the same inputs. The result is undefined if it discards. */
export function evaluateEffect(effect: Effect, inputs: EffectInputs = {}): EffectResult | undefined {
  checkKeys('`evaluateEffect`', inputs, [
    'params',
    'masks',
    'surface',
    'geometry',
    'lit',
    'tier',
    'textures',
    'uniforms',
    'half',
  ]);
  const parameters = layOutParameters(effect.parameters);
  const material = runPackingProgram(packingProgramOf(parameters), toCells(effect.parameters, inputs.params));
  const uniforms = { ...inputs.uniforms, [parameters.variable.type.name]: material };
  return run(() => recordEffect(effect, inputs, parameters.read()), { ...inputs, uniforms }) as
    EffectResult | undefined;
}

/** Plain values over defaults, as shader values of the defaults' types. */
function overlay<T>(
  path: string,
  defaults: Readonly<Record<string, readonly [Type, unknown]>>,
  values: object = {},
): T {
  const type = structType(
    path,
    Object.entries(defaults).map(([name, [memberType]]) => ({ name, type: memberType })),
  );
  const fallbacks = Object.fromEntries(Object.entries(defaults).map(([name, [, value]]) => [name, value]));
  return given(type, { ...fallbacks, ...values }, path);
}

function recordEffect({ definition, summary, fields }: Effect, inputs: EffectInputs, params: object): Value {
  const geometry = overlay<Geometry>('geometry', GEOMETRY, inputs.geometry);
  const masks = overlay<Record<string, never>>(
    'masks',
    Object.fromEntries(summary.masks.map((name) => [name, [F32, 0]])),
    inputs.masks,
  );
  const initial = {
    ...Object.fromEntries(fields.map(({ name, type }) => [name, filled(type, 0)])),
    ...surfaceValues({}, geometry),
  };
  const defaults = Object.entries(initial).map(([name, value]) => [
    name,
    [value.type, fromComponents(value.type, (value as Constant).components)],
  ]);
  const fieldValues = Object.entries(overlay<object>('surface', Object.fromEntries(defaults), inputs.surface));

  const vertex = mutableVertex(geometry);
  const surface = mutableRecord<never>(
    'The surface',
    Object.fromEntries(fieldValues.map(([name, value]) => [name, toValue(value)])),
  );
  const lit = mutableRecord<{ color: never }>('`lit`', { color: toValue(given(VEC3, inputs.lit ?? 0, 'lit')) });
  const context = {
    tier: inputs.tier ?? DEFAULT_TIER,
    options: [],
    pass: MAIN_PASS,
    params: params as never,
    masks,
    geometry,
    uv: geometry.uv,
    view: geometry.view,
    surface,
  };
  definition.vertex?.({ ...context, vertex });
  definition.apply?.(context);
  definition.finish?.({ ...context, lit });
  return gather({ vertex: wrap(gather(vertex)), surface: wrap(gather(surface)), lit: lit.color });
}

function gather(record: object): Value {
  const values = Object.entries(record).map(([name, value]) => ({ name, value: toValue(value) }));
  return builder().construct(
    structType(
      'Result',
      values.map(({ name, value }) => ({ name, type: value.type })),
    ),
    values.map(({ value }) => value),
  );
}

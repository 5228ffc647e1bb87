/** Runs one effect on plain numbers, for tests. */

import { fromComponents, type Bindings } from '@mordant/evaluator';
import {
  BOOL,
  F32,
  filled,
  MAIN_PASS,
  structType,
  VEC2,
  VEC3,
  VEC4,
  type Constant,
  type Type,
  type Value,
} from '@mordant/ir';
import { bindParameters } from './bake/on-cpu.js';
import { checkKeys } from './declarations.js';
import type { Effect } from './material/effect.js';
import { mutableVertex, surfaceValues, type Geometry, type Vertex } from './material/surface.js';
import { toValue } from './recording/operands.js';
import { builder } from './recording/recorder.js';
import { given, runOnce } from './recording/run.js';
import { DEFAULT_TIER } from './shaders/plain-shader.js';
import { wrap } from './values/objects.js';
import { mutableRecord } from './variable.js';

type Numbers = readonly number[];

/** The plain values on which `evaluateEffect` runs an effect. */
export interface EffectInputs extends Bindings {
  /** Parameter values, as `pack` takes them. What is left out takes its default. */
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
  readonly simple?: boolean;
  /** Default: 0. */
  readonly time?: number;
  /** Default: one pixel. */
  readonly viewport?: Numbers;
}

/** What an effect left in the vertex, the surface and the lit colour. */
export interface EffectResult {
  readonly vertex: Record<keyof Vertex, number[]>;
  readonly surface: Record<'albedo' | 'normal' | 'emissive', number[]> &
    Record<'alpha' | 'roughness' | 'metallic' | 'occlusion', number> &
    Record<string, unknown>;
  readonly lit: number[];
}

const GEOMETRY = {
  position: [VEC3, 0],
  normal: [VEC3, [0, 0, 1]],
  tangent: [VEC4, [1, 0, 0, 1]],
  uv: [VEC2, 0.5],
  uv2: [VEC2, 0.5],
  color: [VEC4, 1],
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
    'simple',
    'time',
    'viewport',
    'textures',
    'uniforms',
    'half',
  ]);
  const { bindings, readParams } = bindParameters<object>(effect.parameters, inputs);
  return runOnce(() => recordEffect(effect, inputs, readParams()), bindings) as EffectResult | undefined;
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
    simple: inputs.simple ?? false,
    time: () => given<never>(F32, inputs.time ?? 0, 'time'),
    viewport: () => given<never>(VEC2, inputs.viewport ?? 1, 'viewport'),
    instanceColor: undefined,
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
  const values = Object.values(record).map((value) => toValue(value));
  const members = Object.keys(record).map((name, index) => ({ name, type: values[index]!.type }));
  return builder().construct(structType('Result', members), values);
}

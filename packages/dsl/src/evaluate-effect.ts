/** Runs one effect on plain numbers, for tests. */

import { fromComponents, type Bindings } from '@mordant/evaluator';
import {
  BOOL,
  F32,
  MAIN_PASS,
  matrixType,
  structType,
  U32,
  VEC2,
  VEC3,
  VEC4,
  type Constant,
  type Type,
  type Value,
} from '@mordant/ir';
import { bindParameters } from './bake/on-cpu.js';
import { checkKeys } from './declarations.js';
import type { ColorRecord, Effect } from './material/effect.js';
import { placeOnScreen } from './material/engine-calls.js';
import { zeroed } from './material/fields.js';
import { checkSource } from './material/light-sources.js';
import {
  defaultSurface,
  mutableVertex,
  type FrameContext,
  type Geometry,
  type Light,
  type ScreenContext,
  type Vertex,
} from './material/surface.js';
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
  /** Sixteen numbers, column by column. Default: the identity. */
  readonly modelMatrix?: Numbers;
  readonly viewMatrix?: Numbers;
  /** Default: 0. */
  readonly vertexIndex?: number;
  /** The scene behind, the same everywhere. Default: black, at a depth of 1000. */
  readonly sceneColor?: Numbers;
  readonly sceneDepth?: number;
  /** What `direct` receives. Default: white, from +Z. */
  readonly light?: { readonly direction?: Numbers; readonly color?: Numbers };
  /** What `ambient` receives: the same radiance from all around. Default: white. */
  readonly environment?: Numbers;
  /** The base's answer, which `direct` and `ambient` receive. Default: black. */
  readonly response?: Numbers;
}

/** What an effect left in the vertex, its varyings, the surface, the responses to light and the lit colour. */
export interface EffectResult {
  readonly vertex: Record<keyof Vertex, number[]>;
  readonly surface: Record<'albedo' | 'normal' | 'emissive', number[]> &
    Record<'alpha' | 'roughness' | 'metallic' | 'occlusion', number> &
    Record<string, unknown>;
  readonly varyings: Record<string, number | number[]>;
  readonly direct: number[];
  readonly ambient: number[];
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
  objectPosition: [VEC3, 0],
  objectNormal: [VEC3, [0, 0, 1]],
} satisfies Record<keyof Geometry, [Type, unknown]>;

// prettier-ignore
const KEYS = [
  'params', 'masks', 'surface', 'geometry', 'lit', 'tier', 'simple', 'time', 'viewport', 'modelMatrix', 'viewMatrix',
  'vertexIndex', 'sceneColor', 'sceneDepth', 'light', 'environment', 'response', 'textures', 'uniforms', 'half',
];

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Runs each of an effect's callbacks once, on the same inputs. The result is undefined if it discards. */
export function evaluateEffect(effect: Effect, inputs: EffectInputs = {}): EffectResult | undefined {
  checkKeys('`evaluateEffect`', inputs, KEYS);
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

function surfaceOf({ fields, addedFields }: Effect, geometry: Geometry, values: object | undefined): never {
  const initial = { ...zeroed([...fields, ...addedFields]), ...defaultSurface(geometry) };
  const defaults = Object.entries(initial).map(([name, value]) => [
    name,
    [value.type, fromComponents(value.type, (value as Constant).components)],
  ]);
  const fieldValues = Object.entries(overlay<object>('surface', Object.fromEntries(defaults), values));
  return mutableRecord('The surface', Object.fromEntries(fieldValues.map(([name, value]) => [name, toValue(value)])));
}

/** What an engine would give. */
function engineContextOf(inputs: EffectInputs, geometry: Geometry): FrameContext & ScreenContext {
  const matrix = (name: 'modelMatrix' | 'viewMatrix'): never => given(matrixType(4, 4), inputs[name] ?? IDENTITY, name);
  const frame: FrameContext = {
    time: () => given(F32, inputs.time ?? 0, 'time'),
    viewport: () => given(VEC2, inputs.viewport ?? 1, 'viewport'),
    modelMatrix: () => matrix('modelMatrix'),
    viewMatrix: () => matrix('viewMatrix'),
  };
  return {
    ...frame,
    ...placeOnScreen(frame, geometry),
    sceneColor: () => given(VEC3, inputs.sceneColor ?? 0, 'sceneColor'),
    sceneDepth: () => given(F32, inputs.sceneDepth ?? 1000, 'sceneDepth'),
  };
}

function recordEffect(effect: Effect, inputs: EffectInputs, params: object): Value {
  const { definition, summary } = effect;
  const geometry = overlay<Geometry>('geometry', GEOMETRY, inputs.geometry);
  const masks = Object.fromEntries(summary.masks.map((name) => [name, [F32, 0] as const]));
  const context = {
    ...engineContextOf(inputs, geometry),
    tier: inputs.tier ?? DEFAULT_TIER,
    options: [],
    pass: MAIN_PASS,
    simple: inputs.simple ?? false,
    instanceColor: undefined,
    params: params as never,
    masks: overlay<Record<string, never>>('masks', masks, inputs.masks),
    geometry,
    uv: geometry.uv,
    view: geometry.view,
    surface: surfaceOf(effect, geometry, inputs.surface),
    varyings: mutableRecord<object>('`varyings`', zeroed(effect.varyings)),
  };
  const colorOf = (name: 'response' | 'lit'): ColorRecord =>
    mutableRecord(`\`${name}\``, { color: toValue(given(VEC3, inputs[name] ?? 0, name)) });
  const [vertex, direct, ambient, lit] = [
    mutableVertex(geometry),
    colorOf('response'),
    colorOf('response'),
    colorOf('lit'),
  ];
  const { direction, color } = overlay<Light>(
    'light',
    { direction: [VEC3, [0, 0, 1]], color: [VEC3, 1] },
    inputs.light,
  );
  const radiance = (): never => given(VEC3, inputs.environment ?? 1, 'environment');
  const source = checkSource({ light: { direction, color }, environment: { diffuse: radiance, specular: radiance } });

  const vertexIndex = given<never>(U32, inputs.vertexIndex ?? 0, 'vertexIndex');
  definition.vertex?.({ ...context, vertex, vertexIndex, vertexMatrix: context.modelMatrix });
  definition.apply?.(context);
  definition.direct?.({ ...context, light: source.light!, response: direct });
  definition.ambient?.({ ...context, environment: source.environment!, response: ambient });
  definition.finish?.({ ...context, lit });
  const [vertexFields, surface, varyings] = [vertex, context.surface, context.varyings].map((record) =>
    wrap(gather(record)),
  );
  return gather({
    vertex: vertexFields,
    varyings,
    surface,
    direct: direct.color,
    ambient: ambient.color,
    lit: lit.color,
  });
}

function gather(record: object): Value {
  const values = Object.values(record).map((value) => toValue(value));
  const members = Object.keys(record).map((name, index) => ({ name, type: values[index]!.type }));
  return builder().construct(structType('Result', members), values);
}

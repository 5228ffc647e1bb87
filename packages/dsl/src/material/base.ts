import type { GroupParameter, MaskChannel } from '@mordant/format';
import { MAIN_PASS, type Member, type Owner, type Pass } from '@mordant/ir';
import { checkChoice, checkFileName, checkInteger, checkKeys, checkList, checkName } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { describeParams, type Params, type ParamValues } from '../param.js';
import type { None } from '../shaders/program.js';
import { resolveRenderState, type StateOptions } from '../shaders/render-state.js';
import type { Attributes, FragmentOutputs } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import { checkTexture, type Texture2d } from '../texture.js';
import type { Schemas, ValuesOf } from '../values/schema.js';
import type { Formula, Input, Mat4, ShapeOf, U32, Vec2, Vec3, Vec4 } from '../values/types.js';
import type { Engine } from './engine.js';
import { declareFields, declareVaryings } from './fields.js';
import type {
  BuildContext,
  Environment,
  ExtendedSurface,
  FrameContext,
  Formulas,
  Geometry,
  GivenEnvironment,
  GivenLight,
  InstanceColor,
  Light,
  ObjectGeometry,
  ScreenContext,
  SurfaceFields,
  Vertex,
} from './surface.js';

/** What a base's `surface` receives. Every other callback for a pixel receives it too. */
export interface PixelContext<P> extends BuildContext, FrameContext, ScreenContext {
  /** The values of this base's or effect's own parameters. */
  readonly params: ParamValues<P>;
  readonly geometry: Geometry;
  /** The same as `geometry.uv`. */
  readonly uv: Vec2;
  /** The unit vector from the surface to the eye. */
  readonly view: Vec3;
  /** Undefined unless the engine gives this variant's instances colours. */
  readonly instanceColor: InstanceColor | undefined;
}

/** What `direct`, `ambient`, `unlit`, `apply` and `finish` receive. */
export interface SurfaceContext<P, Fields> extends PixelContext<P> {
  /** The standard fields of `Surface`, and those that the base adds. */
  readonly surface: ExtendedSurface<Fields>;
}

/** What the `vertex` of an effect or a pass receives. */
export interface VertexContext<P> extends BuildContext, FrameContext {
  readonly params: ParamValues<P>;
  /** Assign to its fields to change the vertex. */
  readonly vertex: Vertex;
  readonly geometry: ObjectGeometry;
  /** The vertex's number in its mesh. */
  readonly vertexIndex: U32;
  /** From the model's space to world space for this vertex: `modelMatrix()` with the skinning. */
  vertexMatrix(this: void): Mat4;
}

/** What the `vertex` of a base or an effect receives, for the varyings that it declares. */
export interface VaryingsOut<V> {
  /** Assign to these. Each starts at zero. */
  readonly varyings: { -readonly [Name in keyof V]: V[Name] | Input<ShapeOf<V[Name]>> };
}

/** What its callbacks for a pixel receive. */
export interface VaryingsIn<V> {
  /** What its `vertex` assigned, interpolated. */
  readonly varyings: V;
}

/** What a pass's `fragment` receives. */
export interface PassContext<P, Fields> extends SurfaceContext<P, Fields> {
  /** Runs the lighting, the effects' `finish` and the engine's `output`. */
  shade(this: void): Vec3;
  /** Runs only the engine's `output`, on a colour of the pass's own. */
  output(this: void, color: Formula<Vec3>): Vec3;
}

/** One pass of a base. */
export interface PassDefinition<P, Fields> {
  readonly state?: StateOptions;
  /** Runs after the effects have moved the vertex. */
  vertex?(context: VertexContext<P>): void;
  /** The position in clip space. Default: the engine's `project` of the vertex's. */
  position?(context: VertexContext<P> & { readonly project: (position: Formula<Vec3>) => Vec4 }): Formula<Vec4>;
  /** Default: the shaded colour with the surface's alpha. A pass that never calls `shade` has no lighting in it. */
  fragment?(context: PassContext<P, Fields>): FragmentOutputs;
}

/** What a base may change when it asks the one that it extends. */
export type InheritedChanges<Fields, Source> = {
  readonly [Name in keyof Source]?: Source[Name] extends Light ? GivenLight : GivenEnvironment;
} & { readonly surface?: Partial<Formulas<ExtendedSurface<Fields>>> };

/** What a base's `direct`, `ambient` and `unlit` receive. `Source` is their `light`, their `environment` or nothing. */
export type ResponseContext<P, Fields, Source> = SurfaceContext<P, Fields> &
  Source & {
    /** The answer of the base that this one extends, or black. It can be asked about another source, or other fields. */
    inherited(this: void, changes?: InheritedChanges<Fields, Source>): Vec3;
  };

/** What `base` takes. */
export interface BaseDefinition<
  P extends Params,
  Fields extends SurfaceFields,
  Needed extends Schemas = None,
  V extends Attributes = None,
> {
  /** Whatever this base leaves out is that one's. Its parameters stay under its own name. */
  readonly extends?: Base;
  /** The fields of that base, beyond the standard ones, that this one uses. */
  readonly fields?: Needed;
  /** Used by materials that name no engine. */
  readonly engine?: Engine;
  readonly params?: P;
  /** Draws back faces too, with their normals and tangents turned to the eye's side. */
  readonly doubleSided?: boolean;
  /** Textures whose channels artists paint apart, with a name for each from red on. `mordant assets pack` joins them. */
  readonly packed?: readonly { readonly texture: Texture2d; readonly channels: readonly string[] }[];
  /** The types of the values that its `vertex` hands to `surface` and its responses. Integers are not interpolated. */
  readonly varyings?: V;
  /** Runs in every pass, before the effects move the vertex. */
  vertex?(context: VertexContext<P> & VaryingsOut<ValuesOf<V>>): void;
  /**
   * The surface before any effect. What it leaves out stays as in `inherited`, which has the defaults or the fields of the
   * base that this one extends. Other fields are its own.
   */
  surface?(
    context: PixelContext<P> &
      VaryingsIn<ValuesOf<V>> & { readonly inherited: Readonly<ExtendedSurface<ValuesOf<Needed>>> },
  ): Fields;
  /** Returns the light that reaches the eye from one `light`. The engine calls it for each of its lights. */
  direct?(
    context: ResponseContext<P, Fields & ValuesOf<Needed>, { readonly light: Light }> & VaryingsIn<ValuesOf<V>>,
  ): Formula<Vec3>;
  /** Returns the light that reaches the eye from all around, which it reads from `environment`. */
  ambient?(
    context: ResponseContext<P, Fields & ValuesOf<Needed>, { readonly environment: Environment }> &
      VaryingsIn<ValuesOf<V>>,
  ): Formula<Vec3>;
  /** Light that depends on no source, such as a rim or an unlit colour. Emission is added for every base. */
  unlit?(context: ResponseContext<P, Fields & ValuesOf<Needed>, unknown> & VaryingsIn<ValuesOf<V>>): Formula<Vec3>;
  /**
   * Claims that `direct` and `ambient` are glTF's metallic-roughness model, while the fields in `unless` are zero. An engine
   * that the material is exported to then lights it by its own code.
   */
  readonly standardModel?: { readonly unless?: readonly string[] } | undefined;
  /** The passes, in drawing order. `main` is always there, and comes first unless it is listed. */
  readonly passes?: { readonly [name: string]: NoInfer<PassDefinition<P, Fields & ValuesOf<Needed>>> };
}

/** A surface's fields, its response to light, and its passes. */
export class Base {
  /** The bases that it extends, the first ancestor first, and then itself. */
  readonly lineage: readonly Base[];
  readonly passes: readonly Pass[];
  readonly fields: readonly Member[];
  readonly varyings: readonly Member[];

  constructor(
    readonly owner: Owner,
    readonly parameters: GroupParameter,
    readonly packed: readonly MaskChannel[],
    readonly definition: BaseDefinition<Params, None>,
  ) {
    this.fields = declareFields('Field', definition.fields);
    this.varyings = declareVaryings(definition);
    const parent = definition.extends;
    this.lineage = [...(parent?.lineage ?? []), this];
    const inherited = parent?.passes.map(({ name }) => name) ?? [MAIN_PASS];
    this.passes = orderPasses(inherited, Object.keys(definition.passes ?? {})).map((name) => ({
      name,
      state: resolveRenderState(this.stateOf(name), this.setting('doubleSided') ? 'none' : 'back'),
    }));
  }

  /** As the nearest base of its lineage gives it. */
  setting<Key extends 'engine' | 'doubleSided'>(key: Key): Base['definition'][Key] {
    return this.lineage.findLast(({ definition }) => definition[key] !== undefined)?.definition[key];
  }

  private stateOf(pass: string): StateOptions | undefined {
    const states = this.lineage.flatMap(({ definition }) => definition.passes?.[pass]?.state ?? []);
    return states.length > 1 ? (Object.assign({}, ...states) as StateOptions) : states[0];
  }
}

/** Inherited passes keep their order. A new one goes before the next inherited one that is listed, or else last. */
function orderPasses(inherited: readonly string[], listed: readonly string[]): string[] {
  const order = [...inherited];
  listed.forEach((name, index) => {
    if (inherited.includes(name)) return;
    const next = listed.slice(index).find((later) => inherited.includes(later));
    order.splice(next === undefined ? order.length : order.indexOf(next), 0, name);
  });
  return order;
}

// prettier-ignore
const KEYS = [
  'extends', 'fields', 'engine', 'params', 'doubleSided', 'packed', 'varyings',
  'vertex', 'surface', 'direct', 'ambient', 'unlit', 'standardModel', 'passes',
];

/** Declares a base: the surface of a material, its response to light, and its passes. */
export function base<
  Fields extends SurfaceFields = None,
  P extends Params = None,
  Needed extends Schemas = None,
  V extends Attributes = None,
>(name: string, definition: BaseDefinition<P, Fields, Needed, V>): Base {
  checkName('a base', name);
  checkKeys('`base`', definition, KEYS, definition?.extends === undefined ? ['surface'] : []);
  if (definition.extends !== undefined) checkBase('`extends`', definition.extends);
  checkChoice('`doubleSided`', definition.doubleSided ?? false, [true, false]);
  if (definition.standardModel !== undefined) checkKeys('`standardModel`', definition.standardModel, ['unless']);
  for (const field of checkList('`unless`', definition.standardModel?.unless ?? [])) checkName('a field', field);
  for (const [passName, pass] of Object.entries(definition.passes ?? {})) {
    checkFileName('a pass', passName);
    checkKeys(`Pass \`${passName}\``, pass, ['state', 'vertex', 'position', 'fragment']);
  }
  return new Base(
    { kind: 'base', name, site: captureSite() },
    describeParams(definition.params),
    checkList('`packed`', definition.packed ?? []).flatMap(channelsOf),
    definition as unknown as Base['definition'],
  );
}

export function checkBase(subject: string, given: unknown): Base {
  if (given instanceof Base) return given;
  const fix = 'Call one such as `pbr({})`, or declare your own with `base()`.';
  return fail('bad-option', `${subject} cannot be ${describe(given)}.`, fix);
}

function channelsOf(packed: NonNullable<BaseDefinition<None, None>['packed']>[number]): MaskChannel[] {
  checkKeys('A packed texture', packed, ['texture', 'channels'], ['texture', 'channels']);
  checkTexture('A packed texture', packed.texture, 'data');
  checkInteger('The number of its `channels`', checkList('`channels`', packed.channels).length, 1, 4);
  return packed.channels.map((name, index) => {
    checkName('a channel', name);
    return { name, texture: packed.texture.name, channel: (['r', 'g', 'b', 'a'] as const)[index]! };
  });
}

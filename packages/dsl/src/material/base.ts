import type { GroupParameter, MaskChannel } from '@mordant/format';
import { MAIN_PASS, type Owner, type Pass } from '@mordant/ir';
import { checkChoice, checkFileName, checkInteger, checkKeys, checkList, checkName } from '../declarations.js';
import { describeParams, type Params, type ParamValues } from '../param.js';
import type { None } from '../shaders/program.js';
import { resolveRenderState, type StateOptions } from '../shaders/render-state.js';
import type { FragmentOutputs } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import { checkTexture, type Texture2d } from '../texture.js';
import type { Vec2, Vec3, Vec4 } from '../values/types.js';
import type { Engine } from './engine.js';
import type {
  BuildContext,
  Environment,
  ExtendedSurface,
  FrameContext,
  Geometry,
  InstanceColor,
  Light,
  SurfaceFields,
  Vertex,
} from './surface.js';

/** What a base's `surface` receives. Every other callback for a pixel receives it too. */
export interface PixelContext<P> extends BuildContext, FrameContext {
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
}

/** What a pass's `fragment` receives. */
export interface PassContext<P, Fields> extends SurfaceContext<P, Fields> {
  /** Runs the lighting, the effects' `finish` and the engine's `output`. */
  shade(this: void): Vec3;
  /** Runs only the engine's `output`, on a colour of the pass's own. */
  output(this: void, color: Vec3): Vec3;
}

/** One pass of a base. */
export interface PassDefinition<P, Fields> {
  readonly state?: StateOptions;
  /** Runs after the effects have moved the vertex. */
  vertex?(context: VertexContext<P>): void;
  /** The position in clip space. Default: the engine's `project` of the vertex's. */
  position?(context: VertexContext<P> & { readonly project: (position: Vec3) => Vec4 }): Vec4;
  /** Default: the shaded colour with the surface's alpha. A pass that never calls `shade` has no lighting in it. */
  fragment?(context: PassContext<P, Fields>): FragmentOutputs;
}

/** What `base` takes. */
export interface BaseDefinition<P extends Params, Fields extends SurfaceFields> {
  /** Used by materials that name no engine. */
  readonly engine?: Engine;
  readonly params?: P;
  /** Draws back faces too, with their normals and tangents turned to the eye's side. */
  readonly doubleSided?: boolean;
  /** Textures whose channels artists paint apart, with a name for each from red on. `mordant assets pack` joins them. */
  readonly packed?: readonly { readonly texture: Texture2d; readonly channels: readonly string[] }[];
  /** The surface before any effect. Standard fields that it leaves out take defaults; other fields are its own. */
  surface(context: PixelContext<P>): Fields;
  /** Returns the light that reaches the eye from one `light`. The engine calls it for each of its lights. */
  direct?(context: SurfaceContext<P, Fields> & { readonly light: Light }): Vec3;
  /** Returns the light that reaches the eye from all around, which it reads from `environment`. */
  ambient?(context: SurfaceContext<P, Fields> & { readonly environment: Environment }): Vec3;
  /** Light that depends on no source, such as a rim or an unlit colour. Emission is added for every base. */
  unlit?(context: SurfaceContext<P, Fields>): Vec3;
  /** The passes, in drawing order. `main` is always there, and comes first unless it is listed. */
  readonly passes?: { readonly [name: string]: NoInfer<PassDefinition<P, Fields>> };
}

/** A surface's fields, its response to light, and its passes. */
export class Base {
  constructor(
    readonly owner: Owner,
    readonly parameters: GroupParameter,
    readonly passes: readonly Pass[],
    readonly packed: readonly MaskChannel[],
    readonly definition: BaseDefinition<Params, None>,
  ) {}
}

/** Declares a base: the surface of a material, its response to light, and its passes. */
export function base<Fields extends SurfaceFields, P extends Params = None>(
  name: string,
  definition: BaseDefinition<P, Fields>,
): Base {
  checkName('a base', name);
  checkKeys(
    '`base`',
    definition,
    ['engine', 'params', 'doubleSided', 'packed', 'surface', 'direct', 'ambient', 'unlit', 'passes'],
    ['surface'],
  );
  const cull = checkChoice('`doubleSided`', definition.doubleSided ?? false, [true, false]) ? 'none' : 'back';
  const listed = definition.passes ?? {};
  const passes = Object.entries(MAIN_PASS in listed ? listed : { [MAIN_PASS]: {}, ...listed }).map(
    ([passName, pass]: [string, PassDefinition<P, Fields>]): Pass => {
      checkFileName('a pass', passName);
      checkKeys(`Pass \`${passName}\``, pass, ['state', 'vertex', 'position', 'fragment']);
      return { name: passName, state: resolveRenderState(pass.state, cull) };
    },
  );
  const untyped = definition as unknown as Base['definition'];
  return new Base(
    { kind: 'base', name, site: captureSite() },
    describeParams(definition.params),
    passes,
    checkList('`packed`', definition.packed ?? []).flatMap(channelsOf),
    untyped,
  );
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

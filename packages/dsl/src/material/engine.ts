import type { Owner, StageVariable } from '@mordant/ir';
import { checkChoice, checkFileName, checkKeys, checkName } from '../declarations.js';
import type { None } from '../shaders/program.js';
import {
  declareAttributes,
  type Attributes,
  type Interpolated,
  type Varyings,
  type VertexInputs,
} from '../shaders/stages.js';
import { captureSite } from '../site.js';
import type { AnyTexture } from '../texture.js';
import type { F32, Formula, Mat4, U32, Vec2, Vec3, Vec4 } from '../values/types.js';
import type {
  BuildContext,
  Geometry,
  GivenEnvironment,
  GivenLight,
  InstanceColor,
  PlacedVertex,
  Surface,
} from './surface.js';

/** Says which images are stored bottom row first. Each flag is a member of an engine's block: 1 if so, and otherwise 0. */
export interface RowOrder {
  /** For maps: the reads whose coordinates are the mesh's `uv` or `uv2`, moved, scaled or turned. */
  readonly maps: F32<'uniform'>;
  /** A flag for each texture that is read in any other way, as on the screen or as a table. */
  images(names: readonly string[]): Readonly<Record<string, F32<'uniform'>>>;
}

/** What an engine's `output` receives, besides `color`. */
export interface EnginePixel<V> extends BuildContext {
  readonly geometry: Geometry;
  readonly surface: Readonly<Surface>;
  readonly varyings: Interpolated<V>;
}

/** What an engine's `light` receives. */
export interface Lighting<V> extends EnginePixel<V> {
  /** The base's response to one light. */
  direct(this: void, light: GivenLight): Vec3;
  /** The base's response to light from all around. */
  ambient(this: void, environment: GivenEnvironment): Vec3;
}

/** What `engine` takes. */
export interface EngineDefinition<A extends Attributes, V extends Varyings> {
  readonly attributes: A;
  /** These count against the platform's limits, but not against a material's budget. They are bound in group 0. */
  readonly textures?: readonly AnyTexture[];
  /** The static options that it understands, such as `skinning`. */
  readonly options?: readonly string[];
  /** Claims that it does only what any game engine does, so that an export replaces it without a warning. Default: false. */
  readonly replaceable?: boolean;
  /** Puts a vertex into world space. Its `varyings` reach `light` and `output`. */
  vertex(inputs: VertexInputs<A> & BuildContext): PlacedVertex & { readonly varyings?: V };
  /** Takes a position from world space to clip space, after the effects have moved it. */
  project(inputs: BuildContext & { readonly position: Vec3 }): Formula<Vec4>;
  /** The unit vector from a point to the eye. */
  view(inputs: BuildContext & { readonly position: Vec3 }): Formula<Vec3>;
  /** Adds up the base's responses to its lights. */
  light(lighting: Lighting<V>): Formula<Vec3>;
  /** The last step: fog, tone mapping and encoding. */
  output?(pixel: EnginePixel<V> & { readonly color: Vec3 }): Formula<Vec3>;
  /** The time in seconds, for effects that move. */
  time?(): Formula<F32<'uniform'>>;
  /** The size of the target in pixels, for what is measured on the screen. */
  viewport?(): Formula<Vec2<'uniform'>>;
  /** From the model's space to world space, with the instance's transform. Both stages may call it. */
  modelMatrix?(inputs: BuildContext & { readonly instanceIndex: U32 }): Formula<Mat4>;
  /** From world space to the camera's, which is right-handed and looks down -Z. */
  viewMatrix?(inputs: BuildContext): Formula<Mat4<'uniform'>>;
  /** The linear light of what was drawn before, at a `uv` that counts from the viewport's top left. */
  sceneColor?(inputs: BuildContext & { readonly uv: Vec2 }): Formula<Vec3>;
  /** The distance from the camera's plane to what was drawn before, in world units. */
  sceneDepth?(inputs: BuildContext & { readonly uv: Vec2 }): Formula<F32>;
  /** The top left pixel of the viewport, if the host draws into a part of its target. `fragCoord` counts from it. */
  viewportOrigin?(): Formula<Vec2<'uniform'>>;
  /** For a host that stores some images bottom row first. The material's reads then make up for that. */
  readonly rowOrder?: RowOrder;
  /** Undefined for a variant whose instances have no colours of their own. */
  instanceColors?(pixel: BuildContext & { readonly varyings: Interpolated<V> }): InstanceColor | undefined;
}

/** The renderer's side of a material: uniforms, vertex format and lights. */
export class Engine {
  constructor(
    readonly owner: Owner,
    readonly attributes: readonly StageVariable[],
    readonly definition: EngineDefinition<Attributes, Varyings>,
  ) {}
}

/** Declares an engine: the vertex format, uniforms and lights of a renderer. */
export function engine<A extends Attributes, V extends Varyings = None>(
  name: string,
  definition: EngineDefinition<A, V>,
): Engine {
  checkName('an engine', name);
  const required = ['attributes', 'vertex', 'project', 'view', 'light'];
  const optional = [
    'textures',
    'options',
    'replaceable',
    'output',
    'time',
    'viewport',
    'modelMatrix',
    'viewMatrix',
    'sceneColor',
    'sceneDepth',
    'viewportOrigin',
    'rowOrder',
    'instanceColors',
  ];
  checkKeys('`engine`', definition, [...required, ...optional], required);
  checkChoice('`replaceable`', definition.replaceable ?? false, [true, false]);
  if (definition.rowOrder) checkKeys('`rowOrder`', definition.rowOrder, ['maps', 'images'], ['maps', 'images']);
  for (const option of definition.options ?? []) checkFileName('an option', option);
  const untyped = definition as unknown as Engine['definition'];
  return new Engine({ kind: 'engine', name, site: captureSite() }, declareAttributes(definition.attributes), untyped);
}

/** Where the DSL and the compiler meet. Neither knows anything else about the other. */

import type { BakeManifest, GroupParameter, MaskChannel, ShaderManifest, Stage } from '@mordant/format';
import type { Diagnostic, Site } from './diagnostics.js';
import type { Host } from './host.js';
import type { ParameterBlock } from './parameter-block.js';
import type { PostChain } from './post-chain.js';
import type { Texture } from './resources.js';
import type { Pass, Program, RecordRequest, Variant } from './variant.js';

/** A warning about parameter values that are allowed, but probably not what the artist wants. */
export interface ParameterFinding {
  /** Its path, such as `dye.regions[2]`. */
  readonly parameter: string;
  readonly message: string;
  readonly fix: string;
}

export const SHADER: unique symbol = Symbol.for('mordant.shader');

/** What `material`, `program`, `fullscreen`, `compute`, `bake`, `postChain` or `importShaders` made. */
export type Shader = MaterialShader | PlainShader | BakeShader | PostChainShader | ForeignShader;

/** A shader whose passes can be recorded. A post chain becomes one once the compiler has chosen its steps. */
export type RecordableShader = Exclude<Shader, PostChainShader> | PostSteps;

export interface DeclaredShader {
  readonly [SHADER]: true;
  readonly name: string;
  /** @internal */
  readonly site: Site;
  readonly parameters: GroupParameter;
  /** The profiles that it is built for, where it names any. */
  readonly platforms?: readonly string[];
  /** Every declared parameter as a member. The compiler prunes it, adds to it and chooses the layout. @internal */
  readonly parameterBlock: ParameterBlock;
  /** @internal */
  readonly variants: readonly Variant[];
  /** Where the parameter with this path is declared, unless a library declares it. @internal */
  siteOfParameter(path: readonly string[]): Site | undefined;
}

interface Recordable extends DeclaredShader {
  /** @internal */
  readonly passes: readonly Pass[];
  /** Runs the author's callbacks. Throws a `ShaderError` if they are at fault. @internal */
  record(request: RecordRequest): Program;
}

/** A base and its effects, drawn by an engine. */
export interface MaterialShader extends Recordable {
  readonly kind: 'material';
  /** Named sets of parameter values, complete and within their ranges. */
  readonly presets: ShaderManifest['presets'];
  readonly masks: readonly MaskChannel[];
  /** The channels of its base's textures that artists paint separately, such as roughness. @internal */
  readonly packed: readonly MaskChannel[];
  /**
   * The engine's textures, in its order. They count against the platform, but not against the material's budget.
   * @internal
   */
  readonly engineTextures: readonly string[];
  /** Runs the effects' own checks. Throws a `ParameterError` for values that the declarations refuse. */
  check(values: unknown): ParameterFinding[];
  /**
   * Finds the surface fields that are given a value which no variant reads. Throws a `ShaderError` for a sure mistake.
   * @internal
   */
  findUnreadFields(instrumented: boolean): Diagnostic[];
  /** The same material, with these masks where they are given, and no other in their channels. @internal */
  withMasks(painted: readonly MaskChannel[]): MaterialShader;
  /** The same material, with a host in place of its engines. @internal */
  hostedBy(host: Host): MaterialShader;
  /** Present on what `hostedBy` gives, with a warning for all that its engines did and the host does not. @internal */
  readonly hosting?: { readonly host: Host; readonly warnings: readonly Diagnostic[] };
}

/** One pass or one kernel, with no engine. */
export interface PlainShader extends Recordable {
  readonly kind: 'program' | 'fullscreen' | 'compute';
}

/** A pass and a kernel that fill the same texture. */
export interface BakeShader extends Recordable {
  readonly kind: 'bake';
  /** The texture that it fills. */
  readonly bake: BakeManifest;
  /** It runs on the CPU, with the evaluator's bindings, and gives one of the evaluator's images. */
  evaluate(bindings: object): object;
  /** For a lookup table: measures its error and cost. This bakes the table on the CPU, which is slow. @internal */
  tryTable?(): TableTrial;
}

/** Full-screen passes, which the compiler fuses into steps. */
export interface PostChainShader extends DeclaredShader {
  readonly kind: 'post';
  /** @internal */
  readonly chain: PostChain;
}

/** One variant of a post chain, with a pass for each step. */
export interface PostSteps extends Recordable {
  readonly kind: 'post-steps';
}

/** A stage in another language. Its host is written already, so it keeps its locations, bindings and conventions. */
export interface ForeignShader extends Recordable {
  readonly kind: 'foreign';
  /** A vertex or fragment stage is recorded with an empty partner, since a pass has both. */
  readonly stage: Stage;
}

/** What a report needs in order to say what a lookup table costs and saves. */
export interface TableTrial {
  readonly error: TableError;
  /** A shader that calls the function once, and one that looks it up once. */
  readonly computing: PlainShader;
  readonly sampling: PlainShader;
}

/** The error of a lookup table's samples against its function, over all its channels. */
export interface TableError {
  readonly largest: number;
  readonly mean: number;
}

type AnyShader = Shader | PostSteps;

export const masksOf = (shader: AnyShader): readonly MaskChannel[] => (shader.kind === 'material' ? shader.masks : []);

export const presetsOf = (shader: AnyShader): ShaderManifest['presets'] =>
  shader.kind === 'material' ? shader.presets : {};

export const hostOf = (shader: AnyShader): Host | undefined =>
  shader.kind === 'material' ? shader.hosting?.host : undefined;

export const engineTexturesOf = (shader: AnyShader): readonly string[] =>
  shader.kind === 'material' ? shader.engineTextures : [];

/** The kind that manifests and reports state, which says how a host draws it. */
export function storedKindOf(shader: Shader): ShaderManifest['kind'] {
  if (shader.kind === 'foreign') return shader.stage === 'compute' ? 'compute' : 'program';
  return shader.kind === 'bake' ? 'fullscreen' : shader.kind;
}

/** The key is a symbol, since a plain field would make each bake a part of its readers' cache keys. */
export const FILLED_BY: unique symbol = Symbol.for('mordant.filledBy');

/** The bake that fills a texture, if any. */
export const bakeOf = (
  texture: Pick<Texture, 'name'> & { readonly [FILLED_BY]?: BakeShader },
): BakeShader | undefined => texture[FILLED_BY];

export const isShader = (value: unknown): value is Shader =>
  typeof value === 'object' && value !== null && SHADER in value;

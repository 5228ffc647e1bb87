import { SHADOW_PASS, type Mesh } from '@mordant/format';
import { engineTexturesOf, type BuiltPass, type BuiltVariant } from '@mordant/ir';
import { draw, type DrawCall } from '../pipeline/draw.js';
import { Framebuffer } from '../pipeline/framebuffer.js';
import type { Size } from '../pipeline/rasteriser.js';
import { EvaluationError } from '../plain-values.js';
import type { Bindings } from '../resources.js';
import type { ImageData } from '../textures/image.js';
import { Backdrop, SCENE_TEXTURES, wallColor, wallDepth } from './backdrop.js';
import { choose } from './choose.js';
import type { ModelName } from './models.js';
import { neutralTexturesOf, resourcesFor } from './resources.js';
import { meshFor } from './scene-mesh.js';
import { fillBlock, SHADOW_MAP, studioValues, type Values } from './studio.js';

/** The options of `render`. */
export interface RenderOptions extends Bindings, Partial<Size> {
  /** A tier, with any static options appended after `-`. Default: the first. */
  readonly variant?: string | undefined;
  /** Parameter values, as for `pack`. */
  readonly params?: object | undefined;
  /** Default: every pass but `shadow`, in order. */
  readonly passes?: readonly string[] | undefined;
  /** Default: a sphere, or three vertices for a shader that has no attributes. */
  readonly mesh?: Mesh | ModelName | undefined;
  /** RGBA to draw over, as the shader would write it. Default: all four 0, or the scene that the material reads. */
  readonly background?: readonly number[] | undefined;
  /** Averages four pictures, with the triangles moved a little in each. Default: false. */
  readonly antialias?: boolean | undefined;
  /** Receives the names of the engine's textures that are not given, and may stand in for them. */
  readonly standIns?: ((missing: readonly string[]) => StandIns) | undefined;
  readonly instrumented?: boolean;
}

/** Textures and uniform values for what the caller does not give. */
export interface StandIns {
  readonly textures?: Bindings['textures'];
  /** For the members of any block, by their names. */
  readonly values?: Values;
}

/** The picture that `render` drew. */
export interface Rendering extends Size {
  /** What the shader wrote over the background, as RGBA with rows from the top. */
  readonly pixels: Float32Array;
  /** The depth buffer, from 0 to 1 with rows from the top. With `antialias` it is that of one sample. A post chain has none. */
  readonly depths?: Float32Array;
  /** The textures for which there was no image. */
  readonly neutralTextures: readonly string[];
}

/** The standard pattern of four samples. */
// prettier-ignore
const SHIFTS = [[-1 / 8, -3 / 8], [3 / 8, -1 / 8], [-3 / 8, 1 / 8], [1 / 8, 3 / 8]] as const;

/** Draws a variant's passes in the studio. */
export function drawScene(built: BuiltVariant, options: RenderOptions, { width, height }: Size): Rendering {
  const named = built.passes.filter(({ stages }) => !stages.compute).map((pass) => ({ ...pass, name: pass.pass.name }));
  if (named.length === 0)
    throw new EvaluationError(`${built.shader.name} is a kernel, which draws nothing. Run it with \`dispatch\`.`);
  const passes =
    options.passes?.map((name) => choose('pass', named, name)) ?? named.filter(({ name }) => name !== SHADOW_PASS);

  const scene = new Scene(built, passes, options, { width, height });
  const calls = passes.map((pass) => scene.drawCallOf(pass));
  const shifts = options.antialias ? SHIFTS : [undefined];
  const pixels = new Float32Array(width * height * 4);
  const depths = new Float32Array(width * height);
  for (const shift of shifts) {
    const target = new Framebuffer(width, height, 'float');
    scene.backdrop.paint(target, shift);
    if (options.background) target.colors.forEach((_, index, all) => (all[index] = options.background![index % 4]!));
    for (const call of calls) draw(target, { ...call, shift });
    target.colors.forEach((value, index) => (pixels[index]! += value / shifts.length));
    depths.set(target.depths);
  }
  return { width, height, pixels, depths, neutralTextures: neutralTexturesOf(passes, scene.textures) };
}

/** What the options give, completed by the studio. */
class Scene {
  private readonly mesh: Mesh;
  private readonly studio: Values;
  readonly backdrop: Backdrop;
  readonly textures: { -readonly [Name in string]: NonNullable<Bindings['textures']>[Name] };

  constructor(
    private readonly built: BuiltVariant,
    private readonly passes: readonly BuiltPass[],
    private readonly options: RenderOptions,
    size: Size,
  ) {
    this.mesh = meshFor(passes, options.mesh);
    this.textures = { ...options.textures };
    const read = this.engineTextures();
    const missing = read.filter((name) => !Object.hasOwn(this.textures, name));
    const standIns = options.standIns?.(missing) ?? {};
    const given: Values = Object.assign({}, ...Object.values(options.uniforms ?? {}));
    const studio = studioValues(size, { uniforms: options.uniforms });
    this.studio = { ...studio, ...standIns.values };
    this.textures = { ...standIns.textures, ...options.textures };
    const { color, depth } = SCENE_TEXTURES;
    const readsScene = read.includes(color) || read.includes(depth);
    // The studio's own wall hides nothing, since a scene's mesh may reach past it.
    const hiding = readsScene ? this.textures[depth] : undefined;
    if (readsScene) {
      this.textures[color] ??= wallColor(size);
      this.textures[depth] ??= wallDepth(studio);
    }
    this.backdrop = new Backdrop(readsScene ? this.textures[color] : undefined, hiding);
    const caster = built.passes.find(({ pass }) => pass.name === SHADOW_PASS);
    if (caster && missing.includes(SHADOW_MAP.name) && !this.textures[SHADOW_MAP.name])
      this.textures[SHADOW_MAP.name] = this.drawShadowMap(caster, given['shadowMatrix'] ?? this.studio['shadowMatrix']);
  }

  private engineTextures(): string[] {
    const used = new Set(this.passes.flatMap(({ resources }) => resources.textures.map(({ name }) => name)));
    return [...used].filter((name) => engineTexturesOf(this.built.shader).includes(name));
  }

  /** `viewProjection` replaces that of any block. */
  drawCallOf(pass: BuiltPass, viewProjection?: unknown): DrawCall {
    const { built, options, textures, mesh } = this;
    const blocks = pass.resources.blocks.map(({ name, resource }) => {
      const values = fillBlock(resource.type, this.studio, options.uniforms?.[name]);
      return [name, viewProjection && 'viewProjection' in values ? { ...values, viewProjection } : values];
    });
    return drawCallOf(
      built,
      pass,
      options.params,
      { half: options.half, storageBuffers: options.storageBuffers, textures, uniforms: Object.fromEntries(blocks) },
      mesh,
    );
  }

  private drawShadowMap(caster: BuiltPass, shadowMatrix: unknown): ImageData {
    const { side } = SHADOW_MAP;
    const map = new Framebuffer(side, side, 'float');
    draw(map, this.drawCallOf(caster, shadowMatrix));
    return { width: side, height: side, data: map.colors.map((_, index) => map.depths[index >> 2]!), mipmaps: [] };
  }
}

export function drawCallOf(
  built: BuiltVariant,
  pass: BuiltPass,
  params: object | undefined,
  bindings: Bindings,
  mesh: Mesh,
): DrawCall {
  const { vertex, fragment } = pass.stages;
  return {
    program: { vertex: vertex!.module, fragment: fragment!.module },
    state: pass.pass.state,
    resources: resourcesFor(built, pass, params, bindings),
    mesh,
  };
}

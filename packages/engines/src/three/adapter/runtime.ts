import { findNamed, type HostBlock } from '@mordant/format';
import { checkThreeRelease, type CompiledShader, type ShaderTypes } from '@mordant/runtime';
import * as three from 'three';
import type { BLOCKS } from '../contract.js';
import { AppBlocks, appBlocksOf } from './app-blocks.js';
import { is, type Host } from './draw.js';
import { EngineInputs } from './engine-inputs.js';
import { MordantMaterial, type LiveMaterials, type TierOf } from './material.js';
import { MaterialState } from './material-state.js';
import { Painter } from './painter.js';
import { SceneCapture } from './scene-capture.js';

/** The options of `createThreeRuntime`. */
export interface ThreeRuntimeOptions {
  /** The seconds that moving effects see, read once a frame. Default: the time since the runtime was made. */
  readonly time?: () => number;
  /** Is called once for each thing in a scene that cannot be shown. Default: `console.error`. */
  readonly onError?: (error: Error) => void;
}

/** The options of `createMaterial`. */
export interface MaterialOptions<Types extends ShaderTypes = ShaderTypes> {
  /** Default: the first. */
  readonly tier?: TierOf<Types>;
}

/** The names of the blocks that the app fills. */
type BlockOf<Types extends ShaderTypes> = Exclude<keyof Types['blocks'] & string, (typeof BLOCKS)[keyof typeof BLOCKS]>;

type DrawCall = three.WebGLRenderer['renderBufferDirect'];

/**
 * Draws Mordant's materials with a `WebGLRenderer`. A material of three.js is one program, drawn once, and has no say
 * in its shadow. So the runtime wraps the method through which every draw goes, and draws its own materials' passes
 * there. All other draws go through unchanged.
 */
export class ThreeRuntime {
  private readonly host: Host;
  private readonly inputs: EngineInputs;
  private readonly appBlocks: AppBlocks;
  private readonly capture: SceneCapture;
  private readonly painter: Painter;
  private readonly materials: LiveMaterials = new Set();
  private readonly drawPlainly: DrawCall;
  private isDisposed = false;

  constructor(renderer: three.WebGLRenderer, options: ThreeRuntimeOptions = {}) {
    const { time = stopwatch(), onError = console.error } = checkOptions(options, ['time', 'onError']);
    // An old release must get as far as this. So the adapter imports three.js as a namespace, since a bundler refuses a named
    // import that is missing, and as it loads it uses only constructors that every release has.
    checkThreeRelease(three.REVISION);
    if (!Reflect.get(Object(renderer), 'isWebGLRenderer')) throw new Error('mordant/three needs a WebGLRenderer.');
    this.host = { renderer, gl: renderer.getContext() as WebGL2RenderingContext, report: onceEach(onError) };
    this.appBlocks = new AppBlocks(this.host);
    this.capture = new SceneCapture(this.host);
    this.inputs = new EngineInputs(this.host, this.capture, time);
    this.drawPlainly = renderer.renderBufferDirect;
    this.painter = new Painter(this.host, this.inputs, this.appBlocks, this.capture, this.drawPlainly);
    renderer.renderBufferDirect = this.draw;
    renderer.domElement.addEventListener('webglcontextlost', this.release);
  }

  async createMaterial<Types extends ShaderTypes>(
    shader: CompiledShader<Types>,
    options: MaterialOptions<NoInfer<Types>> = {},
  ): Promise<MordantMaterial<Types>> {
    const state = new MaterialState(this.host, shader);
    await state.setTier(checkOptions(options, ['tier']).tier);
    if (this.isDisposed) throw new Error('This runtime has been disposed of.');
    this.appBlocks.check(state.manifest, [...new Set(Array.from(this.materials, (other) => other.state.manifest))]);
    return new MordantMaterial(state, this.materials, this.appBlocks);
  }

  /**
   * A uniform block that a base or an effect declares, such as the weather. Every material of this runtime that reads the
   * block sees the same one, so `material` is only there to give its fields.
   */
  block<Types extends ShaderTypes, Name extends BlockOf<Types>>(
    material: MordantMaterial<Types>,
    name: Name,
  ): HostBlock<Types['blocks'][Name]> {
    if (!is<MordantMaterial>(material, 'isMordantMaterial') || material.state.host !== this.host)
      throw new Error('`block` takes a material of this runtime, and then the name of a block that it reads.');
    return this.appBlocks.valuesOf(findNamed(appBlocksOf(material.state.manifest), 'block', name));
  }

  /**
   * Makes `sceneColor` and `sceneDepth` read a target that the app draws, with the camera of the picture. It needs a
   * `depthTexture`. With null, as at first, the runtime draws one itself.
   */
  setSceneTarget(target: three.WebGLRenderTarget | null): void {
    this.capture.use(target);
  }

  /** Frees its materials and all that they share, and leaves the renderer as it found it. */
  dispose(): void {
    const { renderer } = this.host;
    this.isDisposed = true;
    for (const material of this.materials) material.dispose();
    this.release();
    renderer.domElement.removeEventListener('webglcontextlost', this.release);
    // Something else may have wrapped the method since, and still call this one.
    if (renderer.renderBufferDirect === this.draw) renderer.renderBufferDirect = this.drawPlainly;
  }

  private readonly draw: DrawCall = (camera, scene, geometry, material, object, group) => {
    if (this.capture.leavesOut(scene, camera, material)) return;
    const mesh = object as three.Mesh;
    const own = scene === null ? casterOf(mesh, material, group) : material;
    if (is<MordantMaterial>(own, 'isMordantMaterial') && own.state.host === this.host && !this.isDisposed)
      this.painter.paint({ camera, scene, geometry, mesh, group }, own);
    else this.drawPlainly.call(this.host.renderer, camera, scene, geometry, material, object, group);
  };

  /** After a lost context, GPU objects are made again on first use. */
  private readonly release = (): void => {
    for (const { state } of this.materials) state.release();
    for (const shared of [this.inputs, this.appBlocks, this.capture]) shared.dispose();
  };
}

/** The material whose shadow the renderer is drawing, unless the mesh has its own material for that. */
function casterOf(
  mesh: three.Mesh,
  depthMaterial: three.Material,
  group: three.GeometryGroup | null,
): three.Material | undefined {
  if (depthMaterial === mesh.customDepthMaterial || depthMaterial === mesh.customDistanceMaterial) return undefined;
  return Array.isArray(mesh.material) ? mesh.material[group?.materialIndex ?? 0] : mesh.material;
}

function checkOptions<Options extends object>(options: Options, known: readonly string[]): Options {
  const choices = known.map((name) => ({ name }));
  for (const key of Object.keys(options)) findNamed(choices, 'option', key);
  return options;
}

function stopwatch(): () => number {
  const start = performance.now();
  return () => (performance.now() - start) / 1000;
}

function onceEach(onError: (error: Error) => void): Host['report'] {
  const reported = new Set<string>();
  return (message) => {
    if (reported.has(message)) return;
    reported.add(message);
    // After the frame, so that a listener may throw.
    queueMicrotask(() => onError(new Error(message)));
  };
}

import { BAKE_SLICE, computedLevelsOf, levelCountOf, type BakeManifest } from '@mordant/format';
import type { CompiledShader, ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import { POLL_MILLISECONDS } from '../webgl2/program.js';
import { WebGl2Renderer } from '../webgl2/renderer.js';
import type { WebGl2Material } from '../webgl2/runtime.js';
import { faceOf, isDeep, kindOf } from '../webgl2/textures.js';
import { BakeJob, requireBake } from './job.js';

type Gl = WebGL2RenderingContext;
type Texture = WebGLTexture | TextureImage;

/** A bake that runs on WebGL2. */
export type WebGl2Bake<Types extends ShaderTypes = ShaderTypes> = BakeJob<Types, Texture, WebGLTexture>;

const FORMATS = { rgba8unorm: 'RGBA8', 'rgba8unorm-srgb': 'SRGB8_ALPHA8', rgba16float: 'RGBA16F' } as const;

/** The renderer, and bakes as fragment passes. Its results serve any runtime on the same context. */
export class WebGl2Baker extends WebGl2Renderer {
  readonly #jobs = new Set<Pick<WebGl2Bake, 'forget' | 'dispose'>>();

  /** Resolves when the bake can run. Nothing is baked before the job's `update` or `finish`. */
  async createBake<Types extends ShaderTypes>(shader: CompiledShader<Types>): Promise<WebGl2Bake<Types>> {
    const { gl } = this;
    const inputs = await this.createMaterial(shader);
    requireBake(inputs);
    const job: WebGl2Bake<Types> = new BakeJob(inputs, {
      isUsable: () => inputs.passes.length > 0 && !gl.isContextLost(),
      fill: (layout) => this.#fill(inputs as unknown as WebGl2Material<ShaderTypes, Texture>, layout),
      // Deleting one from before a loss would be an error.
      destroy: (texture) => void (gl.isTexture(texture) && gl.deleteTexture(texture)),
      remove: () => this.#jobs.delete(job),
    });
    this.#jobs.add(job);
    return job;
  }

  override dispose(): void {
    for (const job of this.#jobs) job.dispose();
    super.dispose();
  }

  protected override lose(): void {
    super.lose();
    for (const job of this.#jobs) job.forget();
  }

  async #fill(inputs: WebGl2Material<ShaderTypes, Texture>, layout: BakeManifest): Promise<WebGLTexture> {
    const { gl } = this;
    const texture = allocate(gl, layout);
    try {
      this.#offscreen(() => this.#drawSlices(inputs, layout, texture));
      gl.bindTexture(kindOf(gl, layout.dimension), texture);
      if (layout.mipmaps === 'averaged') gl.generateMipmap(kindOf(gl, layout.dimension));
    } catch (error) {
      gl.deleteTexture(texture);
      throw error;
    }
    await whenIdle(gl);
    return texture;
  }

  #drawSlices(inputs: WebGl2Material<ShaderTypes, Texture>, layout: BakeManifest, texture: WebGLTexture): void {
    const { gl } = this;
    const slice = inputs.passes[0]!.manifest.blocks.some(({ name }) => name === BAKE_SLICE) && inputs.block(BAKE_SLICE);
    for (const { level, width, height } of computedLevelsOf(layout)) {
      gl.viewport(0, 0, width, height);
      for (let layer = 0; layer < layout.layers; layer++) {
        if (slice) slice.set({ layer, level });
        attach(gl, layout, texture, level, layer);
        this.draw(inputs);
      }
    }
  }

  /** It may be called in the middle of the app's frame, so it puts back what decides where a draw goes. */
  #offscreen(draw: () => void): void {
    const { gl, toTexture } = this;
    const theirs = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const [left, bottom, width, height] = gl.getParameter(gl.VIEWPORT) as Int32Array;
    const switches = [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].filter((name) => gl.isEnabled(name));
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    for (const name of switches) gl.disable(name);
    this.toTexture = true;
    try {
      draw();
    } finally {
      this.toTexture = toTexture;
      for (const name of switches) gl.enable(name);
      gl.viewport(left!, bottom!, width!, height!);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, theirs);
      gl.deleteFramebuffer(framebuffer);
    }
  }
}

function allocate(gl: Gl, layout: BakeManifest): WebGLTexture {
  const { dimension, width, height, layers, format } = layout;
  const largest = gl.getParameter(dimension === 'cube' ? gl.MAX_CUBE_MAP_TEXTURE_SIZE : gl.MAX_TEXTURE_SIZE) as number;
  if (Math.max(width, height) > largest) throw new Error(`This device's textures have at most ${largest} a side.`);
  const drawsHalves = (): unknown =>
    gl.getExtension('EXT_color_buffer_float') ?? gl.getExtension('EXT_color_buffer_half_float');
  if (format === 'rgba16float' && !drawsHalves())
    throw new Error('This device cannot draw into half floats. Ship the file that `mordant bake` writes.');
  const [texture, kind] = [gl.createTexture(), kindOf(gl, dimension)];
  gl.bindTexture(kind, texture);
  if (isDeep(layout)) gl.texStorage3D(kind, levelCountOf(layout), gl[FORMATS[format]], width, height, layers);
  else gl.texStorage2D(kind, levelCountOf(layout), gl[FORMATS[format]], width, height);
  return texture;
}

function attach(gl: Gl, layout: BakeManifest, texture: WebGLTexture, level: number, layer: number): void {
  const face = faceOf(gl, layout, layer);
  if (isDeep(layout)) gl.framebufferTextureLayer(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, level, layer);
  else gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, face, texture, level);
}

/** A lost context ends the wait, since its fence has no status. */
async function whenIdle(gl: Gl): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  const isBusy = (): boolean => gl.isSync(fence) && gl.getSyncParameter(fence!, gl.SYNC_STATUS) === gl.UNSIGNALED;
  while (isBusy()) await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  if (gl.isSync(fence)) gl.deleteSync(fence);
}

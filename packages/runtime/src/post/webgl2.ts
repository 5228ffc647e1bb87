import type { PassManifest, PostFormat } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import type { Code } from '../drawing/material.js';
import { WebGl2Renderer } from '../webgl2/renderer.js';
import type { WebGl2Material, WebGl2Pass } from '../webgl2/runtime.js';
import { Frames, isNeeded, type Size, type Surface } from './frame.js';
import { TargetFinder } from './webgl2-target.js';

type Texture = WebGLTexture | TextureImage;

const STORAGE = {
  rgba16float: 'RGBA16F',
  rg11b10ufloat: 'R11F_G11F_B10F',
  rgba8unorm: 'RGBA8',
  'rgba8unorm-srgb': 'SRGB8_ALPHA8',
  r16float: 'R16F',
  r8unorm: 'R8',
} as const satisfies Record<PostFormat, keyof WebGL2RenderingContext>;

/** The renderer, which also runs post chains. */
export class WebGl2PostRenderer extends WebGl2Renderer {
  readonly #frames = new Frames<Texture, WebGLFramebuffer>(this.resources, {
    create: (format, size) => this.#createSurface(format, size),
    destroy: ({ texture, attachment }) => {
      this.gl.deleteFramebuffer(attachment);
      this.gl.deleteTexture(texture);
    },
  });
  readonly #targets = new TargetFinder(this.gl);
  readonly #colorAttachment = [this.gl.COLOR_ATTACHMENT0];
  readonly #onePass = { pass: '' };

  /**
   * Draws into the framebuffer that is bound, whose size is by default the canvas's. It leaves that one bound, with the
   * viewport over all of it and the scissor test off. False while it cannot draw.
   */
  run<Types extends ShaderTypes>(
    chain: WebGl2Material<Types, Texture>,
    width = this.gl.drawingBufferWidth,
    height = this.gl.drawingBufferHeight,
  ): boolean {
    const { gl, toTexture } = this;
    if (chain.passes.length === 0 || gl.isContextLost()) return false;
    const output = gl.getParameter(gl.FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const target = this.#targets.targetOf(output);
    try {
      gl.disable(gl.SCISSOR_TEST);
      for (const step of this.#frames.stepsOf(chain, width, height, target)) {
        if (!isNeeded(step, chain.params.current.cells)) continue;
        const { surface } = step;
        gl.bindFramebuffer(gl.FRAMEBUFFER, surface ? surface.attachment : output);
        // Otherwise a tiled GPU would read what the target held.
        if (surface) gl.invalidateFramebuffer(gl.FRAMEBUFFER, this.#colorAttachment);
        gl.viewport(0, 0, surface?.width ?? width, surface?.height ?? height);
        this.toTexture = surface ? true : toTexture;
        this.#onePass.pass = step.pass;
        this.draw(chain, undefined, this.#onePass);
      }
    } finally {
      this.toTexture = toTexture;
      gl.bindFramebuffer(gl.FRAMEBUFFER, output);
    }
    return true;
  }

  protected override async prepare(manifest: PassManifest, code: Code): Promise<WebGl2Pass> {
    if (manifest.colorFormats?.[1]) throw new Error('WebGL2 has no framebuffer fetch. Choose a tier without `-fetch`.');
    return super.prepare(manifest, code);
  }

  /** A shader clamps its result to its format's range, so a wider format can stand in for one that cannot be drawn into. */
  #storageOf(format: PostFormat): number {
    const { gl } = this;
    if (!format.endsWith('float') || gl.getExtension('EXT_color_buffer_float')) return gl[STORAGE[format]];
    if (gl.getExtension('EXT_color_buffer_half_float')) return gl.RGBA16F;
    throw new Error(`This context cannot draw into ${format}. Choose a tier whose formats have 8 bits.`);
  }

  #createSurface(format: PostFormat, size: Size): Surface<Texture, WebGLFramebuffer> {
    const { gl } = this;
    const storage = this.#storageOf(format);
    const [texture, attachment] = [gl.createTexture(), gl.createFramebuffer()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, storage, size.width, size.height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, attachment);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return { ...size, texture, attachment };
  }
}

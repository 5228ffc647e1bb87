import type { PassManifest, PostFormat } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import { TEXTURE } from '../webgpu/flags.js';
import type { PipelineSettings } from '../webgpu/pipeline.js';
import { WebGpuRenderer } from '../webgpu/renderer.js';
import { destroyLater, type NativeTexture, type WebGpuMaterial, type WebGpuOptions } from '../webgpu/runtime.js';
import { Frames, isNeeded, type Size, type Surface } from './frame.js';
import { targetOfFormat } from './output.js';

type Texture = NativeTexture | TextureImage;

/** The renderer, which also runs post chains. */
export class WebGpuPostRenderer extends WebGpuRenderer {
  readonly #frames = new Frames<Texture, GPUTextureView>(this.resources, {
    create: (format, size) => this.#createSurface(format, size),
    destroy: ({ texture }) => destroyLater(texture as GPUTexture),
  });
  readonly #outputViews = new WeakMap<GPUTexture, GPUTextureView>();
  /** Overwritten for each step. WebGPU has no `dont-care`, and clearing is the nearest: it reads nothing. */
  readonly #attachment = { loadOp: 'clear', storeOp: 'store' } as GPURenderPassColorAttachment;
  readonly #renderPass = { colorAttachments: [this.#attachment] };

  /** Encodes a render pass for each step that is needed. False while it cannot draw. */
  run<Types extends ShaderTypes>(
    encoder: GPUCommandEncoder,
    chain: WebGpuMaterial<Types, Texture>,
    output: GPUTexture,
  ): boolean {
    if (chain.passes.length === 0) return false;
    const steps = this.#frames.stepsOf(chain, output.width, output.height, targetOfFormat(output.format));
    const format = chain.pass('main')!.attachments.colors![0];
    if (format !== output.format)
      throw new Error(
        `This chain was made for ${format}. Create it with attachments: { colors: ['${output.format}'] }.`,
      );
    if (!this.#outputViews.has(output)) this.#outputViews.set(output, output.createView());
    for (const step of steps) {
      if (!isNeeded(step, chain.params.current.cells)) continue;
      this.#attachment.view = step.surface?.attachment ?? this.#outputViews.get(output)!;
      const pass = encoder.beginRenderPass(this.#renderPass);
      const canDraw = this.use(pass, chain, step.pass);
      if (canDraw) pass.draw(3);
      pass.end();
      if (!canDraw) return false;
    }
    return true;
  }

  /** The renderer's own `attachments` are the scene's, so a chain takes only those that it is given itself. */
  protected override settingsOf(pass: PassManifest, options: WebGpuOptions | undefined): PipelineSettings {
    if (!pass.colorFormats) return super.settingsOf(pass, options);
    const format =
      pass.name === 'main'
        ? (options?.attachments?.colors?.[0] ?? navigator.gpu.getPreferredCanvasFormat())
        : this.#drawable(pass.colorFormats[0]!);
    return { attachments: { colors: [format] }, vertexBuffers: undefined };
  }

  /** A shader clamps its result to its format's range, so a wider format can stand in for one that cannot be drawn into. */
  #drawable(format: PostFormat): PostFormat {
    return format === 'rg11b10ufloat' && !this.device.features.has('rg11b10ufloat-renderable') ? 'rgba16float' : format;
  }

  #createSurface(format: PostFormat, size: Size): Surface<Texture, GPUTextureView> {
    const usage = TEXTURE.attachment | TEXTURE.sampled;
    const texture = this.device.createTexture({ size, format: this.#drawable(format), usage });
    return { ...size, texture, attachment: texture.createView() };
  }
}

import { BAKE_SLICE, computedLevelsOf, type BakeManifest, type VariantManifest } from '@mordant/format';
import type { CompiledShader, ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import { WebGpuRenderer } from '../webgpu/renderer.js';
import { destroyLater, type NativeTexture, type WebGpuMaterial } from '../webgpu/runtime.js';
import { ImageUploader } from '../webgpu/upload.js';
import { BakeJob, requireBake } from './job.js';
import { Kernel } from './kernel.js';
import { BakeTarget } from './webgpu-target.js';

type Texture = NativeTexture | TextureImage;
type Inputs = WebGpuMaterial<ShaderTypes, Texture>;

/** A bake that runs on WebGPU. */
export type WebGpuBake<Types extends ShaderTypes = ShaderTypes> = BakeJob<Types, Texture, GPUTexture>;

/** The renderer, and bakes as kernels. Its results serve any runtime on the same device. */
export class WebGpuBaker extends WebGpuRenderer {
  readonly #jobs = new Set<Pick<WebGpuBake, 'forget' | 'dispose'>>();
  #kernels = new WeakMap<VariantManifest, Promise<Kernel>>();
  #mipmapper: ImageUploader | undefined;
  #isLost = false;

  /** Resolves when the bake can run. Nothing is baked before the job's `update` or `finish`. */
  async createBake<Types extends ShaderTypes>(shader: CompiledShader<Types>): Promise<WebGpuBake<Types>> {
    const typed = await this.createMaterial(shader, { passes: [] });
    requireBake(typed);
    const inputs = typed as unknown as Inputs;
    const job: WebGpuBake<Types> = new BakeJob<Types, Texture, GPUTexture>(typed, {
      isUsable: () => !this.#isLost,
      fill: async (layout) => this.#fill(await this.#kernelOf(shader, inputs), inputs, layout),
      destroy: destroyLater,
      remove: () => this.#jobs.delete(job),
    });
    this.#jobs.add(job);
    try {
      await this.#kernelOf(shader, inputs);
      return job;
    } catch (cause) {
      job.dispose();
      throw new Error(`Cannot load ${shader.name}. ${(cause as Error).message}`, { cause });
    }
  }

  override dispose(): void {
    for (const job of this.#jobs) job.dispose();
    super.dispose();
  }

  protected override lose(): void {
    super.lose();
    this.#isLost = true;
    for (const job of this.#jobs) job.forget();
  }

  protected override async rebuild(): Promise<void> {
    this.#kernels = new WeakMap();
    await super.rebuild();
    this.#isLost = false;
  }

  /** A hot update brings a new variant, and so a new kernel. */
  #kernelOf(shader: Pick<CompiledShader, 'load'>, { variant }: Inputs): Promise<Kernel> {
    const compile = async (): Promise<Kernel> => {
      const manifest = variant.kernels![0]!;
      const { read } = await shader.load('wgsl');
      return Kernel.compile(this.device, manifest, await read(manifest.stage.file));
    };
    if (!this.#kernels.has(variant)) {
      const kernel = compile();
      this.#kernels.set(variant, kernel);
      // A download that failed may succeed the next time.
      kernel.catch(() => this.#kernels.delete(variant));
    }
    return this.#kernels.get(variant)!;
  }

  async #fill(kernel: Kernel, inputs: Inputs, layout: BakeManifest): Promise<GPUTexture> {
    const { device } = this;
    const filters = ['validation', 'out-of-memory'] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    const target = new BakeTarget(device, layout);
    let thrown: unknown;
    try {
      this.#submit(kernel, inputs, layout, target);
    } catch (error) {
      thrown = error;
    }
    target.freeTemporaries();
    const errors = await Promise.all(filters.map(() => device.popErrorScope()));
    const refusal = errors.find((error) => error !== null);
    if (thrown === undefined && !refusal) return device.queue.onSubmittedWorkDone().then(() => target.texture);
    target.texture.destroy();
    throw thrown ?? new Error(refusal!.message);
  }

  #submit(kernel: Kernel, inputs: Inputs, layout: BakeManifest, target: BakeTarget): void {
    const { device } = this;
    const encoder = device.createCommandEncoder();
    const slice =
      inputs.variant.kernels![0]!.blocks.some(({ name }) => name === BAKE_SLICE) && inputs.block(BAKE_SLICE);
    for (const level of computedLevelsOf(layout)) {
      if (slice) slice.set({ level: level.level });
      target.fillLevel(encoder, level, (view) => {
        kernel.dispatch(encoder, level, layout.layers, {
          target: view,
          bufferOf: (block) => target.uniformBuffer(inputs.uniformsOf(block).bytes),
          viewOf: (use) => this.viewOf(inputs.textureFor(use.name) as Texture | undefined, use),
        });
      });
    }
    device.queue.submit([encoder.finish()]);
    if (layout.mipmaps !== 'averaged') return;
    if (this.#mipmapper?.device !== device) this.#mipmapper = new ImageUploader(device);
    this.#mipmapper.fillMipmaps(target.texture);
  }
}

import { BAKE_SLICE, computedLevelsOf, type BakeManifest } from '@mordant/format';
import type { CompiledShader, ShaderTypes } from '../compiled-shader.js';
import { setStorage } from '../compute/bindings.js';
import { HostTexture } from '../compute/host-storage.js';
import { begin, loadKernel, type WebGpuKernel } from '../compute/kernel.js';
import type { TextureImage } from '../drawing/images.js';
import { WebGpuRenderer } from '../webgpu/renderer.js';
import { destroyLater, type NativeTexture } from '../webgpu/runtime.js';
import { ImageUploader } from '../webgpu/upload.js';
import { BakeJob, requireBake } from './job.js';
import { BakeTarget } from './webgpu-target.js';

type Texture = NativeTexture | TextureImage;
type Inputs = WebGpuKernel<ShaderTypes, Texture>;

/** A bake that runs on WebGPU. */
export type WebGpuBake<Types extends ShaderTypes = ShaderTypes> = BakeJob<Types, Texture, GPUTexture>;

/** The renderer, and bakes as kernels. Its results serve any runtime on the same device. */
export class WebGpuBaker extends WebGpuRenderer {
  readonly #jobs = new Set<Pick<WebGpuBake, 'forget' | 'dispose'>>();
  /** A bake is submitted at once, in the midst of the app's frame. So each is a frame of its own, counted downwards. */
  #frame = 0;
  #mipmapper: ImageUploader | undefined;
  #isLost = false;

  /** Resolves when the bake can run. Nothing is baked before the job's `update` or `finish`. */
  async createBake<Types extends ShaderTypes>(shader: CompiledShader<Types>): Promise<WebGpuBake<Types>> {
    const typed = await loadKernel<Types, Texture>(this, shader);
    requireBake(typed);
    const inputs = typed as unknown as Inputs;
    const job: WebGpuBake<Types> = new BakeJob<Types, Texture, GPUTexture>(typed, {
      isUsable: () => !this.#isLost && inputs.passes.length > 0,
      fill: (layout) => this.#fill(inputs, layout),
      destroy: destroyLater,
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
    this.#isLost = true;
    for (const job of this.#jobs) job.forget();
  }

  protected override async rebuild(): Promise<void> {
    await super.rebuild();
    this.#isLost = false;
  }

  async #fill(inputs: Inputs, layout: BakeManifest): Promise<GPUTexture> {
    const { device } = this;
    const filters = ['validation', 'out-of-memory'] as const;
    for (const filter of filters) device.pushErrorScope(filter);
    const target = new BakeTarget(device, layout);
    let thrown: unknown;
    try {
      this.#submit(inputs, layout, target);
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

  #submit(inputs: Inputs, layout: BakeManifest, target: BakeTarget): void {
    const { device } = this;
    const encoder = device.createCommandEncoder();
    const frame = --this.#frame;
    const pass = inputs.passes[0]!;
    const { blocks, storageTextures, workgroupSize } = pass.manifest;
    const slice = blocks.some(({ name }) => name === BAKE_SLICE) && inputs.block(BAKE_SLICE);
    for (const level of computedLevelsOf(layout)) {
      if (slice) slice.set({ level: level.level });
      target.fillLevel(encoder, level, (view) => {
        setStorage(inputs, storageTextures[0]!.name, new HostTexture(device, view));
        this.collect(inputs, pass, frame);
        const computing = begin(encoder, pass);
        computing.dispatchWorkgroups(
          Math.ceil(level.width / workgroupSize[0]!),
          Math.ceil(level.height / workgroupSize[1]!),
          layout.layers,
        );
        computing.end();
      });
    }
    device.queue.submit([encoder.finish()]);
    if (layout.mipmaps !== 'averaged') return;
    if (this.#mipmapper?.device !== device) this.#mipmapper = new ImageUploader(device);
    this.#mipmapper.fillMipmaps(target.texture);
  }
}

import { BAKE_SLICE, type BakeManifest, type HostBlock, type ParameterValues } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { Material, PreparedPass, TextureSource } from '../drawing/material.js';

/** What a job needs of its baker. */
export interface BakeBackend<Result> {
  /** False while the context is lost. */
  isUsable(): boolean;
  /** Fills a new texture, and resolves when the GPU has finished. If that fails, it frees the texture. */
  fill(layout: BakeManifest): Promise<Result>;
  destroy(result: Result): void;
  /** Forgets the job. */
  remove(): void;
}

/** A material, or another job. */
export interface BakeReader<Result> {
  setTexture(name: never, texture: Result | undefined): void;
  /** Where it keeps the jobs that are attached to it. */
  readonly sources?: Map<string, TextureSource>;
}

/** One bake with its inputs, and the texture that they last gave. */
export class BakeJob<Types extends ShaderTypes, Texture, Result> implements TextureSource {
  /** Undefined until the first bake is done. Each bake gives a new one, and frees the one before. */
  texture: Result | undefined;
  readonly #inputs: Material<Types, Texture, PreparedPass>;
  readonly #backend: BakeBackend<Result>;
  readonly #readers = new Map<BakeReader<Result>, Set<string>>();
  #changes = 0;
  #startedAt = -1;
  #running: Promise<void> | undefined;
  /** A bake that started before a loss of the context is dropped. */
  #contextLosses = 0;
  #hasFailed = false;
  /** Whether the app has asked for a bake, or been told that it must. */
  #isRequested = false;
  #isDisposed = false;

  constructor(inputs: Material<Types, Texture, PreparedPass>, backend: BakeBackend<Result>) {
    this.#inputs = inputs;
    this.#backend = backend;
  }

  get params(): ParameterValues<Types['params']> {
    return this.#inputs.params;
  }

  /** @internal */
  get sources(): Map<string, TextureSource> {
    return this.#inputs.sources;
  }

  get isPending(): boolean {
    return !this.texture && this.#running !== undefined;
  }

  block<Name extends keyof Types['blocks'] & string>(name: Name): HostBlock<Types['blocks'][Name]> {
    return this.#inputs.block(name);
  }

  setTexture(name: Types['textures'], texture: Texture | undefined): void {
    const old = this.#inputs.textures.get(name);
    this.#inputs.setTexture(name, texture);
    if (texture !== old) this.#changes++;
  }

  /** For a texture whose texels have changed, which nothing here can see. */
  invalidate(): void {
    this.#changes++;
  }

  /** Gives a material or another job each result from now on, by default as the texture of the bake's own name. */
  attach(reader: BakeReader<Result>, name = this.#inputs.manifest.name): void {
    reader.setTexture(name as never, this.texture);
    reader.sources?.set(name, this);
    this.#readers.set(reader, new Set(this.#readers.get(reader)).add(name));
  }

  detach(reader: BakeReader<Result>): void {
    for (const name of this.#readers.get(reader) ?? []) {
      reader.setTexture(name as never, undefined);
      if (reader.sources?.get(name) === this) reader.sources.delete(name);
    }
    this.#readers.delete(reader);
  }

  /** For every frame. It starts a bake if an input has changed and none is under way, and never waits. */
  update(): void {
    this.#isRequested = true;
    for (const source of this.sources.values()) if (source.isPending) return;
    if (!this.#running) this.#start()?.catch(reportError);
  }

  /** Resolves when `texture` has the present inputs, those of the bakes that it reads included, or when the context is lost. */
  async finish(): Promise<void> {
    this.#isRequested = true;
    await Promise.all([this.#inputs.ready, ...[...this.sources.values()].map((source) => source.finish())]);
    if (this.#hasFailed) this.invalidate();
    while (this.#running ?? this.#start()) await this.#running;
  }

  /** The app may still call `update` later in the same frame, so the check waits until its code yields. @internal */
  missed(): void {
    if (this.#isRequested) return;
    queueMicrotask(() => {
      if (this.#isRequested) return;
      this.#isRequested = true;
      const { name } = this.#inputs.manifest;
      reportError(new Error(`The bake ${name} is read, but has never run. Call its job's \`finish\` or \`update\`.`));
    });
  }

  /** The baker calls it when the context is lost, and the result with it. @internal */
  forget(): void {
    this.#contextLosses++;
    this.#changes++;
    this.#publish(undefined);
  }

  /** Frees the result, and detaches its readers. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    if (this.texture) this.#backend.destroy(this.texture);
    this.forget();
    for (const reader of this.#readers.keys()) this.detach(reader);
    this.#backend.remove();
    this.#inputs.dispose();
  }

  /** Every term only rises, so the sum changes whenever one does. */
  #version(): number {
    const inputs = this.#inputs;
    let sum = this.#changes + inputs.params.version;
    for (const block of inputs.variant.passes[0]!.blocks)
      if (block.owner === 'host' && block.name !== BAKE_SLICE) sum += inputs.uniformsOf(block).version;
    return sum;
  }

  #start(): Promise<void> | undefined {
    if (this.#isDisposed || !this.#backend.isUsable() || this.#version() === this.#startedAt) return undefined;
    this.#startedAt = this.#version();
    this.#hasFailed = false;
    return (this.#running = this.#run().finally(() => (this.#running = undefined)));
  }

  async #run(): Promise<void> {
    const losses = this.#contextLosses;
    const made = await this.#backend.fill(this.#inputs.manifest.bake!).catch((cause: Error) => {
      // If the inputs have changed meanwhile, the next bake decides. A loss counts as a change.
      if (this.#isDisposed || this.#version() !== this.#startedAt) return undefined;
      this.#hasFailed = true;
      throw new Error(`Cannot bake ${this.#inputs.manifest.name}. ${cause.message}`, { cause });
    });
    const isWanted = made !== undefined && losses === this.#contextLosses;
    const unwanted = isWanted ? this.texture : made;
    if (isWanted) this.#publish(made);
    if (unwanted) this.#backend.destroy(unwanted);
  }

  #publish(texture: Result | undefined): void {
    this.texture = texture;
    for (const [reader, names] of this.#readers) for (const name of names) reader.setTexture(name as never, texture);
  }
}

/** Disposes of a material that is no bake, and says so. */
export function requireBake(inputs: Pick<Material, 'manifest' | 'dispose'>): void {
  if (inputs.manifest.bake) return;
  inputs.dispose();
  throw new Error(`${inputs.manifest.name} is not a bake. Give it to \`createMaterial\`.`);
}
